//! What `scripts/run_all`, `book`, `exercises`, `setup` and `test` do.

// Its `print!` family, unlike the standard one, does not panic when the reader
// has stopped reading, as `head` does.
#[macro_use]
extern crate anstream;

mod answer;
pub mod archive;
pub mod backup;
pub mod book;
mod bytecode;
mod cargo;
pub mod checkout;
mod conda;
pub mod exercises;
pub mod flags;
mod group;
pub mod headline;
pub mod import;
mod interrupt;
mod live;
mod lock;
pub mod machine;
mod movement;
mod other_systems;
pub mod outcome;
pub mod pack;
pub mod packed;
pub mod pip;
pub mod plan;
mod process;
mod programs;
mod progress;
mod restore;
pub mod results;
pub mod run_all;
mod runner;
pub mod serve;
pub mod setup;
pub mod status;
pub mod suite;
pub mod summary;
mod tally;
mod targets;
mod terminal;
mod turn;

use std::process::ExitCode;

const MIB: u64 = 1 << 20;

/// Prints the error, if any. The status after Ctrl-C is a shell's: 130.
pub fn exit_code(result: anyhow::Result<()>) -> ExitCode {
    if let Err(error) = &result {
        eprintln!("error: {error:#}");
    }
    match result {
        _ if interrupt::requested() => ExitCode::from(130),
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}
