//! `--check` reaches every line of the winners, and notices a planted bug.
#![cfg(target_os = "linux")]

use lab::testing::{Mutant, assert_mutants_caught, assert_reaches_every_line};

/// Each is an edit, and what the failure must say.
fn assert_caught(
    file: &'static str,
    edits: &[((&'static str, &'static str), &'static str)],
) {
    let mutant = |&(edit, words)| Mutant { file, only: "ladder", edit, words };
    assert_mutants_caught(&Vec::from_iter(edits.iter().map(mutant)));
}

#[test]
fn every_line_of_the_winners_is_reached() {
    assert_reaches_every_line(&[
        "prefill_128",
        "prefill_64",
        "prefill_plain",
        "flash_128",
    ]);
}

#[test]
fn a_mistake_in_the_slack_is_caught() {
    const PEAKED: &str = "with peaked scores";
    assert_caught(
        "prefill.cu",
        &[
            (("USUAL_SLACK = 8", "USUAL_SLACK = 800"), PEAKED),
            (("__all_sync(", "__any_sync("), PEAKED),
            (("== 1 && rescale[1] == 1", "== 1"), PEAKED),
            (("sum[r] *= rescale[r];", ""), PEAKED),
            // The maximum rises within the slack, and nothing is rescaled.
            (
                ("top = max[r];", "max[r] = top = fmaxf(top, max[r]);"),
                "with usual scores",
            ),
        ],
    );
}

#[test]
fn a_mistake_in_the_ring_is_caught() {
    assert_caught(
        "prefill.cu",
        &[
            (("if (is_last) online = {};", ""), "should be"),
            (
                (
                    "wait_for(acc);\n            feed.release(values), \
                     feed.release(keys);",
                    "feed.release(values), feed.release(keys); wait_for(acc);",
                ),
                "wrote shared memory",
            ),
        ],
    );
}

#[test]
fn a_mistake_in_the_mask_or_a_barrier_is_caught() {
    assert_caught(
        "flash.cu",
        &[
            (("8 * i > last", "8 * i >= last"), "with flat scores"),
            (("first + QUERIES - 1)", "first)"), "with flat scores"),
            (("min(row, count - 1)", "min(row, count)"), "past the end"),
            (
                ("wait_for_copies();\n        if (key", "if (key"),
                "a `__syncthreads()`",
            ),
        ],
    );
}
