//! Peers written in PyTorch, which run in a Python process beside ours.
//!
//! A chapter's script has a function for each peer. It makes its own inputs,
//! of the same shapes and distribution as ours, and returns a pair: the work,
//! and a check of what the work returns.
//!
//! ```python
//! def double(n: int) -> tuple[Callable[[], Tensor], Callable[[Tensor], None]]:
//!     x = torch.rand(n, device="cuda") * 2 - 1
//!     return lambda: x * 2, lambda y: torch.testing.assert_close(y, x + x)
//! ```
//!
//! ```ignore
//! let torch = lab.pytorch(include_str!("peer.py"))?;
//! let mut peer = torch.prepare(case, "double", &[n.into()])?;
//! ours.race(contest, &mut peer)?;
//! ```

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::fs;
use std::process::Command;
use std::time::Duration;
use tempfile::TempDir;

use super::conversation::Conversation;
use crate::device::{Lab, Skip, built};
use crate::timing::instruments::{MAX_HOLD_NS, MIN_HOLD_NS, eviction_bytes};
use crate::verify::{Case, Place, RemoteWork, Verified};

/// `torch.compile` can take minutes on a slow machine.
const ANSWER_WITHIN: Duration = Duration::from_secs(600);

/// Room on the GPU for one more process.
const CONTEXT_BYTES: usize = 1 << 30;

const MODES: [&str; 3] = ["eager", "default", "max-autotune"];

pub struct PyTorch<'a> {
    lab: &'a Lab,
    python: RefCell<Conversation>,
    peers: Cell<usize>,
    _folder: TempDir,
}

impl Lab {
    /// Starts Python with a chapter's `script`. It is skipped while the lab is
    /// only checking, under `--quick`, and where there is no PyTorch.
    pub fn pytorch(&self, script: &str) -> Result<PyTorch<'_>> {
        self.pytorch_with(script, &[])
    }

    /// The same, with more files, by their paths from the script's folder.
    pub fn pytorch_with(
        &self,
        script: &str,
        files: &[(&str, &[u8])],
    ) -> Result<PyTorch<'_>> {
        if self.checking() {
            return Err(Skip::optional("only a timed run uses PyTorch").into());
        }
        let python = self.require_tool(kernels::optional::python_with_torch)?;
        self.progress.working_on("starting PyTorch");
        let folder = tempfile::tempdir()?;
        let file = |name| folder.path().join(name);
        fs::write(file("peer.py"), script)?;
        fs::write(file("serve.py"), include_str!("pytorch.py"))?;
        fs::write(file("lab.fatbin"), self.binary(&built::LAB)?)?;
        for &(name, bytes) in files {
            fs::create_dir_all(file(name).with_file_name(""))?;
            fs::write(file(name), bytes)?;
        }
        let mut command = Command::new(python);
        command.arg("serve.py").current_dir(folder.path());
        // A pool of compilers would outlive Python, and one kernel needs none.
        command.env("TORCHINDUCTOR_COMPILE_THREADS", "1");
        let torch = PyTorch {
            lab: self,
            python: Conversation::start(&mut command, ANSWER_WITHIN)?.into(),
            peers: Cell::new(0),
            _folder: folder,
        };
        let opened = torch.ask(json!({
            "do": "open",
            "device": self.device.context.ordinal(),
            "eviction_bytes": eviction_bytes(self)?,
            "min_hold": MIN_HOLD_NS,
            "max_hold": MAX_HOLD_NS,
        }))?;
        for (name, version) in
            opened["versions"].as_object().into_iter().flatten()
        {
            let version = version.as_str().unwrap_or_default();
            self.note_text(&name.to_lowercase(), name, version);
        }
        Ok(torch)
    }
}

impl PyTorch<'_> {
    /// The modes that compile, with the slower to do so first.
    pub const COMPILED: [&'static str; 2] = [MODES[2], MODES[1]];

    /// Calls the script's `function`, runs the work once and checks it. It is
    /// skipped if PyTorch cannot do the work here. Dropping the result frees
    /// the peer's memory.
    pub fn prepare(
        &self,
        case: Case,
        function: &str,
        args: &[Value],
    ) -> Result<Verified<'_>> {
        self.prepare_in(None, case, function, args)
    }

    /// The same in each of PyTorch's modes that works here, named
    /// `pytorch/MODE/name`. The function's first argument puts a function of
    /// its own into that mode.
    pub fn in_each_mode(
        &self,
        name: &str,
        case: impl Fn(&str, &str) -> Case,
        function: &str,
        args: &[Value],
    ) -> Result<Vec<Verified<'_>>> {
        let mut peers = Vec::new();
        for mode in MODES {
            let id = format!("pytorch/{mode}/{name}");
            let case = case(&id, &format!("PyTorch, {mode}"));
            let prepare = || self.prepare_in(Some(mode), case, function, args);
            peers.extend(self.lab.part(&id, prepare)?);
        }
        Ok(peers)
    }

    /// Tuning takes one core many seconds a shape. This does it for each mode
    /// and its arguments at once, in as many processes as there is room for, so
    /// that [`Self::prepare_in`] finds the result in PyTorch's cache. PyTorch
    /// keeps a kernel's best time, which the other processes hardly disturb.
    pub fn compile_ahead(
        &self,
        function: &str,
        jobs: impl IntoIterator<Item = (&'static str, Vec<Value>)>,
        bytes_each: usize,
    ) -> Result<()> {
        self.lab.progress.working_on("PyTorch is compiling and tuning");
        let request = json!({
            "do": "compile_ahead",
            "function": function,
            "jobs": Vec::from_iter(jobs),
            "memory": bytes_each + CONTEXT_BYTES,
        });
        self.ask(request).map(drop)
    }

    /// What the script's `function` returns, which is a dictionary. With the
    /// key `absent`, that is the reason for a skip.
    pub fn call(&self, function: &str, args: &[Value]) -> Result<Value> {
        self.lab.progress.working_on(function);
        self.ask(json!({ "do": "call", "function": function, "args": args }))
    }

    /// The mode of one of those peers.
    pub fn mode_of(peer: &Verified) -> Option<&'static str> {
        MODES.into_iter().find(|mode| peer.case.0.label.ends_with(mode))
    }

    /// [`Self::prepare`], in one of those modes or in none.
    pub fn prepare_in(
        &self,
        mode: Option<&str>,
        case: Case,
        function: &str,
        args: &[Value],
    ) -> Result<Verified<'_>> {
        let number = self.peers.replace(self.peers.get() + 1);
        let label = &case.0.label;
        self.lab.progress.working_on(label);
        let request = json!({
            "do": "prepare",
            "peer": number,
            "function": function,
            "args": args,
            "mode": mode,
        });
        self.ask(request).with_context(|| label.clone())?;
        let place = Place::OtherProcess(Box::new(Peer { torch: self, number }));
        Ok(Verified { lab: self.lab, case, place })
    }

    fn ask(&self, request: Value) -> Result<Value> {
        let answer = self.python.borrow_mut().ask(&request);
        let answer = answer.context(
            "PyTorch failed, and says why above; --quick leaves it out",
        )?;
        match answer["absent"].as_str() {
            Some(reason) => Err(Skip::optional(reason).into()),
            None => Ok(answer),
        }
    }
}

struct Peer<'a> {
    torch: &'a PyTorch<'a>,
    number: usize,
}

impl RemoteWork for Peer<'_> {
    fn sample(&self) -> Result<(Duration, u32)> {
        #[derive(Deserialize)]
        struct Sample {
            seconds: f64,
            clock_mhz: u32,
        }
        let request = json!({ "do": "sample", "peer": self.number });
        let Sample { seconds, clock_mhz } =
            serde_json::from_value(self.torch.ask(request)?)?;
        Ok((Duration::try_from_secs_f64(seconds)?, clock_mhz))
    }
}

impl Drop for Peer<'_> {
    fn drop(&mut self) {
        // If Python has gone, so has the memory.
        let _ = self.torch.ask(json!({ "do": "forget", "peer": self.number }));
    }
}
