//! An exercise's `budget.toml`: what a right answer may cost on the CPU device.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use std::fmt;

use crate::grouped;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    /// What the counted launch works on, with a `{}` for each number of `size`.
    input: String,
    /// With none, the largest launch of the check is the one that is counted.
    #[serde(default)]
    pub size: Vec<usize>,
    #[serde(rename = "limit")]
    pub limits: Vec<Limit>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Limit {
    pub count: Count,
    #[serde(flatten)]
    pub bound: Bound,
    /// What to try, in place of the count's usual advice.
    hint: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    Min(f64),
    Max(f64),
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Count {
    /// Of PTX, each counted once for a warp.
    Instructions,
    /// The mean over all the instructions.
    ActiveLanes,
    /// The most instructions that one warp ran, as a percentage of them all.
    BusiestWarp,
    Sectors,
    /// Through shared memory's banks.
    Passes,
    /// Passes, over the fewest that the same requests could take.
    ConflictWays,
    Atomics,
    Flops,
    /// The most that one thread can be waiting for from global memory.
    BytesInFlight,
}

impl Budget {
    pub fn parse(text: &str) -> Result<Self> {
        let budget: Self = toml::from_str(text)?;
        let (places, numbers) =
            (budget.input.matches("{}").count(), budget.size.len());
        ensure!(
            places == numbers,
            "`input` needs one {{}} for each number of `size`, and has \
             {places} for {numbers}"
        );
        ensure!(!budget.limits.is_empty(), "it needs a [[limit]]");
        Ok(budget)
    }

    /// Such as "4,096 elements".
    pub fn input(&self) -> String {
        self.size.iter().fold(self.input.clone(), |text, &n| {
            text.replacen("{}", &grouped(n as u64), 1)
        })
    }
}

/// The words that follow "The budget" in a sentence.
impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "for {} is ", self.input())?;
        for (at, Limit { count, bound, .. }) in self.limits.iter().enumerate() {
            let joint = match at {
                0 => "",
                _ if at + 1 == self.limits.len() => " and ",
                _ => ", ",
            };
            let amount = match bound {
                Bound::Max(0.0) => "no".into(),
                _ => bound.to_string(),
            };
            write!(f, "{joint}{}", count.phrase(&amount))?;
        }
        Ok(())
    }
}

impl Limit {
    pub fn hint(&self) -> &str {
        self.hint.as_deref().unwrap_or(self.count.advice())
    }
}

impl Bound {
    pub fn admits(self, value: f64) -> bool {
        match self {
            Self::Min(min) => value >= min,
            Self::Max(max) => value <= max,
        }
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Min(min) => write!(f, "at least {}", amount(min)),
            Self::Max(max) => write!(f, "at most {}", amount(max)),
        }
    }
}

/// A total with its thousands marked, or a mean with its fraction.
pub fn amount(value: f64) -> String {
    if value.fract() == 0.0 { grouped(value as u64) } else { value.to_string() }
}

impl Count {
    /// As it heads a row.
    pub fn label(self) -> &'static str {
        match self {
            Self::Instructions => "instructions",
            Self::ActiveLanes => "active lanes",
            Self::BusiestWarp => "the busiest warp",
            Self::Sectors => "sectors",
            Self::Passes => "passes",
            Self::ConflictWays => "ways of bank conflict",
            Self::Atomics => "atomics",
            Self::Flops => "flops",
            Self::BytesInFlight => "bytes in flight",
        }
    }

    /// What follows an amount of it in a table.
    pub fn unit(self) -> &'static str {
        if self == Self::BusiestWarp { "%" } else { "" }
    }

    /// So many of it, as a sentence has it.
    pub fn phrase(self, amount: &str) -> String {
        let words = match self {
            Self::Instructions => " instructions of a warp",
            Self::ActiveLanes => " of a warp's 32 lanes active on average",
            Self::BusiestWarp => "% of all instructions in any one warp",
            Self::Sectors => " sectors of global memory",
            Self::Passes => " passes through shared memory",
            Self::ConflictWays => "-way bank conflicts on average",
            Self::Atomics => " atomics",
            Self::Flops => " floating-point operations",
            Self::BytesInFlight => " bytes in flight for a thread",
        };
        format!("{amount}{words}")
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Instructions => {
                "Share the work out, so that no thread repeats another's."
            }
            Self::ActiveLanes => {
                "Threads run 32 at a time, as the lanes of a warp, and these \
                 are mostly idle. Give every thread a share (chapter 8)."
            }
            Self::BusiestWarp => {
                "A few warps run most of the instructions, and a launch lasts \
                 as long as its slowest. Give every block, and every warp in \
                 it, a share (chapter 7)."
            }
            Self::Sectors => {
                "Memory moves in sectors of 32 bytes. Let neighbouring threads \
                 use neighbouring elements, and read each once (chapter 13)."
            }
            Self::Passes => {
                "Keep in a register what a thread uses again (chapter 19)."
            }
            Self::ConflictWays => {
                "These lanes want different words of one bank. Pad the array, \
                 or let neighbouring lanes use neighbouring words (chapter 14)."
            }
            Self::Atomics => {
                "Combine values in each thread and warp first (chapter 17)."
            }
            Self::Flops => "Find a formula that does less (chapter 16).",
            Self::BytesInFlight => {
                "Start several loads before using any of them (chapter 9)."
            }
        }
    }
}
