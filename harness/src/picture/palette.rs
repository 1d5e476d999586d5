//! Fits a picture into 256 colours. General quantisers shift an interface's large flat colours; this one keeps them.

use std::collections::HashMap;

use super::decode::Rgba;

const COLORS: usize = 256;

pub(super) struct Indexed {
    pub colors: Vec<Rgba>,
    pub indices: Vec<u8>,
}

impl Indexed {
    /// `None` when the picture has too many colours.
    pub fn exact(pixels: &[Rgba]) -> Option<Self> {
        let (mut colors, mut indices, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for run in runs(pixels) {
            let index = *known.entry(run[0]).or_insert_with(|| {
                colors.push(run[0]);
                colors.len() - 1
            });
            indices.resize(indices.len() + run.len(), u8::try_from(index).ok()?);
        }
        Some(Self { colors, indices })
    }

    pub fn reduced(pixels: &[Rgba], width: usize) -> Self {
        let mut counts = HashMap::<Rgba, usize>::new();
        for run in runs(pixels) {
            *counts.entry(run[0]).or_default() += run.len();
        }
        let mut histogram: Vec<_> = counts.into_iter().collect();
        histogram.sort_unstable();
        let colors = choose(&mut histogram);
        let blends: HashMap<Rgba, Blend> = histogram.iter().map(|&(color, _)| (color, blend(color, &colors))).collect();

        let mut indices = Vec::with_capacity(pixels.len());
        for run in runs(pixels) {
            let Blend { near, far, sixteenths } = blends[&run[0]];
            let places = indices.len()..indices.len() + run.len();
            indices
                .extend(places.map(|at| if BAYER[at / width % 4][at % width % 4] < sixteenths { far } else { near }));
        }
        Self { colors, indices }
    }
}

fn runs(pixels: &[Rgba]) -> impl Iterator<Item = &[Rgba]> {
    pixels.chunk_by(|a, b| u32::from_ne_bytes(*a) == u32::from_ne_bytes(*b))
}

/// An ordered pattern hides the bands in a gradient and, unlike error diffusion, still compresses.
const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// Two palette entries and the share of the second that best imitate a colour.
#[derive(Clone, Copy)]
struct Blend {
    near: u8,
    far: u8,
    sixteenths: u8,
}

fn blend(color: Rgba, palette: &[Rgba]) -> Blend {
    let nearest = |to: [i32; 4]| (0..palette.len()).min_by_key(|&i| squared(minus(seen(palette[i]), to))).unwrap_or(0);
    let wanted = seen(color);
    let near = nearest(wanted);
    let error = minus(wanted, seen(palette[near]));
    let far = nearest(std::array::from_fn(|c| wanted[c] + 2 * error[c]));
    let span = minus(seen(palette[far]), seen(palette[near]));
    let along: i32 = (0..4).map(|c| error[c] * span[c]).sum();
    Blend { near: near as u8, far: far as u8, sixteenths: (16 * along / squared(span).max(1)).clamp(0, 16) as u8 }
}

/// A colour weighted by its opacity, so that distance follows what is visible.
fn seen([r, g, b, a]: Rgba) -> [i32; 4] {
    let [r, g, b] = [r, g, b].map(|channel| i32::from(channel) * i32::from(a) / 255);
    [r, g, b, i32::from(a)]
}

fn minus(a: [i32; 4], b: [i32; 4]) -> [i32; 4] {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]]
}

fn squared(v: [i32; 4]) -> i32 {
    v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + v[3] * v[3]
}

/// Splits the group of colours with the most error along its widest channel until the palette is full.
fn choose(histogram: &mut [(Rgba, usize)]) -> Vec<Rgba> {
    let mut groups = vec![Group::new(histogram)];
    while groups.len() < COLORS {
        let splittable = (0..groups.len()).filter(|&i| groups[i].members.len() > 1);
        let Some(worst) = splittable.max_by(|&a, &b| groups[a].error.total_cmp(&groups[b].error)) else { break };
        let Group { members, mean, channel, .. } = groups.swap_remove(worst);
        members.sort_by_key(|&(color, _)| seen(color)[channel]);
        let middle = members.partition_point(|&(color, _)| f64::from(seen(color)[channel]) <= mean[channel]);
        let (low, high) = members.split_at_mut(middle.clamp(1, members.len() - 1));
        groups.extend([Group::new(low), Group::new(high)]);
    }
    groups.iter().map(Group::color).collect()
}

struct Group<'a> {
    members: &'a mut [(Rgba, usize)],
    mean: [f64; 4],
    channel: usize,
    error: f64,
}

impl<'a> Group<'a> {
    fn new(members: &'a mut [(Rgba, usize)]) -> Self {
        let (mut total, mut sums, mut squares) = (0.0, [0.0; 4], [0.0; 4]);
        for &(color, count) in members.iter() {
            // The root keeps a small, vivid detail from being outvoted by a wide gradient.
            let weight = (count as f64).sqrt();
            total += weight;
            for (c, value) in seen(color).map(f64::from).into_iter().enumerate() {
                sums[c] += weight * value;
                squares[c] += weight * value * value;
            }
        }
        let spread: [f64; 4] = std::array::from_fn(|c| squares[c] - sums[c] * sums[c] / total);
        let channel = (0..4).max_by(|&a, &b| spread[a].total_cmp(&spread[b])).unwrap_or(0);
        Self { members, mean: sums.map(|sum| sum / total), channel, error: spread.iter().sum() }
    }

    /// The colour that most of the group's pixels have, or else the mean.
    fn color(&self) -> Rgba {
        let total: usize = self.members.iter().map(|member| member.1).sum();
        if let Some(&(color, _)) = self.members.iter().find(|member| member.1 * 2 > total) {
            return color;
        }
        let [r, g, b, a] = self.mean;
        let [r, g, b] = [r, g, b].map(|channel| (channel * 255.0 / a.max(1.0)).round() as u8);
        [r, g, b, a.round() as u8]
    }
}
