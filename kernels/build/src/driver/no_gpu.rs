//! The reasons for having no GPU, each with its fix.

use std::fmt;

use crate::version::{MIN_ARCH, Release};

#[derive(Clone, PartialEq)]
pub enum NoGpu {
    NoDriver,
    /// The toolkit's link-time stand-in, whose every function fails.
    StubDriver,
    NoDevice {
        /// `CUDA_VISIBLE_DEVICES`, if it is set.
        visible_devices: Option<String>,
    },
    /// No driver or no device under WSL, where the fix lies in Windows.
    Wsl,
    /// The driver's library and its kernel module are of different versions.
    Mismatch,
    Failed {
        code: i32,
        name: Option<String>,
    },
    NoSuchGpu {
        index: usize,
        /// Those that there are.
        names: Vec<String>,
    },
    OldGpu {
        name: String,
        arch: u32,
        /// The number of another GPU that is new enough.
        newer: Option<usize>,
    },
    /// Too old for any compiler that the book supports.
    OldDriver {
        supported: Release,
    },
    /// The kernels' compiler is of a later major version than the driver's.
    NewToolkit {
        supported: Release,
        compiler: String,
    },
}

/// A `main` that returns an error prints this, so it too gives the fix.
impl fmt::Debug for NoGpu {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for NoGpu {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoDriver => f.write_str(
                "no NVIDIA driver was found. If this machine has an NVIDIA \
                 GPU, install its driver; in a container, start it with \
                 `--gpus all`",
            ),
            Self::StubDriver => f.write_str(
                "the NVIDIA driver is only a stub. Take the toolkit's `stubs` \
                 folder out of LD_LIBRARY_PATH, and install the real driver \
                 if there is none",
            ),
            Self::NoDevice { visible_devices: Some(value) } => write!(
                f,
                "the NVIDIA driver sees no GPU, and CUDA_VISIBLE_DEVICES is \
                 {value:?}. Unset it, or set it to a number that \
                 `nvidia-smi -L` lists"
            ),
            Self::NoDevice { visible_devices: None } => f.write_str(
                "the NVIDIA driver sees no GPU. Check that `nvidia-smi -L` \
                 lists one; in a container, start it with `--gpus all`, and \
                 on a cluster, ask for a GPU in the job",
            ),
            Self::Wsl => f.write_str(
                "WSL has no GPU from Windows. Install NVIDIA's driver in \
                 Windows and none inside WSL, then run `wsl --update` and \
                 `wsl --shutdown` there",
            ),
            Self::Mismatch => f.write_str(
                "the NVIDIA driver does not match its kernel module. After a \
                 driver update, restart the machine; in a container, take \
                 the toolkit's `compat` folder off the library path",
            ),
            Self::Failed { code, name } => write!(
                f,
                "the NVIDIA driver failed to start, with error {code} ({}). \
                 See what `nvidia-smi` says; restarting the machine often \
                 cures it",
                name.as_deref().unwrap_or("unnamed")
            ),
            Self::NoSuchGpu { index, names } => {
                let numbered = |(i, name)| format!("{i} ({name})");
                let all: Vec<_> =
                    names.iter().enumerate().map(numbered).collect();
                let all = all.join(", ");
                write!(f, "there is no GPU {index}; --device takes {all}")
            }
            Self::OldGpu { name, arch, newer } => {
                write!(
                    f,
                    "the GPU is too old: {name} is sm_{arch}, and the book \
                     needs sm_{MIN_ARCH} or later"
                )?;
                newer.map_or(Ok(()), |i| write!(f, ". Pass --device {i}"))
            }
            Self::OldDriver { supported: (major, minor) } => write!(
                f,
                "the NVIDIA driver is too old: it supports CUDA \
                 {major}.{minor}, and the book needs CUDA 12. Update it to \
                 release 525 or later"
            ),
            Self::NewToolkit { supported: (major, minor), compiler } => write!(
                f,
                "the toolkit is newer than the driver: nvcc is {compiler}, \
                 and the driver supports CUDA {major}.{minor}. Run \
                 scripts/setup to install a compiler that suits it and build \
                 again, or update the driver"
            ),
        }
    }
}

impl std::error::Error for NoGpu {}
