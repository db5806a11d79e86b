//! A chapter's command line: the shared flags, and those of its own.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use std::collections::BTreeSet;
use std::path::PathBuf;

use super::contents::Chapter;
use super::count::{count_parser, parse_shape};
use crate::device::{Flags, Lab, SizeFlag};

/// The most threads in a block, on every GPU that CUDA supports.
const MAX_THREADS: usize = 1024;

impl Flags {
    pub fn from_matches(
        given: &ArgMatches,
        chapter: &Chapter,
    ) -> Result<Self, clap::Error> {
        // A chapter that does not declare a flag has no value for it.
        fn optional<T: Clone + Send + Sync + 'static>(
            given: &ArgMatches,
            id: &str,
        ) -> Option<T> {
            given.try_get_one(id).ok().flatten().cloned()
        }
        let wants_exercise = given.try_contains_id("exercise").unwrap_or(false);
        let shared = Self::from_arg_matches(given)?;
        let json = shared.json && !wants_exercise;
        if json && (shared.check || shared.cpu || shared.cpu_as.is_some()) {
            return Err(clap::Error::raw(
                clap::error::ErrorKind::ArgumentConflict,
                "'--json' cannot be used with '--check', '--cpu' or \
                 '--cpu-as', since a record needs a timed run on a GPU\n",
            ));
        }
        let shapes = given.try_get_many("shape").ok().flatten();
        let mut shapes = Vec::from_iter(shapes.into_iter().flatten().cloned());
        let mut seen = BTreeSet::<Vec<usize>>::new();
        shapes.retain(|shape| seen.insert(Vec::clone(shape)));
        let only: Option<String> = optional(given, "only");
        let is_race = only.as_ref().is_none_or(|it| chapter.takes_shapes(it));
        if !shapes.is_empty() && !is_race {
            let names = Vec::from_iter(chapter.families.iter().map(|it| it.0));
            return Err(clap::Error::raw(
                clap::error::ErrorKind::ArgumentConflict,
                format!(
                    "'--shape' is for the experiment '{}': leave out '--only'\n",
                    names.join("' or '")
                ),
            ));
        }
        Ok(Self {
            json,
            shapes,
            json_marks: shared.json && wants_exercise,
            only,
            launch_once: optional(given, "launch-once").unwrap_or(false),
            size: optional(given, "size"),
            block: optional::<usize>(given, "block").map(|n| n as u32),
            exercise: wants_exercise.then(|| optional(given, "exercise")),
            ..shared
        })
    }
}

impl Lab {
    /// The reader's `--shape`s, for a chapter to refuse those that it cannot do.
    pub fn given_shapes(&self) -> &[Vec<usize>] {
        &self.flags.shapes
    }

    /// Whether `--only` has left out the other experiments.
    pub fn is_only_experiment(&self) -> bool {
        self.flags.only.is_some()
    }
}

pub(crate) fn command(chapter: &Chapter) -> Command {
    let names = chapter.experiments.iter().map(|it| it.section.name);
    let mut command = Flags::augment_args(Command::new("chapter"))
        .about(chapter.build.title)
        .arg(
            option("only", "EXPERIMENT", "Run one experiment")
                .value_parser(PossibleValuesParser::new(names)),
        );
    if let Some(SizeFlag { counts, most, .. }) = chapter.size {
        let help = format!("How many {counts}: 1000000, 1,000,000, 1e6, 2^20");
        command = command.arg(count_option("size", help, counts, most));
    }
    if let Some(&(_, family)) = chapter.families.first() {
        let help = format!("Race only this shape: {}", family.usage());
        let others = ["exercise", "launch-once", "size"];
        let others = others.into_iter().zip([
            chapter.exercise.is_some(),
            chapter.counters.is_some(),
            chapter.size.is_some(),
        ]);
        command = command.arg(
            option("shape", "SHAPE", help)
                .action(clap::ArgAction::Append)
                .allow_hyphen_values(true)
                .value_parser(|text: &str| parse_shape(text, family))
                .conflicts_with_all(others.filter(|it| it.1).map(|it| it.0)),
        );
    }
    if chapter.takes_block {
        let counts = "threads in a block";
        let help = format!("How many {counts}");
        command = command.arg(count_option("block", help, counts, MAX_THREADS));
    }
    // A tool runs in place of an exercise or of the counted launches.
    let tool = chapter.tool.as_ref().map(|it| (it.add_flags)(Command::new("")));
    let own = || tool.iter().flat_map(Command::get_arguments).map(Arg::get_id);
    if chapter.counters.is_some() {
        command = command.arg(
            Arg::new("launch-once")
                .long("launch-once")
                .help(
                    "Launch each counted kernel once, for a profiler to watch",
                )
                .action(clap::ArgAction::SetTrue)
                .conflicts_with_all(["check", "json", "only", "pictures"])
                .conflicts_with_all(own()),
        );
    }
    if chapter.exercise.is_some() {
        command = command.arg(
            option("exercise", "FILE", "Check your answer to the exercise")
                .num_args(0..=1)
                .value_parser(clap::value_parser!(PathBuf))
                .conflicts_with_all(["only", "pictures"])
                .conflicts_with_all(own()),
        );
    }
    match &chapter.tool {
        Some(tool) => (tool.add_flags)(command).about(chapter.build.title),
        None => command,
    }
}

/// Whether any of the flags that `add_flags` declares was given.
pub(crate) fn any_given(
    add_flags: fn(Command) -> Command,
    given: &ArgMatches,
) -> bool {
    let typed = Some(clap::parser::ValueSource::CommandLine);
    (add_flags(Command::new("tool")).get_arguments())
        .any(|flag| given.value_source(flag.get_id().as_str()) == typed)
}

fn option(
    name: &'static str,
    value: &'static str,
    help: impl Into<clap::builder::StyledStr>,
) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help.into())
}

fn count_option(
    name: &'static str,
    help: String,
    counts: &'static str,
    most: usize,
) -> Arg {
    option(name, "N", help)
        .allow_hyphen_values(true)
        .value_parser(count_parser(counts, 1..=most))
}
