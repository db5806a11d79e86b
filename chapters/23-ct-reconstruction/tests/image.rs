//! `--image` and `--out`, on files such as a reader has.
#![cfg(target_os = "linux")]

use image::{DynamicImage, GrayImage, Luma};
use lab::testing::{chapter, outcome};
use std::process::Command;
use std::{fs, io};
use tempfile::TempDir;

/// Black, but for a grey top left quarter, so that a flip or a turn shows.
fn corner(width: u32, height: u32, grey: u8) -> DynamicImage {
    let lit = |x, y| u8::from(2 * x < width && 2 * y < height);
    GrayImage::from_fn(width, height, |x, y| Luma([grey * lit(x, y)])).into()
}

fn command(folder: &TempDir, flags: &str) -> Command {
    let mut command = chapter();
    command.current_dir(folder).arg("--cpu").args(flags.split(' '));
    command
}

/// The reconstruction, and what was printed of its error.
fn scanned(image: &DynamicImage) -> (GrayImage, String) {
    let folder = TempDir::new().unwrap();
    image.save(folder.path().join("my photo.png")).unwrap();
    let (_, printed) = outcome(command(&folder, "--image").arg("my photo.png"));
    let made = image::open(folder.path().join("my photo-ct.png"));
    let error = printed.lines().find(|line| line.contains("RMS error"));
    (made.expect(&printed).to_luma8(), error.unwrap().into())
}

#[test]
fn each_kind_of_image_comes_back_in_its_own_shape() {
    let (wide, tall) = (corner(37, 21, 200), corner(21, 37, 200));
    let mut twelve_bits = tall.to_luma16();
    twelve_bits.iter_mut().for_each(|value| *value >>= 4);
    let (mut half_clear, mut ink) = (wide.to_rgba8(), wide.to_luma_alpha8());
    half_clear.pixels_mut().for_each(|pixel| pixel[3] = 128);
    ink.pixels_mut().for_each(|p| p.0 = [0, if p[0] == 0 { 255 } else { 0 }]);
    for (image, size, grey) in [
        (wide.to_rgb8().into(), (37, 21), 200),
        (tall.to_luma16().into(), (21, 37), 200),
        (twelve_bits.into(), (21, 37), 255),
        (half_clear.into(), (37, 21), 100),
        (ink.into(), (37, 21), 255),
        (wide, (37, 21), 200),
        (tall, (21, 37), 200),
        (corner(1200, 300, 200), (96, 24), 200),
    ] {
        let (made, (x, y)) = (scanned(&image).0, (size.0 / 4, size.1 / 4));
        assert_eq!(made.dimensions(), size);
        for (at, want) in [((x, y), grey), ((3 * x, y), 0), ((x, 3 * y), 0)] {
            assert!(made[at][0].abs_diff(want) < 10, "{size:?} at {at:?}");
        }
    }
}

#[test]
fn the_thinnest_images_are_scanned() {
    // A lone pixel's shadow is shared by two bins: 200 × π/2 × (1/4 - 1/π²).
    assert_eq!(scanned(&corner(1, 1, 200)).0.into_raw(), [47]);
    assert_eq!(scanned(&corner(1, 60_000, 200)).0.dimensions(), (1, 96));
}

#[test]
fn a_dim_picture_does_not_flatter_the_error() {
    assert_eq!(scanned(&corner(24, 24, 20)).1, scanned(&corner(24, 24, 240)).1);
}

#[test]
fn with_no_image_the_phantom_is_drawn_even_if_nobody_is_reading() {
    let (folder, closed) = (TempDir::new().unwrap(), io::pipe().unwrap().1);
    let mut command = command(&folder, "--out head.jpg --angles 3.2e1");
    assert!(command.stdout(closed).output().unwrap().status.success());
    let head = image::open(folder.path().join("head.jpg")).unwrap().to_luma8();
    let (skull, brain) = (head[(48, 5)][0], head[(48, 70)][0]);
    assert!(skull > 230 && (70..140).contains(&brain), "{skull}, {brain}");
}

#[test]
fn bad_input_is_refused_and_nothing_is_written() {
    let folder = TempDir::new().unwrap();
    let file = |name| folder.path().join(name);
    corner(640, 480, 200).save(file("a.jpg")).unwrap();
    let whole = fs::read(file("a.jpg")).unwrap();
    fs::write(file("cut.jpg"), &whole[..whole.len() / 2]).unwrap();
    corner(9, 9, 0).save(file("black.png")).unwrap();
    for (flags, words) in [
        ("--image cut.jpg", "damaged"),
        ("--image black.png", "all black"),
        ("--image a.jpg --out ./a.jpg", "overwrite"),
        ("--angles 0", "from 1 to 4,096"),
    ] {
        let (passed, printed) = outcome(&mut command(&folder, flags));
        assert!(!passed && !printed.contains("panicked"), "{printed}");
        assert!(printed.contains(words), "{printed}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

/// With no `--cpu`, which would refuse `--json` for a reason of its own.
#[test]
fn a_flag_that_would_be_ignored_is_refused() {
    let folder = TempDir::new().unwrap();
    for ours in ["--image=a.png", "--out=b.png", "--angles=3"] {
        for other in ["--json", "--only=back", "--exercise", "--launch-once"] {
            let (passed, printed) =
                outcome(chapter().current_dir(&folder).args([ours, other]));
            let is_refused = printed.contains("cannot be used with");
            assert!(!passed && is_refused, "{ours} {other}: {printed}");
        }
    }
}
