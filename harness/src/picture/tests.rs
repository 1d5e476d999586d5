use png::{ColorType, Encoder};
use proptest::prelude::*;

use super::*;

const WHITE: [u8; 4] = [255; 4];

fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let pixels: Vec<_> = (0..width * height).flat_map(|at| pixel(at % width, at / width)).collect();
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width, height);
    encoder.set_color(ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file
}

fn gradient(x: u32, y: u32) -> [u8; 4] {
    [x as u8, y as u8, 200, 255]
}

#[test]
fn one_faint_pixel_is_found_and_placed() {
    let changed = png(40, 3000, |x, y| if (x, y) == (33, 2990) { [255, 254, 255, 255] } else { WHITE });
    let difference = compare(&png(40, 3000, |_, _| WHITE), &changed).unwrap().unwrap();
    assert_eq!(difference.to_string(), "1 pixel differs, by 1 of 255");
    assert_eq!(difference.regions[0].to_string(), "1x1 at 33,2990");
    assert!(difference.within(1) && !difference.within(0));
}

#[test]
fn white_is_not_transparent_but_hidden_colours_are_equal() {
    let clear = png(4, 4, |_, _| [255, 255, 255, 0]);
    assert_eq!(compare(&png(4, 4, |_, _| WHITE), &clear).unwrap().unwrap().pixels, 16);
    assert_eq!(compare(&png(4, 4, |_, _| [0; 4]), &clear).unwrap(), None);
}

#[test]
fn another_size_is_never_tolerated_and_its_diff_holds_both() {
    let (wide, tall) = (png(30, 10, |_, _| WHITE), png(20, 40, |_, _| WHITE));
    let difference = compare(&wide, &tall).unwrap().unwrap();
    assert_eq!(difference.pixels, 10 * 10 + 20 * 30);
    assert!(!difference.within(u64::MAX));
    let drawn = decode(&diff(&wide, &tall, &difference).unwrap()).unwrap();
    assert_eq!((drawn.width(), drawn.height()), (30, 40));
    assert_eq!(drawn.pixel(25, 5), drawn.pixel(10, 30));
    assert_ne!(drawn.pixel(25, 5), drawn.pixel(5, 5));
}

#[test]
fn near_changes_form_one_region_and_far_ones_two() {
    let spots = [(10, 10), (20, 18), (150, 90)];
    let spotted = png(200, 100, |x, y| if spots.contains(&(x, y)) { [0, 0, 0, 255] } else { WHITE });
    let regions = compare(&png(200, 100, |_, _| WHITE), &spotted).unwrap().unwrap().regions;
    assert_eq!(regions.iter().map(Region::to_string).collect::<Vec<_>>(), ["11x9 at 10,10", "1x1 at 150,90"]);
}

#[test]
fn lossless_encodings_keep_every_pixel() {
    for original in [png(90, 70, gradient), png(90, 70, |x, _| gradient(x, 0))] {
        let picture = decode(&original).unwrap();
        assert_eq!(compare(&original, &encode(picture.clone(), Encoding::Png).unwrap()).unwrap(), None);
        let webp = image::load_from_memory(&encode(picture.clone(), Encoding::WebP).unwrap()).unwrap();
        assert_eq!(webp.into_rgba8().into_raw(), picture.take());
    }
}

#[test]
fn a_palette_keeps_flat_colours_exact_and_gradients_close() {
    let original = png(80, 120, |x, y| if y < 60 { gradient(x, y) } else { [250, 251, 252, 255] });
    let reduced = encode(decode(&original).unwrap(), Encoding::PalettePng).unwrap();
    let difference = compare(&original, &reduced).unwrap().unwrap();
    assert!(difference.strongest <= 10, "{difference}");
    assert!(difference.regions.iter().all(|region| region.bottom <= 60));
}

#[test]
fn bad_files_are_errors_even_when_equal() {
    let good = png(50, 50, gradient);
    assert!(compare(b"text", b"text").is_err());
    assert!(format!("{:#}", compare(&good[..good.len() / 2], &good).unwrap_err()).contains("expected picture"));
    let mut huge = Vec::new();
    drop(Encoder::new(&mut huge, 100_000, 100_000).write_header());
    assert!(format!("{:#}", compare(&good, &huge).unwrap_err()).contains("too large"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, failure_persistence: None, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_changed_pixel_is_counted_once(spots in prop::collection::btree_set((0..70u32, 0..50u32), 1..40)) {
        let spotted = png(70, 50, |x, y| if spots.contains(&(x, y)) { WHITE } else { gradient(x, y) });
        let difference = compare(&png(70, 50, gradient), &spotted).unwrap().unwrap();
        prop_assert_eq!(difference.pixels, spots.len() as u64);
        for (x, y) in spots {
            let holds = |r: &Region| (r.left..r.right).contains(&x) && (r.top..r.bottom).contains(&y);
            prop_assert!(difference.regions.iter().any(holds));
        }
    }
}
