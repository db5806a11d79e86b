//! What a chapter does, from its command line to its last line of output.

use anyhow::{Context, Result, bail, ensure};
use clap::ArgMatches;
use record::{FORMAT, Record, Verdict};
use std::process::ExitCode;
use std::time::SystemTime;
use std::{env, fs};

use super::command_line;
use super::contents::{Chapter, Experiment};
use super::passes::{is_debug_build, run_experiments};
use crate::device::child::Errand;
use crate::device::coverage::Coverage;
use crate::device::{Device, Flags, Lab, Notebook, print};
use crate::exercise::{self, Trial};
use crate::report::{Report, counted, unreached, verdict, verdict_on_shapes};

/// If a grid is one wave, no block ends until all the work is done. On the CPU
/// device, the largest shapes that a family admits must not look endless.
const MAX_STEPS_FOR_A_SHAPE: u64 = 1_000_000_000;

impl Chapter {
    /// Reads the command line and does what it asks.
    pub fn run(self) -> ExitCode {
        match run(&self) {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                remark!("error: {error:#}");
                ExitCode::FAILURE
            }
        }
    }
}

fn run(chapter: &Chapter) -> Result<()> {
    check_exercise(chapter)?;
    let given = command_line::command(chapter).get_matches();
    let mut flags =
        Flags::from_matches(&given, chapter).unwrap_or_else(|it| it.exit());
    flags.suit_build(is_debug_build())?;
    let exercise = chapter.exercise.as_ref().zip(flags.exercise.clone());
    match (Errand::of_this_process(), exercise) {
        (Some(errand), Some((exercise, _))) => errand.run(|trial: Trial| {
            let lab = open(chapter, trial.flags(flags))?;
            trial.run(&lab, exercise)
        }),
        (Some(errand), None) => {
            errand.run(|name: String| run_alone(chapter, flags, &name))
        }
        (None, Some((exercise, file))) => hand_over(exercise::mark(
            exercise,
            chapter.build,
            &flags,
            file.as_deref(),
        )?),
        (None, None) => run_on_device(chapter, flags, &given),
    }
}

fn run_on_device(
    chapter: &Chapter,
    flags: Flags,
    given: &ArgMatches,
) -> Result<()> {
    let tool = (chapter.tool.as_ref())
        .filter(|tool| command_line::any_given(tool.add_flags, given));
    let is_wanted = |it: &&Experiment| {
        flags.only.as_ref().is_none_or(|only| only == it.section.name)
            && (flags.shapes.is_empty()
                || chapter.takes_shapes(it.section.name))
    };
    let wanted: Vec<_> = chapter.experiments.iter().filter(is_wanted).collect();
    let report = Report {
        build: chapter.build,
        sections: wanted.iter().map(|it| &it.section).collect(),
        findings: &chapter.findings,
    };

    let lab = open(chapter, flags)?;
    remark!("{}", lab.device.choice.announcement());
    ensure!(
        lab.flags.pictures.is_none() || !(lab.checking() || tool.is_some()),
        "--pictures writes those of a timed run on a GPU, and this run makes no \
         record. Leave it out: the reference GPU's pictures are in book/results/{}",
        record::REFERENCE_GPU
    );
    let counters = chapter.counters.filter(|_| lab.flags.launch_once);
    match (tool, counters) {
        (Some(tool), _) => {
            (tool.run)(&lab, given).map_err(|e| lab.device.explain(e))
        }
        (_, Some(launch)) => launch(&lab).map_err(|e| lab.device.explain(e)),
        _ => experiment(chapter, &lab, &wanted, &report),
    }
}

fn experiment(
    chapter: &Chapter,
    lab: &Lab,
    wanted: &[&Experiment],
    report: &Report,
) -> Result<()> {
    lab.admit_size(chapter.size)?;
    let block = lab.flags.block.map(|block| block as usize);
    for (flag, value) in [("size", lab.flags.size), ("block", block)] {
        if let Some(value) = value.map(|value| record::grouped(value as u64)) {
            remark!("--{flag} is {value}, in the experiments that use it.");
        }
    }

    let is_one_race = !lab.flags.shapes.is_empty();
    if is_one_race {
        emulator_driver::set_max_steps(MAX_STEPS_FOR_A_SHAPE);
    }
    let only_checks = lab.checking();
    lab.notebook.borrow_mut().kernels = Coverage::of(chapter.build);
    let outcome = run_experiments(lab, wanted);
    lab.progress.clear();
    let notebook = lab.notebook.take();
    let counts = notebook.kernels.verdict();
    hand_over(counts)?;
    outcome.inspect_err(|_| remark!("Failed, and stopped with {counts}."))?;

    let verdict = match is_one_race {
        true => verdict_on_shapes(&notebook),
        false => verdict(&notebook),
    };
    if only_checks {
        let profiles = emulator_driver::take_profiles();
        let checked = report.checked(&notebook);
        // One shape cannot be expected to reach every line.
        let unreached =
            if is_one_race { String::new() } else { unreached(&profiles) };
        print(format_args!(
            "{checked}{}{verdict}{unreached}",
            counted(&profiles)
        ));
        if !lab.flags.check && !is_one_race {
            print(format_args!("{}", report.recorded()));
        }
        ensure!(
            !lab.flags.check || counts.ran() > 0 || !notebook.checks.is_empty(),
            "nothing could be checked on this device, for the reasons above"
        );
        return Ok(());
    }
    let mut record = complete(notebook.record, chapter, &lab.device)?;
    if lab.flags.json {
        if let Some(folder) = &lab.flags.pictures {
            let ptx = [chapter.build.ptx, crate::device::built::BUILD.ptx];
            record::store::keep_ptx(&mut record, &ptx.concat(), folder)?;
        }
        print(format_args!("{}", record.to_json()?));
        remark!("{}", verdict.trim());
        return Ok(());
    }
    print(format_args!("{}{verdict}", report.measured(&record)));
    if lab.flags.pictures.is_some() && record.pictures.is_empty() {
        remark!("--pictures wrote nothing, since this run made no picture.");
    }
    Ok(())
}

/// Leaves the verdict where a script has asked for it.
fn hand_over(verdict: Verdict) -> Result<()> {
    let Some(file) = env::var_os(Verdict::VARIABLE) else { return Ok(()) };
    fs::write(&file, serde_json::to_vec(&verdict)?)
        .with_context(|| format!("cannot write {}", file.display()))
}

/// An isolated experiment, in its own process.
fn run_alone(chapter: &Chapter, flags: Flags, name: &str) -> Result<Notebook> {
    let found = chapter.experiments.iter().find(|it| it.section.name == name);
    let lab = open(chapter, flags)?;
    let run = found.context("no such experiment")?.run;
    lab.conduct(name, run).map_err(|error| lab.device.explain(error))?;
    Ok(lab.notebook.take())
}

/// An exercise is declared in two places, and one alone goes untested.
fn check_exercise(chapter: &Chapter) -> Result<()> {
    match (chapter.build.exercise, &chapter.exercise) {
        (Some(file), None) => bail!(
            "kernels/{file} has a solution, but `main` has no exercise: \
             call `.exercise(…)` on the `Chapter`"
        ),
        (None, Some(_)) => bail!(
            "`main` has an exercise, but there is no solution: write \
             solution.cu and exercise.cu in the chapter's folder of kernels/"
        ),
        _ => Ok(()),
    }
}

fn open(chapter: &Chapter, flags: Flags) -> Result<Lab> {
    let device = Device::open(&flags, chapter.build)?;
    let lab = Lab::new(device, flags, chapter.build.number);
    if chapter.creates_stream { lab.on_created_stream() } else { Ok(lab) }
}

fn complete(
    notes: Record,
    chapter: &Chapter,
    device: &Device,
) -> Result<Record> {
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    Ok(Record {
        format: FORMAT,
        chapter: chapter.build.number,
        fingerprint: chapter.build.fingerprint.into(),
        date: now[.."YYYY-MM-DD".len()].into(),
        time: now["YYYY-MM-DDT".len()..].trim_end_matches('Z').into(),
        device: device.description()?,
        host: device.host(),
        ..notes
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::built::BUILD;
    use crate::exercise::Exercise;
    use kernels::Build;

    #[test]
    fn an_exercise_must_be_in_both_the_kernels_and_main() {
        static NAMED: Build = Build { exercise: Some("e.cu"), ..BUILD };
        const EXERCISE: Exercise =
            Exercise { signature: "void e()", try_kernel: |_, _| Ok(()) };
        let fault = |chapter: Chapter| {
            check_exercise(&chapter).err().map(|error| error.to_string())
        };
        assert_eq!(fault(Chapter::new(&BUILD)), None);
        assert_eq!(fault(Chapter::new(&NAMED).exercise(EXERCISE)), None);
        assert!(
            fault(Chapter::new(&NAMED)).unwrap().contains("`.exercise(…)`")
        );
        let unnamed = fault(Chapter::new(&BUILD).exercise(EXERCISE));
        assert!(unnamed.unwrap().contains("solution.cu"));
    }
}
