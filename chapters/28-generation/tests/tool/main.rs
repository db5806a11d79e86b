//! `--prompt`, on the CPU device, with models that the tests write.
#![cfg(target_os = "linux")]

mod agreement;
mod downloads;
mod files;
mod folder;
mod refusals;
mod streaming;
