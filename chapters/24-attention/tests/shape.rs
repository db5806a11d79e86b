//! What `--shape` says, on the CPU device.
#![cfg(target_os = "linux")]

use lab::testing::{chapter, outcome};

#[test]
fn a_head_that_is_too_large_is_named_before_a_shape_that_is_too_slow() {
    let shape = ["--cpu", "--shape", "64x90000x256"];
    let (passed, printed) = outcome(chapter().args(shape));
    assert!(!passed && printed.contains("the head size is 256"), "{printed}");
}

#[test]
fn the_kernels_that_a_race_does_not_use_are_not_listed() {
    let shape = ["--cpu", "--check", "--shape", "1x19"];
    let (passed, printed) = outcome(chapter().args(shape));
    assert!(passed && printed.contains("Passed: verified decode"), "{printed}");
    assert!(!printed.contains("Not run"), "{printed}");
}

#[test]
fn a_wave_that_runs_for_long_is_not_taken_for_an_endless_one() {
    let shape = ["--cpu", "--shape", "1x8192x96"];
    let (passed, printed) = outcome(chapter().args(shape));
    assert!(passed && printed.contains("verified decode_plain"), "{printed}");
}
