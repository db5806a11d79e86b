//! `--out` and `--time-step`, as a reader would give them.
#![cfg(target_os = "linux")]

use lab::testing::{chapter, outcome};
use std::fs::{self, File};
use std::io::BufReader;
use tempfile::TempDir;

fn run(folder: &TempDir, flags: &str) -> (bool, String) {
    outcome(chapter().current_dir(folder).arg("--cpu").args(flags.split('|')))
}

/// Runs the chapter, and gives each frame of the picture as rows of shades.
fn draw(flags: &str, name: &str) -> Vec<Vec<Vec<u8>>> {
    let folder = TempDir::new().unwrap();
    let (passed, printed) = run(&folder, flags);
    assert!(passed, "{printed}");
    let file = BufReader::new(File::open(folder.path().join(name)).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let frames = reader.info().animation_control.map_or(1, |a| a.num_frames);
    let mut shades = vec![0; reader.output_buffer_size().unwrap()];
    let next = |_| {
        let width = reader.next_frame(&mut shades).unwrap().line_size;
        shades.chunks(width).map(Vec::from).collect()
    };
    (0..frames).map(next).collect()
}

#[test]
fn the_waves_move_and_are_stable_just_inside_the_limit() {
    let frames = draw("--out=two slits.png|--time-step=0.707", "two slits.png");
    assert_eq!(frames.len(), 8);
    // On the axis, beyond the wall. A field that had blown up would show only
    // the palette's two ends.
    let axis = |frame: usize| &frames[frame][48][50..120];
    assert_ne!(axis(0), axis(2));
    assert!(axis(0).iter().any(|shade| (4..=10).contains(shade)));
}

#[test]
fn the_star_fades_at_the_longest_stable_step() {
    let picture = &draw("--solver=heat|--time-step=0.25", "heat.png")[0];
    let side = picture.len();
    let hottest = |panel: usize| {
        picture.iter().flat_map(|row| &row[panel * side..][..side]).max()
    };
    assert!(hottest(3) < hottest(0) && hottest(3) > Some(&20));
}

#[test]
fn bad_input_is_refused_with_the_reason_and_nothing_is_written() {
    let overshoot = "unstable|more heat than it has|The limit is 0.25";
    let outrun = "unstable|outrun the grid|The limit is 0.7071";
    let nowhere =
        ["0", "-0.1", "1e-9", "nan"].map(|s| format!("--time-step|{s}"));
    let nowhere = nowhere.iter().map(|flags| (&**flags, "from 0.05 to 0.7071"));
    for (flags, words) in nowhere.chain([
        ("--solver=heat|--time-step=0.2501", overshoot),
        ("--time-step=0.7072", outrun),
        ("--time-step=inf", outrun),
        ("--solver=heat|--only=heat", "cannot be used with"),
        ("--out=waves.gif", "must end in .png"),
        ("--solver=heat|--out=absent/heat.png", "cannot write absent/heat.png"),
    ]) {
        let folder = TempDir::new().unwrap();
        let (passed, printed) = run(&folder, flags);
        assert!(!passed && !printed.contains("panicked"), "{printed}");
        assert!(words.split('|').all(|w| printed.contains(w)), "{printed}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}
