//! The library's product against the best that cuBLASLt suggests.

use lab::prelude::*;
use lab::{Family, Needs};

use crate::problem::{Data, Problem};
use crate::rungs::require_tensor_cores;
use crate::{ceiling, power};

pub static FAMILY: Family = Family {
    name: "bf16",
    job: "bf16 matrix product",
    sides: &["M", "N", "K"],
    usual_last: None,
    needs: |shape| {
        let [m, n, k] = [shape[0], shape[1], shape[2]];
        let steps = m.max(64.0) * n.max(64.0) * k.max(64.0) / 64.0;
        Needs { bytes: 4.0 * (m * k + n * k) + 6.0 * m * n, steps }
    },
};

/// Squares, then a language model's layers, then a thin and a deep product.
const SHAPES: [[usize; 3]; 14] = [
    [512; 3],
    [1024; 3],
    [1536; 3],
    [3000; 3],
    [4096; 3],
    [8192; 3],
    [16, 4096, 4096],
    [128, 14_336, 4096],
    [512, 6144, 4096],
    [2048, 4096, 14_336],
    [8192, 14_336, 4096],
    [4096, 128_256, 2048],
    [16_384, 768, 768],
    [256, 256, 65_536],
];

pub fn run(lab: &Lab) -> Result<()> {
    let shapes = lab.shapes(&FAMILY, &[[35, 79, 19]], &SHAPES)?;
    if !lab.checking() {
        require_tensor_cores(lab)?;
    }
    let lt = lab.part("peer", || {
        require_tensor_cores(lab).and_then(|()| lab.cublas_lt())
    })?;
    // A measured rate of mma.sync would be no ceiling for cuBLASLt.
    let rated = ceiling::rated_flops_in_a_cycle(lab)?;
    let peak = rated.map(|each| lab.peak_rate(each)).transpose()?;
    for shape in shapes {
        let problem = Problem::new(lab, shape, Data::Random)?;
        let (mut c, mut spare) = (problem.output()?, problem.output()?);
        let case = problem.case(&FAMILY.ours(&shape), "ours");
        let mut ours = problem.verify(case, &mut c, problem.by_library()?)?;
        let (id, mut peer) = (FAMILY.peer(&shape), None);
        if let Some(lt) = &lt
            && let Some(work) = lab.part(&id, || problem.by_peer(lt))?
        {
            let case = problem.case(&id, "cuBLASLt");
            peer = Some(problem.verify(case, &mut spare, work)?);
            power::rest();
        }
        let contest = FAMILY.contest(&shape).ceiling("Tensor cores", peak);
        ours.race_or_time(contest.resting(problem.rest()), peer.as_mut())?;
    }
    Ok(())
}
