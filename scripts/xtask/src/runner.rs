//! Gives each built chapter its turn, in a checkout or in an unpacked pack.

use std::path::Path;

use crate::bytecode::Bytecode;
use crate::flags::Flags;
use crate::interrupt;
use crate::outcome::Outcome;
use crate::plan::{Chapter, Task};
use crate::progress::Progress;
use crate::turn::Turn;

/// Runs every chapter, whatever becomes of the others. `after_each` sees the
/// outcomes, and the index of the newest; those still to come read as not run.
pub fn run(
    root: &Path,
    chapters: &[Chapter],
    task: Task,
    flags: &Flags,
    mut after_each: impl FnMut(&mut [Outcome], usize),
) -> Vec<Outcome> {
    let not_run = |chapter: &Chapter| Outcome {
        chapter: chapter.number,
        title: chapter.title.clone(),
        failure: Some("not run: the run was interrupted".into()),
        ..Outcome::default()
    };
    let mut outcomes: Vec<_> = chapters.iter().map(not_run).collect();
    let progress = &Progress::new(chapters.len(), flags.quiet);
    let bytecode = &Bytecode::new();
    for (index, chapter) in chapters.iter().enumerate() {
        if interrupt::requested() {
            break;
        }
        let outcome = &mut outcomes[index];
        Turn { root, chapter, flags, progress, bytecode, outcome }.take(task);
        after_each(&mut outcomes, index);
    }
    outcomes
}
