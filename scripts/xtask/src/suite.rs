//! `test`: every check of the project, each run whatever became of the others.

use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use walkdir::WalkDir;

use crate::backup::Backup;
use crate::checkout::Checkout;
use crate::flags::{CARDS, Flags};
use crate::machine::Machine;
use crate::outcome::Outcome;
use crate::plan::{Chapter, Task};
use crate::tally::{Missing, Tally};
use crate::{
    book, cargo, interrupt, live, other_systems, pip, process, run_all, runner,
    setup, summary,
};

/// Pinned, because each release lays code out a little differently.
const CLANG_FORMAT: &str = "21.1.8";
const PYTHON_TOOLS: [&str; 2] = ["ruff==0.14.10", "mypy==1.19.1"];

pub fn run(checkout: &Checkout) -> Result<()> {
    interrupt::catch()?;
    let mut tally = Tally::new(env::var("CI").is_ok_and(|ci| ci == "true"));
    let cargo = |arguments: &str| {
        process::run(checkout.cargo().args(arguments.split(' ')))
    };
    let npm = |arguments: &str| {
        let mut npm = Command::new(installed("npm")?);
        npm.current_dir(checkout.root.join("book"));
        process::run(npm.args(arguments.split(' ')))
    };

    let mut machine = Machine::find();
    tally.step("nvcc", || {
        setup::prepare(checkout, &mut machine)?;
        Ok(machine.nvcc.clone().map(drop).map_err(Missing)?)
    });
    tally.step("rustfmt", || cargo("fmt --all --check"));
    tally.step("clang-format", || clang_format(checkout));
    tally.step("shellcheck", || shellcheck(checkout));
    tally.step("ruff", || {
        let files = python_files(checkout)?;
        python_tool(checkout, &["ruff", "check"], &files)?;
        python_tool(checkout, &["ruff", "format", "--check"], &files)
    });
    tally.step("Python types", || python_types(checkout));
    tally.step("the panel's tools", || live::provide(checkout));
    tally.step("ESLint", || npm("run lint"));
    tally.step("JavaScript types", || npm("run types"));
    tally.step("clippy", || {
        cargo("clippy --workspace --all-targets --keep-going -- -D warnings")
    });
    tally.step("building the tests", || cargo("test --workspace --no-run"));
    // The tests leave a core idle for much of their time.
    thread::scope(|scope| {
        let types = scope.spawn(|| other_systems::check(checkout));
        tally.step("cargo test", || cargo("test --workspace --no-fail-fast"));
        tally.step("Windows and macOS types", || {
            types.join().expect("a check does not panic")
        });
    });

    let mut chapters = Vec::new();
    tally.step("chapters on the CPU device", || {
        chapters = build_chapters(checkout)?;
        run_as_every_card(checkout, &chapters)
    });
    match &machine.gpus {
        Ok(_) => tally.step("chapters on the GPU", || {
            run_chapters(checkout, &chapters, Task::Check(&machine))
        }),
        Err(why) => tally.leave_out("chapters on the GPU", why),
    }
    tally.step("live panel", || live::build(checkout).map(drop));
    tally.step("book", || {
        let options = weave::Options::default();
        book::ensure_true(&book::build(checkout, &options, None)?)
    });
    tally.step("browser tests", || {
        installed("chromium")?;
        installed("firefox-esr")?;
        npm("test")
    });
    print!("\n{tally}");
    tally.verdict()
}

fn installed(tool: &str) -> Result<PathBuf, Missing> {
    which::which(tool).map_err(|_| {
        Missing(format!(
            "{tool} is not on PATH; on Debian, run `sudo apt install {tool}`"
        ))
    })
}

/// Selects what `cargo test --workspace` does, so that the features are the
/// same and no dependency is built again.
fn build_chapters(checkout: &Checkout) -> Result<Vec<Chapter>> {
    let everything = ["build", "--workspace", "--all-targets"];
    let built = cargo::executables(checkout.cargo().args(everything))?;
    Ok(cargo::chapters(checkout, &checkout.chapters(&[])?, &built))
}

/// Two cards at a time, since much of a chapter's check uses one core.
pub fn run_as_every_card(
    checkout: &Checkout,
    chapters: &[Chapter],
) -> Result<()> {
    let run_as = |card: &&str| {
        let cpu_as = Some(card.to_string());
        let flags = Flags { cpu_as, quiet: true, ..Flags::default() };
        runner::run(&checkout.root, chapters, Task::RunOnCpu, &flags, |_, _| {})
    };
    let run_each = |cards: &[&str]| Vec::from_iter(cards.iter().map(run_as));
    let (first, second) = CARDS.split_at(CARDS.len() / 2);
    let runs = thread::scope(|scope| {
        let other = scope.spawn(|| run_each(second));
        [run_each(first), other.join().expect("a run does not panic")].concat()
    });
    let verdicts = CARDS.iter().zip(runs).map(|(card, outcomes)| {
        println!("\n== as {card}");
        let logs = checkout.logs().join(card);
        report(&outcomes, &logs).with_context(|| format!("as {card}"))
    });
    // Every card is reported before the first failure is.
    Vec::from_iter(verdicts).into_iter().collect()
}

fn report(outcomes: &[Outcome], logs: &Path) -> Result<()> {
    for outcome in outcomes {
        outcome.write_log(logs)?;
        if outcome.failure.is_some() {
            println!("Chapter {} printed:\n{}", outcome.chapter, outcome.log);
        }
    }
    print!("{}", summary::summary(outcomes));
    summary::ensure_checked(outcomes, Some(logs))
}

fn run_chapters(
    checkout: &Checkout,
    chapters: &[Chapter],
    task: Task,
) -> Result<()> {
    ensure!(!chapters.is_empty(), "there are no chapters to run");
    let (flags, backup) = (&Flags::default(), &mut Backup::new(checkout));
    let outcomes =
        run_all::run_and_keep(checkout, chapters, task, flags, backup);
    print!("{}", summary::summary(&outcomes));
    summary::ensure_checked(&outcomes, Some(&checkout.logs()))
}

fn clang_format(checkout: &Checkout) -> Result<()> {
    let folder = checkout.tools().join(format!("clang-format-{CLANG_FORMAT}"));
    let program =
        folder.join(format!("clang_format/data/bin/clang-format{EXE_SUFFIX}"));
    if !program.exists() {
        let wheel = format!("clang-format=={CLANG_FORMAT}");
        pip::install(
            pip::PYTHON.as_ref(),
            &[&wheel],
            &checkout.tools(),
            &folder,
        )
        .map_err(|error| Missing(format!("{error:#}")))?;
    }
    // Readers edit the exercises, and may lay them out as they like.
    let mut sources = sources(checkout)?;
    sources.retain(|path| {
        let extension = path.extension().unwrap_or_default();
        ["cu", "cuh", "h"].iter().any(|known| extension == *known)
            && !path.ends_with("exercise.cu")
    });
    let mut check = Command::new(&program);
    process::run(check.args(["--dry-run", "--Werror"]).args(sources))
        .with_context(|| format!("mend with `{} -i FILE`", program.display()))
}

fn python_files(checkout: &Checkout) -> Result<Vec<PathBuf>> {
    let mut files = sources(checkout)?;
    files.retain(|path| path.extension().is_some_and(|end| end == "py"));
    Ok(files)
}

/// A folder at a time, since several files are named `peer.py`.
fn python_types(checkout: &Checkout) -> Result<()> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for file in python_files(checkout)? {
        folders.entry(file.with_file_name("")).or_default().push(file);
    }
    folders.retain(|folder, _| !folder.ends_with("tests"));
    folders.values().try_for_each(|it| python_tool(checkout, &["mypy"], it))
}

fn python_tool(
    checkout: &Checkout,
    tool: &[&str],
    files: &[PathBuf],
) -> Result<()> {
    let folder = checkout.tools().join(PYTHON_TOOLS.join("-"));
    if !folder.exists() {
        let python = pip::PYTHON.as_ref();
        pip::install(python, &PYTHON_TOOLS, &checkout.tools(), &folder)
            .map_err(|error| Missing(format!("{error:#}")))?;
    }
    let mut python = Command::new(pip::PYTHON);
    python.current_dir(&checkout.root).env("PYTHONPATH", &folder);
    process::run(python.arg("-m").args(tool).args(files))
}

fn shellcheck(checkout: &Checkout) -> Result<()> {
    let is_script = |path: &Path| {
        std::fs::read(path).is_ok_and(|text| text.starts_with(b"#!/"))
    };
    let mut scripts = sources(checkout)?;
    scripts.retain(|path| is_script(path));
    process::run(Command::new(installed("shellcheck")?).args(scripts))
}

/// Every file that a linter might want, wherever it is moved to.
fn sources(checkout: &Checkout) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for folder in [".ci", "book", "chapters", "kernels", "scripts"] {
        let entries = WalkDir::new(checkout.root.join(folder)).into_iter();
        for entry in entries.filter_entry(|e| e.file_name() != "node_modules") {
            found.push(entry?.into_path());
        }
    }
    Ok(found)
}
