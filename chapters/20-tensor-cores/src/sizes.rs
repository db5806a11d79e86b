//! One tiling, the library and cuBLASLt, on squares of other sizes.

use lab::prelude::*;
use ops::Shape;
use ops::gemm::{Plan, TILINGS};

use crate::problem::{Data, Problem};
use crate::rungs::{best, ladder, require_tensor_cores};

const ROUND: [usize; 11] =
    [512, 1024, 1536, 2048, 2304, 2560, 2816, 3072, 3584, 4096, 5120];
/// Most rows of the first start part of the way along a cache line, and the
/// second must be padded.
const RAGGED: [usize; 2] = [3000, 4095];

/// A shape, one of the tilings, whether in pairs, and the tiles to split. The CPU
/// device has so few SMs that a block takes several of these tiles.
const PLANS: [(Shape, usize, bool, usize); 7] = [
    // A whole band, and one of a single row.
    ([2056, 264, 8], 0, false, 0),
    // An odd number of rows of tiles, and laps of the ring.
    ([260, 264, 72], 0, true, 0),
    ([130, 392, 136], 1, false, 1),
    ([130, 168, 136], 2, true, 1),
    // A tile leaves during the steps of the next.
    ([260, 8, 520], 3, false, 0),
    ([35, 79, 601], 4, false, 2),
    ([1, 1, 1], 4, false, 0),
];

pub fn run(lab: &Lab) -> Result<()> {
    require_tensor_cores(lab)?;
    if lab.checking() {
        return check_plans(lab);
    }
    let (ladder, lt) = (ladder(lab)?, lab.part("cublas", || lab.cublas_lt())?);
    let paired = ladder.iter().find(|rung| rung.name == "paired");
    let top = best(&ladder);
    for (series, sides) in [("round", &ROUND[..]), ("ragged", &RAGGED)] {
        for &side in sides {
            let problem = Problem::new(lab, [side; 3], Data::Random)?;
            let id = |it| format!("{it}/{series}/{side}");
            if side % 8 == 0 {
                problem.time(&id("ladder"), top.name, problem.by(top))?;
            }
            if let Some(paired) = paired.filter(|_| side == RAGGED[0]) {
                let id = format!("paired/{side}");
                problem.time(&id, paired.name, problem.by(paired))?;
            }
            problem.time(&id("library"), "library", problem.by_library()?)?;
            let Some(lt) = &lt else { continue };
            problem.time(&id("cublas"), "cuBLASLt", problem.by_peer(lt)?)?;
        }
    }
    Ok(())
}

fn check_plans(lab: &Lab) -> Result<()> {
    let ops = lab::ops!(lab)?;
    for (shape, tiling, is_paired, tiles) in PLANS {
        let problem = Problem::new(lab, shape, Data::Integers)?;
        let (a, b) = (problem.a.view(), problem.b.view());
        let plan = |shape| {
            Plan::new(shape, TILINGS[tiling], is_paired).splitting(tiles, 2)
        };
        let label = format!("the library, at {shape:?}");
        problem.time("library", &label, |c: &mut CudaViewMut<_>| {
            Ok(ops.gemm_by(plan, &a, &b, c, shape)?)
        })?;
    }
    Ok(())
}
