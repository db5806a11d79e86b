//! What a run is to do: which programs, on which device.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

use crate::flags::Flags;
use crate::machine::Machine;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chapter {
    pub number: u32,
    pub title: String,
    pub fingerprint: String,
    pub uses_pytorch: bool,
    /// The solution of its exercise, as a path from the root.
    pub solution: Option<String>,
    /// From the root, or absolute. The error says why there is none.
    pub executable: Result<PathBuf, String>,
}

#[derive(Clone, Copy)]
pub enum Task<'a> {
    /// A timed run on the GPU, which hands back a record.
    Measure,
    /// An ordinary run on the CPU device.
    RunOnCpu,
    /// Every check that this machine can make.
    Check(&'a Machine),
    /// Marking the reader's answer, and timing it unless the flags say not to.
    MarkAnswer,
}

impl<'a> Task<'a> {
    pub fn choose(machine: &'a Machine, flags: &Flags) -> Self {
        match &machine.gpus {
            _ if flags.check => Self::Check(machine),
            Ok(_) => Self::Measure,
            Err(_) => Self::RunOnCpu,
        }
    }
}

/// This machine as the flags have it, for chapters that another machine's nvcc
/// may have built. Says what they will run on.
pub fn machine(flags: &Flags, built_by: Option<&str>) -> Result<Machine> {
    let mut machine = Machine::find();
    if let Some(version) = built_by {
        // The exercises still need an nvcc that is here.
        let nvcc = machine.nvcc.clone();
        machine.use_compiler(version);
        machine.nvcc = nvcc;
    }
    if let Some(card) = &flags.cpu_as {
        machine.gpus = Err(format!("you asked for it with --cpu-as {card}"));
    } else if flags.cpu {
        machine.gpus = Err("you asked for it with --cpu".into());
    }
    machine.announce(flags.device)?;
    Ok(machine)
}
