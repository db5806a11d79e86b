//! The library's product: what each part of its plan is worth.

use lab::prelude::*;
use ops::sgemm::{Plan, TILINGS};
use ops::{Loader, Ops};

use crate::ladder::timed_side;
use crate::problem::Problem;
use crate::rungs::{ladder, verify as verify_rung};

const SIDES: [usize; 13] =
    [128, 256, 512, 768, 1000, 1536, 2048, 2176, 2560, 3001, 3584, 4096, 4097];

/// Checks C = A B by `plan`, or else by the plan that the library chooses.
pub fn verify<'a>(
    lab: &'a Lab,
    ops: &'a Ops<impl Loader>,
    (id, label): (&str, &str),
    plan: Option<Plan>,
    problem: &'a Problem,
    c: &'a mut Guarded<f32>,
) -> Result<Verified<'a>> {
    let (factors, (m, n, k)) = (&problem.factors, problem.factors.shape);
    problem.verify(lab, factors.case(id, label), c, move |c| {
        let (a, b) = (&factors.a.view(), &factors.b.view());
        Ok(match plan {
            Some(plan) => ops.sgemm_by(plan, a, b, c, [1.0, 0.0]),
            None => ops.sgemm(a, b, c, [m, n, k], [1.0, 0.0]),
        }?)
    })
}

pub fn by_size(lab: &Lab) -> Result<()> {
    let (ops, ladder) = (lab::ops!(lab)?, ladder(lab)?);
    if lab.checking() {
        return check(lab, &ops);
    }
    let top = ladder.last().context("no kernel runs here")?;
    let largest = timed_side(lab)? + 1;
    for side in SIDES.into_iter().filter(|&side| side <= largest) {
        let problem = Problem::of_floats(lab, (side, side, side))?;
        let (mut c, id) =
            (problem.output(lab)?, |name| format!("{name}/{side}"));
        verify_rung(lab, (&id("ladder"), "ladder"), top, &problem, &mut c)?
            .time()?;
        let whole = Plan::new([side; 3], TILINGS[0]);
        for (name, plan) in [("whole", Some(whole)), ("library", None)] {
            verify(lab, &ops, (&id(name), name), plan, &problem, &mut c)?
                .time()?;
        }
    }
    Ok(())
}

/// Each tiling, with rows that are aligned and that are not, and with one tile
/// split. K is two steps and a bit, or enough to go round the longest ring.
fn check(lab: &Lab, ops: &Ops<impl Loader>) -> Result<()> {
    let tilings = if ops.card().arch < 80 { &TILINGS[..1] } else { &TILINGS };
    for (m, n, k) in [(68, 36, 36), (33, 67, 83)] {
        let problem = Problem::of_whole_numbers(lab, (m, n, k))?;
        let plans =
            tilings.iter().map(|&it| Plan::new([m, n, k], it).splitting(1, 2));
        let mut plans = Vec::from_iter(plans);
        plans.push(plans[0]);
        plans[0].packs = [true; 2];
        for plan in plans {
            let label = format!("{plan:?}");
            verify(
                lab,
                ops,
                ("library", &label),
                Some(plan),
                &problem,
                &mut problem.output(lab)?,
            )?;
        }
    }
    Ok(())
}
