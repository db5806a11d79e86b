//! Times each product, and has the hardware count what it does.

use lab::Unit::Count;
use lab::prelude::*;
use ops::Shape;

use crate::power::{Pace, measure};
use crate::problem::{Data, LARGE, Problem, USUAL};
use crate::rungs::{Kind, config, ladder, require_tensor_cores};

/// A Hopper block does a whole tile's work at each step, however little of it
/// is wanted, so each shape has many tiles or many steps but not both.
const AWKWARD: [Shape; 4] = [
    [35, 80, 24],
    [130, 264, 64], // A whole tile, and one past each edge.
    [33, 32, 264],  // More than a lap of the ring.
    [1, 8, 8],
];

const METRICS: [Metric; 7] = [
    ("cycles", "sm__cycles_elapsed.max", Count),
    ("instructions", "smsp__inst_executed.sum", Count),
    ("passes", "l1tex__data_pipe_lsu_wavefronts.sum", Count),
    ("shared-passes", "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum", Count),
    ("sectors-from-l2", "lts__t_sectors_srcunit_tex_op_read.sum", Count),
    ("sectors-to-l2", "lts__t_sectors_srcunit_tex_op_write.sum", Count),
    ("bytes-read", "dram__bytes_read.sum", Count),
];

pub fn run(lab: &Lab) -> Result<()> {
    let ladder = ladder(lab)?;
    let climb = |rungs: &[Rung<Kind>], shape, data| {
        let problem = Problem::new(lab, shape, data)?;
        let mut c = problem.output()?;
        rungs.iter().try_for_each(|rung| {
            let mut case = problem.case(rung.name, rung.name);
            if let Kind::Pointers(block) | Kind::Mapped(block) = rung.plan {
                case = case.launch(&rung.kernel, config(block, shape));
            }
            problem.verify(case, &mut c, problem.by(rung))?.time()
        })
    };
    if !lab.checking() {
        return climb(&ladder, USUAL, Data::Random);
    }
    for shape in AWKWARD {
        climb(&ladder, shape, Data::Integers)?;
    }
    climb(&ladder, AWKWARD[0], Data::Random)?;
    lab.part("large", || {
        lab.require_gpu("these products would take minutes")?;
        // With this many tiles, `plain` would take minutes under racecheck.
        climb(&ladder[1..], [1000; 3], Data::Random)
    })?;
    Ok(())
}

/// These are long enough for a stopwatch to tell the cycles from the clock.
pub fn run_large(lab: &Lab) -> Result<()> {
    require_tensor_cores(lab)?;
    if lab.checking() {
        return Ok(());
    }
    let problem = Problem::new(lab, LARGE, Data::Random)?;
    for rung in &ladder(lab)? {
        let Kind::Persistent(_) = rung.plan else { continue };
        measure(rung.name, &problem, problem.by(rung), Pace::Bursts)?;
    }
    Ok(())
}

/// Each product but the reference, and the persistent ones again when large.
pub fn counters(lab: &Lab) -> Result<()> {
    require_tensor_cores(lab)?;
    let mut rungs = ladder(lab)?.split_off(1);
    lab.note_launches(&METRICS, || {
        for (size, shape) in [("", USUAL), ("large/", LARGE)] {
            let problem = Problem::new(lab, shape, Data::Random)?;
            let mut c = problem.output()?;
            for rung in &rungs {
                let name = format!("{size}{}", rung.name);
                let case = problem.case(&name, rung.name);
                let work = problem.by(rung);
                lab.watch(&name, || problem.verify(case, &mut c, work))?;
            }
            rungs.retain(|rung| matches!(rung.plan, Kind::Persistent(_)));
        }
        Ok(())
    })
}
