//! The flags that all chapters share.

use clap::{Parser, ValueEnum};
use emulator_driver::Card;
use std::path::PathBuf;

/// What `--size` means in one chapter.
#[derive(Clone, Copy)]
pub struct SizeFlag {
    /// What it counts: "elements in each vector".
    pub counts: &'static str,
    pub most: usize,
    /// The device memory that one unit of it takes.
    pub bytes_each: usize,
}

/// A card that the CPU device can pose as.
#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub(crate) enum Pose {
    #[default]
    H200,
    T4,
    #[value(name = "rtx-3060")]
    Rtx3060,
    #[value(name = "rtx-5090")]
    Rtx5090,
}

impl Pose {
    pub fn card(self) -> Card {
        match self {
            Self::H200 => Card::H200,
            Self::T4 => Card::T4,
            Self::Rtx3060 => Card::RTX_3060,
            Self::Rtx5090 => Card::RTX_5090,
        }
    }
}

// A chapter's own are called `Flags` too, and clap would take them for these.
#[derive(Clone, Debug, Default, Parser)]
#[group(id = "shared")]
#[command(about = None, long_about = None)]
pub(crate) struct Flags {
    /// Verify at small, awkward sizes and time nothing
    #[arg(long)]
    pub check: bool,
    /// Use the CPU device even if there is a GPU
    #[arg(long, conflicts_with = "device")]
    pub cpu: bool,
    /// Use the CPU device, with this card's architecture and limits
    #[arg(long, value_name = "CARD", conflicts_with = "device")]
    pub cpu_as: Option<Pose>,
    /// Use this GPU, counting from 0
    #[arg(long, value_name = "I")]
    pub device: Option<usize>,
    /// Print the run's record, or an exercise's marks, in place of the tables
    #[arg(long)]
    pub json: bool,
    /// Leave out PyTorch and NVIDIA's tools
    #[arg(long)]
    pub quick: bool,
    /// Write the record's pictures into this folder
    #[arg(long, value_name = "DIR")]
    pub pictures: Option<PathBuf>,
    /// Allocate exact sizes and leave out planted bugs, for compute-sanitizer
    #[arg(long, requires = "check")]
    pub no_guards: bool,

    // These depend on the chapter, so `command` declares them.
    #[arg(skip)]
    pub only: Option<String>,
    #[arg(skip)]
    pub size: Option<usize>,
    /// Each `--shape`, as its sides.
    #[arg(skip)]
    pub shapes: Vec<Vec<usize>>,
    #[arg(skip)]
    pub block: Option<u32>,
    #[arg(skip)]
    pub launch_once: bool,
    /// `Some(None)` for the flag with no file.
    #[arg(skip)]
    pub exercise: Option<Option<PathBuf>>,
    /// What `--json` becomes with `--exercise`, where it needs no GPU.
    #[arg(skip)]
    pub json_marks: bool,
    #[arg(skip)]
    pub budget_size: Vec<usize>,
}

impl Flags {
    /// Kernels compiled for a debugger are checked, and never timed.
    pub fn suit_build(&mut self, is_debug: bool) -> anyhow::Result<()> {
        anyhow::ensure!(
            !(is_debug && self.json),
            "a record needs optimised kernels; unset MEASURED_DEBUG and build \
             again"
        );
        self.check |= is_debug;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_debug_build_checks_and_makes_no_record() {
        let mut flags = Flags::default();
        flags.suit_build(false).unwrap();
        assert!(!flags.check);
        flags.suit_build(true).unwrap();
        assert!(flags.check);
        flags.json = true;
        let error = flags.suit_build(true).unwrap_err().to_string();
        assert!(error.contains("unset MEASURED_DEBUG"), "{error}");
    }
}
