//! `--check` reaches every line, and notices planted bugs.
#![cfg(target_os = "linux")]

use lab::testing::{Mutant, assert_mutants_caught, assert_reaches_every_line};

#[test]
fn the_check_reaches_every_line() {
    assert_reaches_every_line(&[
        "bitonic_sort",
        "merge_direct",
        "find_splits",
        "merge_staged",
        "count_digits",
        "scan_counts",
        "scatter_direct",
        "scatter_staged",
        "histograms",
        "onesweep_keys_medium",
        "onesweep_keys_large",
        "onesweep_pairs_large",
        "sort_keys_alone",
        "sort_pairs_alone",
        "count_candidates",
        "choose_digit",
        "collect",
    ]);
}

#[test]
fn planted_bugs_are_caught() {
    let bug = |(file, only), edit, words| Mutant { file, only, edit, words };
    let (bitonic, merge) = (("bitonic.cu", "ladder"), ("merge.cu", "ladder"));
    let (radix, select) =
        (("three_launches.cu", "ladder"), ("select.cu", "top"));
    let barrier = "min(a, b);\n            __syncthreads();";
    assert_mutants_caught(&[
        bug(bitonic, (barrier, "min(a, b);"), "__syncthreads()"),
        bug(
            merge,
            ("diagonal - 1 - i", "max(diagonal - 2 - i, 0)"),
            "should be",
        ),
        // Each pass is right but for the order of equal digits.
        bug(
            radix,
            (
                "out[end - 1]",
                "out[end - 2 * __popc(matches & up_to_me) + __popc(matches)]",
            ),
            "should be",
        ),
        bug(radix, ("carry += __shfl", "carry = __shfl"), "should be"),
        bug(select, ("(key & known) == prefix", "key >= prefix"), "should be"),
        bug(select, ("key > threshold", "key >= threshold"), "race"),
    ]);
}
