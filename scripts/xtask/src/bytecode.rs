//! A home for Python's bytecode, for the length of one run.
//!
//! Many containers ship PyTorch with none, and forbid Python to write it. Every
//! process then compiles PyTorch's source afresh, which takes up to 20 seconds.

use std::env;
use std::process::Command;
use tempfile::TempDir;

const FORBIDDEN: &str = "PYTHONDONTWRITEBYTECODE";

pub struct Bytecode(Option<TempDir>);

impl Bytecode {
    pub fn new() -> Self {
        Self(env::var_os(FORBIDDEN).and_then(|_| tempfile::tempdir().ok()))
    }

    pub fn share_with(&self, command: &mut Command) {
        if let Some(folder) = &self.0 {
            command.env_remove(FORBIDDEN);
            command.env("PYTHONPYCACHEPREFIX", folder.path());
        }
    }
}
