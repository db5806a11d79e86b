//! The same product on different data, in short bursts and with no pause.

use cudarc::driver::{CudaStream, sys::CUevent_flags::CU_EVENT_DEFAULT};
use lab::{Run, prelude::*};
use nvml_wrapper::{Device, Nvml};
use std::time::Duration;

use crate::problem::{Data, LARGE, Problem, USUAL, Work};
use crate::rungs::{Kind, best, ladder, require_tensor_cores};
use crate::sensors;
use crate::stopwatch::{Lap, Stopwatch, median};

/// NVML's mean power covers the last second, by when the card has settled.
const SUSTAINED_SECONDS: f64 = 2.0;
const IN_A_ROW: usize = 12;
const BACK_TO_BACK: Method = Method::Custom("events, back to back", in_a_row);

#[derive(Clone, Copy)]
pub enum Pace<'a> {
    Bursts,
    /// In bursts, and then with no pause, while this card's sensors are read.
    Sustained(Option<&'a Device<'a>>),
}

pub fn run(lab: &Lab) -> Result<()> {
    require_tensor_cores(lab)?;
    if lab.checking() {
        return Ok(());
    }
    let by_rung = |name, rung, shape, data, pace: Pace| {
        let problem = Problem::new(lab, shape, data)?;
        measure(name, &problem, problem.by(rung), pace)
    };
    let ladder = ladder(lab)?;
    let top = best(&ladder);
    by_rung("plain", &ladder[0], USUAL, Data::Random, Pace::Bursts)?;
    by_rung("integers", top, LARGE, Data::Integers, Pace::Bursts)?;
    if let Kind::Persistent(plan) = top.plan {
        // A block's share of work more, for each SM that the square leaves idle.
        let ([m, n, k], sms) = (LARGE, lab.sms()?);
        let taller = [m * sms / plan(LARGE).blocks(sms), n, k];
        by_rung("taller/random", top, taller, Data::Random, Pace::Bursts)?;
    }

    let nvml = Nvml::init();
    let card = lab.part("nvml", || sensors::find(lab, &nvml))?;
    let sustained = Pace::Sustained(card.as_ref());
    by_rung("zeros", top, LARGE, Data::Zeros, sustained)?;
    let random = Problem::new(lab, LARGE, Data::Random)?;
    measure("random", &random, random.by(top), sustained)?;
    let lt = lab.part("cublas", || lab.cublas_lt())?;
    let Some(lt) = &lt else { return Ok(()) };
    measure("cublas", &random, random.by_peer(lt)?, sustained)
}

/// Lets the card's control of its power forget what ran before.
pub fn rest() {
    std::thread::sleep(Duration::from_millis(100));
}

/// Notes the time, cycles and clock.
pub fn measure(
    name: &str,
    problem @ Problem { lab, .. }: &Problem,
    work: impl Work,
    pace: Pace,
) -> Result<()> {
    let (watch, mut c) = (Stopwatch::new(lab)?, problem.output()?);
    let case = problem.case(name, name);
    let mut verified = problem.verify(case, &mut c, watch.around(work))?;
    rest();
    verified.time()?;
    let lap = watch.note_medians(name)?;
    let Pace::Sustained(card) = pace else { return Ok(()) };

    let id = format!("{name}/sustained");
    let label = format!("{name}, sustained");
    let samples = SUSTAINED_SECONDS / (IN_A_ROW as f64 * lap.seconds);
    let verified = verified.called(&id, &label);
    let mut run = || verified.trace_by(BACK_TO_BACK, samples.ceil() as usize);
    rest();
    match card {
        Some(card) => sensors::note_during(lab, card, name, run)?,
        None => run()?,
    }
    note_clock(lab, &id, &label, &watch.take_laps()?);
    Ok(())
}

/// The mean time of several runs, with no gate and no eviction between them.
fn in_a_row(stream: &CudaStream, run: Run) -> Result<Duration> {
    let start = stream.record_event(Some(CU_EVENT_DEFAULT))?;
    (0..IN_A_ROW).try_for_each(|_| run())?;
    let stop = stream.record_event(Some(CU_EVENT_DEFAULT))?;
    let all = Duration::from_secs_f32(start.elapsed_ms(&stop)? / 1e3);
    Ok(all / IN_A_ROW as u32)
}

/// The clock during each sample, and the running time up to the sample's end.
fn note_clock(lab: &Lab, id: &str, label: &str, laps: &[Lap]) {
    let (mut clocks, mut ends, mut now) = (Vec::new(), Vec::new(), 0.0);
    for sample in laps.chunks(IN_A_ROW) {
        now += sample.iter().map(|lap| lap.seconds).sum::<f64>();
        ends.push((now * 1e4).round() / 1e4);
        clocks.push(median(sample, |lap| lap.hertz).round());
    }
    let note = |name, what, unit, values| {
        let (id, label) = (format!("{id}/{name}"), format!("{label}: {what}"));
        lab.note_trace(&id, &label, unit, values);
    };
    note("clock", "clock", Unit::Hertz, clocks);
    note("end", "time so far", Unit::Seconds, ends);
}
