//! Chapter 20: matrix products in bf16, on the tensor cores.

mod ceiling;
mod exercise;
mod key;
mod ladder;
mod power;
mod problem;
mod race;
mod rungs;
mod sensors;
mod sizes;
mod stopwatch;

use lab::Chapter;
use std::process::ExitCode;

lab::include_built!();

fn main() -> ExitCode {
    Chapter::new(&built::BUILD)
        .experiment("ceiling", "mma.sync with nothing to load", ceiling::run)
        .legend(key::CEILING)
        .experiment("ladder", "A ladder of products", ladder::run)
        .legend(key::LADDER)
        .terms(key::LADDER_TERMS)
        .experiment("large", "The best, on larger matrices", ladder::run_large)
        .legend(key::LARGE)
        .experiment("sizes", "Squares of other sizes", sizes::run)
        .by("side")
        .by_in("ragged", "awkward side")
        .by_in("paired", "awkward side")
        .family(&race::FAMILY, "The library against cuBLASLt", race::run)
        .experiment("power", "What the data does to the clock", power::run)
        .legend(key::POWER)
        .terms(key::POWER_TERMS)
        .counters("What the hardware counted", ladder::counters)
        .legend(key::COUNTERS)
        .terms(key::COUNTERS_TERMS)
        .exercise(exercise::BEST_SCORES)
        .finding(key::power)
        .run()
}
