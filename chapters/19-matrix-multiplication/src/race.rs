//! The library's product against the best that cuBLASLt suggests.

use lab::prelude::*;
use lab::{Family, Needs};
use ops::sgemm::Plan;
use rayon::prelude::*;
use std::iter::zip;
use std::time::Duration;

use crate::library;
use crate::problem::Problem;

pub static FAMILY: Family = Family {
    name: "sgemm",
    job: "FP32 matrix product",
    sides: &["M", "N", "K"],
    usual_last: None,
    needs: |shape| {
        let [m, n, k] = [shape[0], shape[1], shape[2]];
        let steps = m.max(16.0) * n.max(64.0) * k.max(16.0) / 16.0;
        Needs { bytes: 4.0 * (2.0 * m * k + 3.0 * n * k + 2.0 * m * n), steps }
    },
};

const SHAPES: [[usize; 3]; 8] = [
    [256; 3],
    [1000; 3],
    [1536; 3],
    [2048; 3],
    [4096; 3],
    [128, 4096, 4096],
    [16_384, 768, 768],
    [256, 256, 65_536],
];

pub fn run(lab: &Lab) -> Result<()> {
    let (ops, shapes) =
        (lab::ops!(lab)?, lab.shapes(&FAMILY, &[[35, 79, 19]], &SHAPES)?);
    let (lt, peak) =
        (lab.part("peer", || lab.cublas_lt())?, 2.0 * lab.peak_fp32_rate()?);
    for shape @ [m, n, k] in shapes {
        let plan = Plan::choose(shape, ops.card()).schedule().to_string();
        lab.note_text(
            &format!("plan/{}", FAMILY.id(&shape)),
            &FAMILY.id(&shape),
            plan,
        );
        let problem = Problem::of_floats(lab, (m, n, k))?;
        let (mut c, factors) = (problem.output(lab)?, &problem.factors);
        let names = (&*FAMILY.ours(&shape), "ours");
        let mut ours =
            library::verify(lab, &ops, names, None, &problem, &mut c)?;
        // cuBLASLt may have B either way up, and the transpose is not timed.
        let flipped = |i| factors.b.host[i % k * n + i / k];
        let transposed =
            lab.input((0..k * n).into_par_iter().map(flipped).collect())?;
        let mut spares = [problem.output(lab)?, problem.output(lab)?];
        let mut peer = None;
        if let Some(lt) = &lt {
            let layouts = [("plain", &factors.b), ("transposed", &transposed)];
            let mut peers = Vec::new();
            for ((layout, b), spare) in zip(layouts, &mut spares) {
                let work = lt.product(
                    [factors.a.view(), b.view()],
                    &mut spare.view_mut(),
                    shape,
                    layout == "transposed",
                    Duration::ZERO,
                )?;
                let id = format!("{layout}/{}", FAMILY.id(&shape));
                let case = factors.case(&id, &format!("cuBLASLt, B {layout}"));
                peers.push(problem.verify(lab, case, spare, work)?);
            }
            peer = lab.fastest(&FAMILY.peer(&shape), peers)?;
        }
        let contest = FAMILY.contest(&shape).ceiling("FP32 units", peak);
        ours.race_or_time(contest, peer.as_mut())?;
    }
    Ok(())
}
