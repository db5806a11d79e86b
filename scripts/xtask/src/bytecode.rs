//! A home for Python's bytecode, for the length of one run.
//!
//! Many containers ship PyTorch with none, and forbid Python to write it. Every
//! process then compiles PyTorch's source afresh, which takes up to 20 seconds.

use std::env;
use std::process::Command;
use std::sync::Once;
use std::time::Duration;
use tempfile::TempDir;

use crate::process::supervise;

const FORBIDDEN: &str = "PYTHONDONTWRITEBYTECODE";

/// PyTorch, and the largest packages that its compiler imports.
const COMPILE: &str = "
import compileall, importlib.util
for spec in map(importlib.util.find_spec, ['torch', 'sympy', 'triton']):
    for folder in spec.submodule_search_locations if spec else []:
        compileall.compile_dir(folder, workers=0)
";

pub struct Bytecode {
    folder: Option<TempDir>,
    compiled: Once,
}

impl Bytecode {
    pub fn new() -> Self {
        let folder = env::var_os(FORBIDDEN).and_then(|_| TempDir::new().ok());
        Self { folder, compiled: Once::new() }
    }

    pub fn share_with(&self, command: &mut Command) {
        if let Some(folder) = &self.folder {
            command.env_remove(FORBIDDEN);
            command.env("PYTHONPYCACHEPREFIX", folder.path());
        }
    }

    /// Uses every core, where `import` would use one. If this fails, `import`
    /// still does the work.
    pub fn compile_pytorch(&self, timeout: Duration) {
        self.compiled.call_once(|| {
            if self.folder.is_some()
                && let Ok(python) = kernels::optional::python_with_torch()
            {
                let mut command = Command::new(python);
                self.share_with(command.args(["-c", COMPILE]));
                let _ = supervise(command, timeout, &mut Vec::new(), |_| {});
            }
        });
    }
}
