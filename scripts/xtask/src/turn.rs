//! One chapter's turn: running it, and keeping its log and its record.

use anyhow::{Context, Result, anyhow, ensure};
use record::Verdict;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::bytecode::Bytecode;
use crate::flags::Flags;
use crate::machine::Machine;
use crate::outcome::{Measured, Outcome};
use crate::plan::{Chapter, Task};
use crate::progress::Progress;
use crate::{answer, interrupt, process};

const MAX_LOG_BYTES: usize = 256 << 10;
const LINES_SHOWN_ON_FAILURE: usize = 15;

pub struct Turn<'a> {
    pub root: &'a Path,
    pub chapter: &'a Chapter,
    pub flags: &'a Flags,
    pub progress: &'a Progress,
    pub bytecode: &'a Bytecode,
    pub outcome: &'a mut Outcome,
}

impl Turn<'_> {
    pub fn take(mut self, task: Task) {
        self.progress.begin(self.chapter.number, &self.chapter.title);
        let started = Instant::now();
        let result = match task {
            Task::Measure => self.measure(),
            Task::RunOnCpu => self.run_on_cpu(),
            Task::Check(machine) => self.check(machine),
            Task::MarkAnswer => self.mark_answer(),
        };
        self.outcome.wall_seconds = started.elapsed().as_secs_f64();
        self.outcome.failure = None;
        keep_the_end(&mut self.outcome.log);
        if let Err(error) = result {
            self.progress.say(&format!("  FAILED: {error:#}"));
            self.outcome.fail(error);
        }
        self.progress.end();
    }

    fn measure(&mut self) -> Result<()> {
        if self.chapter.uses_pytorch && !self.flags.quick {
            self.bytecode
                .compile_pytorch(Duration::from_secs(self.flags.timeout));
        }
        let pictures = tempfile::tempdir()?;
        let mut command = self.command(None)?;
        command.args(["--json", "--pictures"]).arg(pictures.path());
        command.args(self.flags.quick.then_some("--quick"));
        let (json, kernels) = self.supervise(command);
        self.outcome.kernels = kernels;
        let json = json?;

        let fetch = |file: &str| {
            fs::read(pictures.path().join(file))
                .with_context(|| format!("its file {file} is missing"))
        };
        let measured = Measured::read(&json, self.chapter.number, fetch)
            .inspect_err(|_| self.log(&json))?;
        ensure!(
            measured.record.fingerprint == self.chapter.fingerprint,
            "its record has the fingerprint {}, and its code {}: the code \
             changed during the build, so run it again",
            measured.record.fingerprint,
            self.chapter.fingerprint
        );
        self.outcome.measured = Some(measured);
        Ok(())
    }

    fn mark_answer(&mut self) -> Result<()> {
        let mut command = self.command(None)?;
        command.args(answer::ARGUMENTS);
        command.args(self.flags.cpu.then_some("--cpu"));
        command.args(self.flags.check.then_some("--check"));
        let (json, kernels) = self.supervise(command);
        self.outcome.kernels = kernels;
        let marks = self.outcome.answer.insert(answer::read(&json?)?);
        ensure!(
            marks.times.is_some() || self.flags.only_checks(),
            "it was not timed, since no GPU here could run it; its log says why"
        );
        Ok(())
    }

    /// Such a run makes the checks of `--check`, but does not fail a chapter
    /// whose kernels all need a GPU.
    fn run_on_cpu(&mut self) -> Result<()> {
        self.first_step("the CPU device", "--cpu")
    }

    fn check(&mut self, machine: &Machine) -> Result<()> {
        let on_gpu = machine.gpus.is_ok();
        let device: &[&str] = if on_gpu { &[] } else { &["--cpu"] };
        match on_gpu {
            true => self.first_step("--check", "--check")?,
            false => self.run_on_cpu()?,
        }

        let mut results = Vec::new();
        match &machine.sanitizer {
            _ if !on_gpu => self.skip("compute-sanitizer", "it needs a GPU"),
            _ if self.flags.quick => self.skip("compute-sanitizer", "--quick"),
            Err(reason) => self.skip("compute-sanitizer", reason),
            Ok(sanitizer) => {
                for tool in ["memcheck", "racecheck"] {
                    let mut under = Command::new(sanitizer);
                    under.args(["--tool", tool, "--error-exitcode", "1"]);
                    let arguments = ["--check", "--no-guards"];
                    results.push(self.step(tool, &arguments, Some(under)));
                }
            }
        }
        match (&self.chapter.solution, &machine.nvcc) {
            (None, _) => {}
            (Some(_), Err(_)) => {
                let note = "the solution: not run (an exercise needs nvcc)";
                self.outcome.notes.push(note.into());
            }
            (Some(file), _) => {
                let arguments = [&["--exercise", file], device].concat();
                results.push(self.step("the solution", &arguments, None));
            }
        }
        let errors: Vec<_> = (results.into_iter())
            .filter_map(|result| Some(format!("{:#}", result.err()?)))
            .collect();
        ensure!(errors.is_empty(), "{}", errors.join("; "));
        Ok(())
    }

    /// The step whose count is the chapter's. Later ones repeat its kernels.
    fn first_step(&mut self, name: &str, argument: &str) -> Result<()> {
        let command = self.begin(name, &[argument], None)?;
        let (stdout, kernels) = self.supervise(command);
        self.outcome.kernels = kernels;
        self.end(name, stdout, kernels)
    }

    /// One run of the chapter, perhaps `under` a tool, that only has to pass.
    fn step(
        &mut self,
        name: &str,
        arguments: &[&str],
        under: Option<Command>,
    ) -> Result<()> {
        let command = self.begin(name, arguments, under)?;
        let (stdout, kernels) = self.supervise(command);
        self.end(name, stdout, kernels)
    }

    fn begin(
        &mut self,
        name: &str,
        arguments: &[&str],
        under: Option<Command>,
    ) -> Result<Command> {
        ensure!(!interrupt::requested(), "{name}: interrupted");
        let mut command = self.command(under)?;
        command.args(arguments);
        self.outcome.log += &format!("== {name}\n");
        self.progress.doing(name);
        Ok(command)
    }

    fn end(
        &mut self,
        name: &str,
        stdout: Result<Vec<u8>>,
        kernels: Option<Verdict>,
    ) -> Result<()> {
        self.log(&stdout.context(name.to_string())?);
        let kernels = kernels.with_context(|| {
            format!("{name}: it ended without saying what it had verified")
        })?;
        let state = match (kernels.verified, kernels.ran()) {
            (_, 0) => "not run",
            (0, _) => "ran",
            _ => "passed",
        };
        self.outcome.notes.push(format!("{name}: {state} ({kernels})"));
        Ok(())
    }

    fn skip(&mut self, name: &str, reason: &str) {
        self.outcome.notes.push(format!("{name}: skipped ({reason})"));
    }

    fn command(&self, under: Option<Command>) -> Result<Command> {
        let executable = self.chapter.executable.as_ref();
        let path = self.root.join(executable.map_err(|why| anyhow!("{why}"))?);
        let mut command = match under {
            Some(mut tool) => {
                tool.arg(path);
                tool
            }
            None => Command::new(path),
        };
        command.current_dir(self.root);
        self.bytecode.share_with(&mut command);
        if let Some(device) = self.flags.device {
            command.args(["--device", &device.to_string()]);
        }
        if let Some(card) = &self.flags.cpu_as {
            command.args(["--cpu-as", card]);
        }
        Ok(command)
    }

    /// The command's stdout, and the chapter's count, which a failed run may
    /// have too.
    fn supervise(
        &mut self,
        mut command: Command,
    ) -> (Result<Vec<u8>>, Option<Verdict>) {
        let folder = match tempfile::tempdir() {
            Ok(folder) => folder,
            Err(error) => return (Err(error.into()), None),
        };
        let file = folder.path().join("verdict.json");
        command.env(Verdict::VARIABLE, &file);
        let stdout = self.watch(command);
        let json = fs::read(file).unwrap_or_default();
        (stdout, serde_json::from_slice(&json).ok())
    }

    /// The command's stdout. After a failure, that goes to the log.
    fn watch(&mut self, command: Command) -> Result<Vec<u8>> {
        let timeout = Duration::from_secs(self.flags.timeout);
        let mut stdout = Vec::new();
        let start = self.outcome.log.len();
        let result =
            process::supervise(command, timeout, &mut stdout, |line| {
                self.progress.doing(line);
                self.outcome.log.extend([line, "\n"]);
            });
        if result.is_err() {
            self.log(&stdout);
            let lines = self.outcome.log[start..].lines().rev();
            let last: Vec<_> = lines.take(LINES_SHOWN_ON_FAILURE).collect();
            for line in last.iter().rev() {
                self.progress.say(&format!("  | {line:.300}"));
            }
        }
        result.map(|()| stdout)
    }

    fn log(&mut self, output: &[u8]) {
        self.outcome.log += &String::from_utf8_lossy(output);
    }
}

/// Bounds a log, so that no chapter can make its archive too large to import.
fn keep_the_end(log: &mut String) {
    if let Some(excess) = log.len().checked_sub(MAX_LOG_BYTES) {
        let cut = (excess..).find(|at| log.is_char_boundary(*at));
        log.replace_range(..cut.unwrap_or(0), "[the start is left out]\n");
    }
}
