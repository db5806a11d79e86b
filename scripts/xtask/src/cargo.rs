//! Builds chapters with Cargo, and learns from it where they are.

use anyhow::{Context, Result};
use record::catalog::Package;
use record::fingerprint;
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::checkout::Checkout;
use crate::plan::Chapter;
use crate::process;

const AS_JSON: &str = "--message-format=json-render-diagnostics";

/// The programs that a build made or found up to date, by name, and its shared
/// libraries, by their files' names.
pub type Executables = HashMap<String, PathBuf>;

/// Runs a `cargo build`, past any package that does not compile. Only what
/// Cargo reports counts, so a program left by an earlier build is never run.
pub fn executables(build: &mut Command) -> Result<Executables> {
    build.args(["--keep-going", AS_JSON]).stderr(Stdio::inherit());
    Ok(reported(&build.output().context("cannot start cargo")?.stdout))
}

/// Builds one package's program, and stops Cargo at an interrupt.
pub fn build_one(checkout: &Checkout, package: &Package) -> Result<PathBuf> {
    let mut build = checkout.cargo();
    build.args(["build", "--package", &package.name, AS_JSON]);
    let mut messages = Vec::new();
    process::supervise(build, Duration::MAX, &mut messages, |line| {
        eprintln!("{line}");
    })?;
    reported(&messages).remove(&package.name).context("Cargo made no program")
}

fn reported(messages: &[u8]) -> Executables {
    #[derive(Deserialize)]
    struct Artifact {
        target: Target,
        profile: Profile,
        executable: Option<PathBuf>,
        #[serde(default)]
        filenames: Vec<PathBuf>,
    }
    #[derive(Deserialize)]
    struct Target {
        name: String,
        #[serde(default)]
        kind: Vec<String>,
    }
    #[derive(Deserialize)]
    struct Profile {
        test: bool,
    }
    let named = |Artifact { target, executable, filenames, .. }| {
        if target.kind.iter().any(|kind| kind == "cdylib") {
            let file = filenames.into_iter().find(|it| is_library(it))?;
            return Some((file.file_name()?.to_str()?.into(), file));
        }
        Some((target.name, executable?))
    };
    (messages.split(|byte| *byte == b'\n'))
        .filter_map(|line| serde_json::from_slice::<Artifact>(line).ok())
        .filter(|artifact| !artifact.profile.test)
        .filter_map(named)
        .collect()
}

pub fn is_library(file: &Path) -> bool {
    file.extension().is_some_and(|it| it == DLL_EXTENSION)
}

/// `cargo build` for these chapters, as `cargo run` would build them.
pub fn build_command(
    checkout: &Checkout,
    packages: &BTreeMap<u32, Package>,
) -> Command {
    let mut build = checkout.cargo();
    build.arg("build");
    for package in packages.values() {
        build.args(["--package", &package.name]);
    }
    build
}

/// This is among the measuring code of each chapter that starts PyTorch.
const PYTORCH: &str = "lab/src/peers/pytorch.py";

/// The chapters as a build left them.
pub fn chapters(
    checkout: &Checkout,
    packages: &BTreeMap<u32, Package>,
    built: &Executables,
) -> Vec<Chapter> {
    let describe = |(number, package): (&u32, &Package)| {
        let fingerprint = fingerprint::of(package, &checkout.kernels());
        let executable = match (&fingerprint, built.get(&package.name)) {
            (Err(error), _) => Err(format!("{error:#}")),
            (_, None) => Err("did not compile; Cargo says why above".into()),
            (_, Some(path)) => Ok(path.clone()),
        };
        let inputs = fingerprint::inputs(package, &checkout.kernels());
        let solution = package.solution(&checkout.kernels());
        Chapter {
            number: *number,
            title: package.title.clone(),
            fingerprint: fingerprint.unwrap_or_default(),
            uses_pytorch: inputs.is_ok_and(|it| it.contains_key(PYTORCH)),
            solution: solution.map(|file| format!("kernels/{file}")),
            executable,
        }
    };
    packages.iter().map(describe).collect()
}
