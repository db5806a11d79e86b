//! What `--shape` does in a chapter with two races, on the CPU device.
#![cfg(target_os = "linux")]

use lab::testing::{chapter, check_example_shape, outcome};

fn race(flags: &[&str]) -> (bool, String) {
    outcome(chapter().args(["--cpu", "--check", "--shape"]).args(flags))
}

#[test]
fn a_shape_goes_to_both_races_unless_one_is_named() {
    let (passed, both) = race(&["3x8x128"]);
    assert!(passed && both.contains("fp8_fast_"), "{both}");
    assert!(both.contains("int4_") && !both.contains("ladder"), "{both}");
    let (passed, one) = race(&["3x8x128", "--only", "int4"]);
    assert!(passed && one.contains("int4_") && !one.contains("fp8"), "{one}");
}

#[test]
fn a_k_that_is_not_whole_groups_skips_only_the_race_in_4_bits() {
    let (passed, printed) = race(&["3x5x100"]);
    assert!(passed && printed.contains("groups of 128"), "{printed}");
}

#[test]
fn such_a_k_is_an_error_if_no_other_race_is_left() {
    for flags in ["--only int4", "--only=int4", "--only int4 --check"] {
        let shape = ["--cpu", "--shape", "3x5x100"];
        let (passed, printed) =
            outcome(chapter().args(shape).args(flags.split(' ')));
        let error = printed.lines().find(|line| line.starts_with("error:"));
        let error = error.expect(&printed);
        assert!(!passed && error.contains("groups of 128"), "{printed}");
        assert!(error.ends_with("--shape 3x5x128"), "{printed}");
    }
}

#[test]
fn a_shape_is_refused_for_what_is_not_a_race() {
    let (passed, printed) = race(&["3x8x128", "--only", "ladder"]);
    assert!(!passed && printed.contains("'fp8' or 'int4'"), "{printed}");
}

#[test]
fn the_example_in_the_help_runs_with_no_gpu() {
    assert!(!check_example_shape().contains("groups of 128"));
}
