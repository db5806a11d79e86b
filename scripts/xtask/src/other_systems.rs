//! Type-checks the workspace for the systems that the tests do not run on.

use anyhow::{Context, Result, ensure};
use kernels::toolkit::HIDING_VARIABLE;
use std::process::Output;

use crate::checkout::Checkout;
use crate::targets;

const TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];

pub fn check(checkout: &Checkout) -> Result<()> {
    let rustc = targets::provide(checkout, &TARGETS)?;
    let mut cargo = checkout.cargo();
    cargo.args(["check", "--workspace", "--all-targets", "--keep-going"]);
    for target in TARGETS {
        cargo.args(["--target", target]);
        for tool in ["CC", "AR"] {
            let stand_in = checkout.root.join("scripts/xtask/no_compiler");
            cargo.env(format!("{tool}_{target}"), stand_in);
        }
    }
    // A folder of its own leaves the ordinary build, and its kernels, as it is.
    cargo.args(["--target-dir", "target/other-systems"]);
    // It runs beside the tests, so it takes one core, and prints in one piece.
    cargo.args(["--jobs", "1", "--quiet"]);
    let checked = cargo.env("RUSTC", rustc).env(HIDING_VARIABLE, "1").output();
    let Output { status, stderr, .. } =
        checked.context("cannot start cargo")?;
    let errors = String::from_utf8_lossy(&stderr);
    ensure!(status.success(), "cargo check ended with {status}\n{errors}");
    Ok(())
}
