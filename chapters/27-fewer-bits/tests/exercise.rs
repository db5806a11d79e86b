//! The exercise passes a right kernel, and names what is amiss in a wrong one.
#![cfg(target_os = "linux")]

use lab::testing::*;

#[test]
fn the_starter_fails_and_the_solution_passes() {
    assert_worth_doing();
}

#[test]
fn each_mistake_is_named() {
    assert_caught("fabsf(it)", "it", "of either sign");
    assert_caught("distance = 16", "distance = 8", "in the whole group");
    assert_caught("__float2int_rn", "int", "cuts towards zero");
    assert_caught("__float2int_rn(", "int(0.5f + ", "adding 0.5");
    assert_caught(" & 0xff)", ")", "sign bits");
}

#[test]
fn the_budget_tells_good_answers_from_slow_ones() {
    assert_budget_sorts_answers();
}
