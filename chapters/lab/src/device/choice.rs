//! Choosing the device: a GPU, or the CPU standing in for one.

use anyhow::{Result, bail};
use kernels::driver::{self, Driver, Gpu, NoGpu};

use super::built;
use super::flags::Flags;

pub(crate) enum Choice {
    Gpu { driver: Driver, index: usize },
    Cpu { because: String },
}

pub(crate) fn choose(flags: &Flags) -> Result<Choice> {
    if flags.cpu || flags.cpu_as.is_some() {
        let flag = if flags.cpu { "--cpu" } else { "--cpu-as" };
        return Ok(Choice::Cpu {
            because: format!("the run was started with {flag}"),
        });
    }
    let index = flags.device.unwrap_or(0);
    let found = driver::probe().and_then(|driver| {
        let name = driver.usable(index, built::BUILD.compiler)?.name.clone();
        Ok((driver, name))
    });
    let found = match (found, built::LAB.gpu) {
        (Err(why @ NoGpu::NoSuchGpu { .. }), _) => bail!(why),
        (Err(why), _) => Err(why.to_string()),
        (Ok((_, name)), Err(why)) => Err(format!("found {name}, but {why}")),
        (Ok((driver, _)), Ok(_)) => Ok(driver),
    };
    match found {
        Ok(driver) => Ok(Choice::Gpu { driver, index }),
        Err(why) if flags.device.is_some() => {
            bail!("there is no GPU {index} to use: {why}")
        }
        Err(why) if flags.json => bail!("a record needs a GPU: {why}"),
        Err(because) => Ok(Choice::Cpu { because }),
    }
}

impl Choice {
    /// The sentence that tells the reader what is running their kernels.
    pub fn announcement(&self) -> String {
        match self {
            Self::Gpu { driver, index } => {
                let Gpu { name, arch, .. } = &driver.gpus[*index];
                let others = match driver.gpus.len() {
                    1 => String::new(),
                    n => format!(" There are {n}: choose with --device."),
                };
                format!("Using GPU {index}: {name} (sm_{arch}).{others}")
            }
            Self::Cpu { because } => format!(
                "Using the CPU device, which checks kernels but does not time \
                 them.\nWhy: {because}"
            ),
        }
    }
}
