//! Starts PyTorch with the Python package as its wheel would have it, so that
//! nothing need be installed.

use lab::PyTorch;
use lab::prelude::*;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::{env, fs};

macro_rules! files {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_bytes!(concat!($folder, $name)))),+]
    };
}

type Files<'a> = &'a [(&'a str, &'a [u8])];

const SCRIPTS: Files = files!("": "calls.py", "step.py", "timeline.py");
const PACKAGE: Files = files!("../../../kernels/ops/python/src/":
    "measured_ops/__init__.py",
    "measured_ops/_abi.py",
    "measured_ops/_arrays.py",
    "measured_ops/_checks.py",
    "measured_ops/_decode.py",
    "measured_ops/_generation.py",
    "measured_ops/_launch.py",
    "measured_ops/_model.py",
    "measured_ops/_prefill.py",
    "measured_ops/_products.py",
    "measured_ops/_quantized.py",
    "measured_ops/_register.py",
    "measured_ops/_sort.py",
    "measured_ops/_spmv.py",
    "measured_ops/_swiglu.py"
);

pub fn start(lab: &Lab) -> Result<PyTorch<'_>> {
    let (name, library) = library()?;
    let name = format!("measured_ops/{name}");
    let files = [SCRIPTS, PACKAGE, &[(&name, &library)]].concat();
    lab.pytorch_with(include_str!("peer.py"), &files)
}

/// Cargo builds it in `deps`, and a pack has it beside the chapter.
fn library() -> Result<(String, Vec<u8>)> {
    let name = format!("{DLL_PREFIX}measured_ops_c{DLL_SUFFIX}");
    let chapter = env::current_exe()?;
    let folders = ["deps", ""].map(|folder| chapter.with_file_name(folder));
    let found = folders.iter().find_map(|at| fs::read(at.join(&name)).ok());
    let missing =
        || Skip::optional(format!("{name} is not beside the chapter"));
    let bytes = found.ok_or_else(missing)?;
    Ok((name, bytes))
}

#[test]
fn the_whole_package_is_carried() {
    let folder = kernels::folder().join("ops/python/src/measured_ops");
    let names = fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name());
    let mut names = Vec::from_iter(
        names.map(|it| format!("measured_ops/{}", it.display())),
    );
    names.retain(|name| name.ends_with(".py"));
    names.sort();
    assert_eq!(names, Vec::from_iter(PACKAGE.iter().map(|file| file.0)));
    library().unwrap();
}
