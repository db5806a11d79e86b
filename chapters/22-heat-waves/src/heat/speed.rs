//! Times the heat kernels, and races the best against PyTorch's fastest mode.

use lab::prelude::*;
use lab::{PyTorch, dimensions};
use std::time::Duration;

use super::passes::{BEST_DEPTH, DEPTHS, deep, ladder, launch, plan};
use super::plate::{AWKWARD, Plate};
use super::trial::{ROUNDING, Trial};

const SIDE: usize = 16_384;
/// A multiple of every depth.
const STEPS: usize = 96;
/// Our three and the peer's, which needs more while it checks itself.
const COPIES: usize = 12;
/// Two additions and two FMAs.
const INSTRUCTIONS_PER_UPDATE: f64 = 4.0;
/// Without it, the card lowers its clock in mid-race.
const REST: Duration = Duration::from_millis(400);
const SCRIPT: &str = include_str!("../peer.py");

pub fn race(lab: &Lab) -> Result<()> {
    if lab.checking() {
        return check(lab);
    }
    let side = lab.fit_square(SIDE, COPIES * size_of::<f32>())?;
    lab.note("side", "Rows, and columns", side as u64, Unit::Count);
    let plate = Plate::new(side, side);
    let start = lab.random_input(plate.cells())?;
    let torch = lab.part("pytorch", || lab.pytorch(SCRIPT))?;
    let mode = one_step(lab, plate, &start, torch.as_ref())?;

    let mut trial = Trial::new(lab, plate, &start, STEPS)?;
    let mut peer = None;
    if let Some((torch, mode)) = torch.as_ref().zip(mode) {
        let case = Case::new("pytorch/many", format!("PyTorch, {mode}"));
        let case = case.work(STEPS * plate.cells(), "updates");
        let args = [side.into(), plate.rate.into(), STEPS.into()];
        let prepare = || torch.prepare_in(Some(mode), case, "heat", &args);
        peer = lab.part("pytorch/many", prepare)?;
    }
    let label = format!("{STEPS} steps, by steps in a pass");
    let about =
        format!("{STEPS} heat steps, {} floats", dimensions(side, side));
    let ceiling = lab.peak_fp32_rate()? / INSTRUCTIONS_PER_UPDATE;
    for depth in DEPTHS {
        let passes = vec![deep(lab, plate, depth)?; STEPS / depth];
        let mut ours =
            trial.verify(&format!("depth/{depth}"), &label, passes)?;
        let contest = Contest::new("heat-many", &about).resting(REST);
        let peer = peer.as_mut().filter(|_| depth == BEST_DEPTH);
        ours.race_or_time(contest.ceiling("FP32 units", ceiling), peer)?;
    }
    Ok(())
}

/// Checks each kernel against `f64`, worked out as each cell is compared. Gives
/// the mode in which PyTorch was fastest.
fn one_step(
    lab: &Lab,
    plate: Plate,
    start: &Input<f32>,
    torch: Option<&PyTorch>,
) -> Result<Option<&'static str>> {
    let mut out = lab.output(plate.cells())?;
    lab.verify_copy("copy", start, &mut out)?.time()?;
    // Like the copy, a step reads each cell once and writes it once.
    let case = |name: &str, label: &str| {
        Case::new(name, label).bytes(8 * plate.cells())
    };
    let (u, (cols, rows)) = (&start.host, plate.area());
    let expected = Expected::within(ROUNDING, |i| plate.stepped(u, i));
    let about = format!("One heat step, {} floats", dimensions(rows, cols));
    let ladder = ladder(lab, plate)?;
    let (mut mode, mut peer) = (None, None);
    if let Some(torch) = torch {
        let args = [rows.into(), plate.rate.into(), 1.into()];
        let jobs = PyTorch::COMPILED.map(|mode| (mode, args.to_vec()));
        torch.compile_ahead("heat", jobs, 12 * plate.cells())?;
        peer = lab.fastest(
            "pytorch/step",
            torch.in_each_mode("step", case, "heat", &args)?,
        )?;
        mode = peer.as_ref().and_then(PyTorch::mode_of);
    }
    for (i, pass) in ladder.iter().enumerate() {
        let own = case(pass.name, pass.name).launch(&pass.kernel, pass.plan.1);
        let mut ours = lab.verify(own, &mut out, &expected, |out| {
            launch(lab, pass, &start.view(), out)
        })?;
        let peer = peer.as_mut().filter(|_| i + 1 == ladder.len());
        ours.race_or_time(Contest::new("heat-step", &about), peer)?;
    }
    Ok(mode)
}

fn check(lab: &Lab) -> Result<()> {
    for plate in AWKWARD {
        let start = lab.random_input(plate.cells())?;
        one_step(lab, plate, &start, None)?;
        // Between them, these take a pass of every depth that a plan uses.
        for steps in [0, 11, 16] {
            let mut trial = Trial::new(lab, plate, &start, steps)?;
            let label = format!("{steps} steps");
            trial.verify("plan", &label, plan(lab, plate, steps)?)?;
        }
    }
    // Mostly zeros. A cell's pull on another many steps away is so slight that,
    // among larger values, a halo that is too thin would not show.
    let plate = Plate::new(40, 132);
    let dice = lab.random::<u8>(plate.cells());
    let sparse =
        lab.input(dice.iter().map(|&d| f32::from(d == 0)).collect())?;
    for depth in DEPTHS {
        let mut trial = Trial::new(lab, plate, &sparse, depth)?;
        let label = format!("pass_{depth}");
        trial.verify("sparse", &label, vec![deep(lab, plate, depth)?])?;
    }
    Ok(())
}

/// Deep passes against single steps, on plates of many sizes.
pub fn by_size(lab: &Lab) -> Result<()> {
    ensure!(!lab.checking(), Skip::because("`heat` checks these kernels"));
    for side in [128, 256, 512, 1024, 2048, 4096] {
        for (name, narrower) in [("single", 0), ("deep", 0), ("ragged", 1)] {
            let plate = Plate::new(side, side - narrower);
            let best = ladder(lab, plate)?.pop().context("no kernel")?;
            let passes = match name {
                "single" => vec![best; STEPS],
                _ => plan(lab, plate, STEPS)?,
            };
            let start = lab.random_input(plate.cells())?;
            let mut trial = Trial::new(lab, plate, &start, STEPS)?;
            trial.verify(&format!("{name}/{side}"), name, passes)?.time()?;
        }
    }
    Ok(())
}

/// What the hardware counts as each kernel makes one pass.
pub fn counters(lab: &Lab) -> Result<()> {
    const METRICS: [Metric; 3] = [
        ("read", "dram__bytes_read.sum", Unit::Bytes),
        ("written", "dram__bytes_write.sum", Unit::Bytes),
        ("instructions", "smsp__inst_executed.sum", Unit::Count),
    ];
    lab.note_launches(&METRICS, || {
        let side = lab.fit_square(SIDE, COPIES * size_of::<f32>())?;
        let side = if lab.checking() { 64 } else { side };
        let plate = Plate::new(side, side);
        let start = lab.random_input(plate.cells())?;
        let mut out = lab.output(plate.cells())?;
        let mut watch = |name: &str, pass| {
            lab.watch(&format!("heat_{name}"), || {
                launch(lab, &pass, &start.view(), &mut out.view_mut())
            })
        };
        for pass in ladder(lab, plate)? {
            watch(pass.name, pass)?;
        }
        DEPTHS.into_iter().try_for_each(|depth| {
            watch(&format!("pass_{depth}"), deep(lab, plate, depth)?)
        })
    })
}
