//! NVIDIA's driver API over the emulator, so that unchanged cudarc code runs
//! with no GPU. Work is done as it is queued, whatever its stream.
//!
//! Each `extern "C"` function here has the arguments of its namesake in
//! `cuda.h`, and trusts its pointers as NVIDIA's does.

// WebAssembly links only the functions that an exercise can reach.
#![cfg_attr(target_family = "wasm", allow(dead_code))]

mod log;
mod pool;
mod profile;
mod state;

mod context;
mod descriptors;
mod launches;
mod memory;
mod modules;
mod stream_ordered;

#[cfg_attr(target_family = "wasm", path = "linked.rs")]
mod install;

pub use emulator::{Card, Counts, Fault, FaultKind, Line, Schedule};
pub use install::install;
pub use log::{Log, Snapshot};
pub use profile::Profile;
pub use state::{
    fault, forget, set_max_steps, set_schedule, start_log, take_log,
    take_profiles,
};
