//! What `--shape` says, on the CPU device.
#![cfg(target_os = "linux")]

use lab::testing::{chapter, check_example_shape, outcome};

#[test]
fn a_head_that_is_too_large_is_named_before_a_shape_that_is_too_slow() {
    let shape = ["--cpu", "--shape", "64x90000x256"];
    let (passed, printed) = outcome(chapter().args(shape));
    assert!(!passed && printed.contains("the head size is 256"), "{printed}");
}

#[test]
fn a_shape_is_checked_with_and_without_the_mask() {
    let shape = ["--cpu", "--check", "--shape", "1x3x20"];
    let (passed, printed) = outcome(chapter().args(shape));
    assert!(passed && printed.contains("1x3x20-causal"), "{printed}");
    assert!(printed.contains("verified prefill_plain"), "{printed}");
}

#[test]
fn the_example_in_the_help_runs_with_no_gpu() {
    assert!(check_example_shape().contains("1x100-causal"));
}
