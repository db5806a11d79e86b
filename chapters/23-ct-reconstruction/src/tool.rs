//! The chapter's own flags: scanning a picture, and writing the result.

use image::{GrayImage, imageops};
use lab::{prelude::*, say};
use photo::{Destination, Photo};
use std::path::PathBuf;

use crate::exact::relative_error;
use crate::launch::{ROUND_TRIP, apply};
use crate::phantom;
use crate::pictures::{WHITE, shade};
use crate::scan::Scan;

/// The work grows as the cube of this, and the CPU device is slow.
const SIDE_ON_CPU: u32 = 96;
const MAX_ANGLES: usize = 4096;

#[derive(clap::Args)]
#[group(conflicts_with_all = ["json", "only", "exercise", "launch-once"])]
pub struct Flags {
    /// Scan a PNG or JPEG of your own, in place of the phantom
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// Where to write the reconstruction [default: NAME-ct.png, in this folder]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Scan from this many angles [default: 1.5 for each pixel of the long side]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = lab::count_parser("angles", 1..=MAX_ANGLES))]
    angles: Option<usize>,
}

pub fn run(lab: &Lab, flags: Flags) -> Result<()> {
    // The CPU device only ever checks.
    let side =
        if lab.checking() { SIDE_ON_CPU } else { Scan::largest(lab)?.width };
    let name = flags.image.clone().unwrap_or("phantom".into());
    let destination = Destination::made_from(&name, flags.out, "ct")?;
    let (densities, (width, height), white) = match flags.image {
        Some(path) => {
            let grey = shrunk(in_grey(&Photo::open(&path)?)?, side);
            let densities = grey.iter().map(|&byte| f32::from(byte) / 255.0);
            (densities.collect(), grey.dimensions(), 1.0)
        }
        None => (phantom::image(Scan::new(side, side, 1)), (side, side), WHITE),
    };
    let is_air = densities.iter().all(|&density| density == 0.0);
    ensure!(!is_air, "the picture is all black, which is air: brighten it");

    let usual = (3 * width.max(height)).div_ceil(2);
    let angles = flags.angles.map_or(usual, |angles| angles as u32);
    let scan = Scan::new(width, height, angles);
    let result = apply(lab, scan, &ROUND_TRIP, &densities)?;
    destination.write(&shade(&result, width, [0.0, white]))?;
    let error = 100.0 * relative_error(&result, &densities);
    say!("Angles: {angles}. RMS error: {error:.1}% of the picture's own RMS.");
    Ok(())
}

/// Bright is dense, and whatever is transparent is air.
fn in_grey(photo: &Photo) -> Result<GrayImage> {
    let colours = photo.channels - usize::from(photo.has_alpha());
    let pixels = photo.bytes.chunks(photo.channels).map(|pixel| {
        let total: usize =
            pixel[..colours].iter().map(|&c| usize::from(c)).sum();
        let alpha = pixel.get(colours).map_or(255, |&alpha| alpha.into());
        (total * alpha / (255 * colours)) as u8
    });
    GrayImage::from_raw(photo.width, photo.height, pixels.collect())
        .context("the image has too few pixels for its size")
}

fn shrunk(image: GrayImage, side: u32) -> GrayImage {
    let (width, height) = image.dimensions();
    let longest = width.max(height);
    if longest <= side {
        return image;
    }
    say!("Scaling {width} × {height} down to this device's {side} on a side.");
    let scaled = |length: u32| (length * side).div_ceil(longest);
    imageops::thumbnail(&image, scaled(width), scaled(height))
}
