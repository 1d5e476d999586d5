//! Baselines, stills and films.

mod baselines;
mod films;
mod pixels;
mod stills;

use std::fs;
use std::time::SystemTime;

use image::RgbaImage;

use crate::support::Project;

const WHITE: [u8; 4] = [255; 4];
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

impl Project {
    fn picture(&self, relative: &str) -> RgbaImage {
        image::open(self.path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}")).into_rgba8()
    }

    fn bytes(&self, relative: &str) -> Vec<u8> {
        fs::read(self.path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

    fn modified(&self, relative: &str) -> SystemTime {
        fs::metadata(self.path(relative)).unwrap().modified().unwrap()
    }

    fn edit(&self, relative: &str, from: &str, to: &str) {
        let text = self.read(relative);
        assert!(text.contains(from), "no {from:?} in {relative}");
        self.write(relative, text.replace(from, to));
    }

    /// The names in a folder, sorted.
    fn names(&self, relative: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(relative)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

fn count(picture: &RgbaImage, color: [u8; 4]) -> usize {
    picture.pixels().filter(|pixel| pixel.0 == color).count()
}
