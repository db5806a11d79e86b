//! For a chapter's tests: hands answers to its `--exercise`, and gives the rest
//! of what they need.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use super::answers::{assert_budget_sorts_answers, marks};
pub use super::mutants::{
    Mutant, assert_mutants_caught, assert_reaches_every_line, run_mutant,
};
use super::program::package;
pub use super::program::{chapter, outcome};

/// The [`outcome`] of checking `answer` on the CPU device.
pub fn mark(answer: &Path) -> (bool, String) {
    outcome(chapter().args(["--cpu", "--exercise"]).arg(answer))
}

/// The same for an answer that is not in a file yet.
pub fn mark_source(source: &str) -> (bool, String) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join("my answer.cu");
    fs::write(&path, source).expect("a temporary file");
    mark(&path)
}

fn solution_path() -> PathBuf {
    let kernels = kernels::folder();
    kernels.join(package().solution(&kernels).expect("a solution.cu"))
}

pub fn solution() -> String {
    fs::read_to_string(solution_path()).expect("a solution")
}

/// Asserts that the solution is right and within budget, and that the starter
/// is not right.
#[track_caller]
pub fn assert_worth_doing() {
    let marks = marks(&solution_path());
    assert!(marks.right && marks.within_budget, "{marks:#?}");

    // A reader who has solved the exercise in place has broken nothing.
    let starter = kernels::folder().join(package().exercise());
    let mut git = Command::new("git");
    git.arg("-C").arg(kernels::folder()).args(["diff", "--quiet", "--"]);
    let edited = git.arg(&starter).output();
    if !edited.is_ok_and(|git| git.status.code() == Some(1)) {
        let (passed, printed) = mark(&starter);
        assert!(!passed && printed.contains("Likely cause"), "{printed}");
    }
}

/// Asserts that the solution fails, with `words` in the message, once `right`
/// in it is replaced by `wrong`.
#[track_caller]
pub fn assert_caught(right: &str, wrong: &str, words: &str) {
    let solution = solution();
    assert!(solution.contains(right), "the solution has no {right:?}");
    let (passed, printed) = mark_source(&solution.replace(right, wrong));
    assert!(!passed && printed.contains(words), "{printed}");
}

/// What the CPU device prints for the `--shape` that `--help` suggests, which
/// must pass.
#[track_caller]
pub fn check_example_shape() -> String {
    let (_, help) = outcome(chapter().arg("--help"));
    let mut words = help.split_whitespace().skip_while(|it| *it != "--shape");
    let shape = words.find(|it| it.starts_with(|it: char| it.is_ascii_digit()));
    let flags = ["--cpu", "--check", "--shape", shape.expect(&help)];
    let (passed, printed) = outcome(chapter().args(flags));
    assert!(passed, "{printed}");
    printed
}
