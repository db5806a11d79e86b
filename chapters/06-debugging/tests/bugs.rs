//! The CPU device finds every planted bug, with no GPU and no tool.
#![cfg(target_os = "linux")]

use lab::testing::*;

const BARRIER: &str = "__syncthreads();";

#[test]
fn each_demo_shows_its_bug() {
    for (name, report) in [
        ("overrun", "past the end of an allocation of 4000 bytes"),
        ("uninitialised", "global memory that nothing had written"),
        ("race", "if no other warp uses that memory, a `__syncwarp()`"),
        ("barrier", "What is missing is a `__syncthreads()`"),
        // The page's claims rest on these two.
        ("barrier", "at bugs.cu:40, thread (224"),
        ("barrier", "wrote at bugs.cu:35"),
        ("add", "Wrong results: 0\n"),
    ] {
        let (_, said) = outcome(chapter().args(["--cpu", "--demo", name]));
        assert!(said.contains(report), "{name}: {said}");
    }
}

/// A report that lacked its proof would be left out of the record.
#[test]
fn a_check_launches_every_kernel_and_keeps_each_report() {
    let (passed, printed) = outcome(chapter().args(["--cpu", "--check"]));
    assert!(passed && printed.contains(" 0 not run"), "{printed}");
    assert!(!printed.contains("skipped cpu"), "{printed}");
}

#[test]
fn the_exercise_passes_only_with_every_bug_mended() {
    assert_worth_doing();
    let first = "i < n) tile[0] = i > 0 ? in[i - 1] : 0";
    let unset = "i > 0 && i < n) tile[0] = in[i - 1]";
    assert_caught(first, unset, "shared memory that nothing had written");
    assert_caught("(i < n) tile", "(i <= n) tile", "allocation");
    assert_caught("i > 0 ? in[i - 1] : 0", "0", "the one before");
    assert_caught("in[i - 1] : 0", "in[i - 1] : in[0]", "counts as 0");
    assert_caught(
        "tile[1 + t] - tile[t]",
        "tile[t] - tile[1 + t]",
        "wrong way round",
    );
    assert_caught(BARRIER, "", "race");
}

#[test]
fn a_barrier_waits_for_every_thread_that_has_not_ended() {
    let returning = format!("if (i >= n) return; {BARRIER}");
    let (passed, printed) =
        mark_source(&solution().replace(BARRIER, &returning));
    assert!(passed, "{printed}");

    assert_caught(BARRIER, "if (t < 255) __syncthreads();", "race");
    // The compiler would merge two plain calls into one.
    for first in [16, 128] {
        let two = format!(
            "if (t < {first}) __syncthreads(); else asm volatile(\"bar.sync 0;\" ::: \"memory\");"
        );
        assert_caught(BARRIER, &two, "wait at another");
    }
}

#[test]
fn the_budget_tells_good_answers_from_slow_ones() {
    assert_budget_sorts_answers();
}

#[test]
fn a_demo_and_an_exercise_are_refused_together() {
    let (passed, said) = outcome(chapter().args(["--demo=add", "--exercise"]));
    assert!(!passed && said.contains("cannot be used with"), "{said}");
}
