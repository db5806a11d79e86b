//! The library's 4-bit product against PyTorch's, and against products in bf16.

use lab::{CublasLt, Family, Needs, PyTorch, bf16, prelude::*};
use ops::Shape;
use ops::int4::{GROUP, packed_len};
use std::time::Duration;

use crate::int4::Problem;
use crate::packing::Layout;
use crate::reference::{Answer, distinct, relative_error, repeated, widened};
use crate::weights::{self, excerpts, in_int4, note_share};

pub static FAMILY: Family = Family {
    name: "int4",
    job: "Product with 4-bit weights",
    sides: &["M", "N", "K"],
    usual_last: None,
    needs: |shape| {
        let [m, n, k] = [shape[0], shape[1], shape[2]];
        let steps = m.max(16.0) * n.max(16.0) * k / 16.0;
        Needs { bytes: 8.0 * n * k + 6.0 * m * (n + k), steps }
    },
};

/// The feed-forward layers of models of 8 and 70 billion weights.
const SHAPES: [Shape; 6] = [
    [1, 14_336, 4096],
    [8, 14_336, 4096],
    [16, 14_336, 4096],
    [4, 4096, 14_336],
    [1, 28_672, 8192],
    [16, 28_672, 8192],
];
/// The first takes two launches. In the second, a warp takes several groups. The
/// third has more blocks than a wave of the CPU device's.
const AWKWARD: [Shape; 4] =
    [[19, 37, 3 * GROUP], [9, 5, 35 * GROUP], [17, 709, GROUP], [1, 1, GROUP]];
/// The layouts that PyTorch offers.
const INNER_K_TILES: [usize; 3] = [2, 4, 8];

pub fn run(lab: &Lab) -> Result<()> {
    lab.given_shapes().iter().try_for_each(|shape| admit(lab, shape))?;
    let shapes = lab.shapes(&FAMILY, &AWKWARD, &SHAPES)?;
    let torch = lab.part("pytorch", || lab.pytorch(include_str!("peer.py")))?;
    let lt = lab.part("bf16", || {
        if lab::ops!(lab)?.card().arch < 80 {
            bail!(Skip::because("its tensor cores lack bf16"));
        }
        lab.cublas_lt()
    })?;
    for shape in shapes {
        race(&Problem::new(lab, shape)?, torch.as_ref(), lt.as_ref())?;
    }
    match &torch {
        Some(torch) if lab.given_shapes().is_empty() => {
            lab.part("pytorch/error", || compare_errors(lab, torch)).map(drop)
        }
        _ => Ok(()),
    }
}

/// A K that is not whole groups skips this race, since FP8's can still take it.
/// But `--only` has left no other race, so then it is an error.
fn admit(lab: &Lab, shape: &[usize]) -> Result<()> {
    let [m, n, k] = shape.try_into()?;
    let why = match packed_len([n, k]) {
        Err(why) if !k.is_multiple_of(GROUP) => why,
        other => return Ok(other.map(drop)?),
    };
    let padded = FAMILY.id(&[m, n, k.next_multiple_of(GROUP)]);
    let why = format!("{why}, as in --shape {padded}");
    ensure!(!lab.is_only_experiment(), why);
    bail!(Skip::because(why))
}

fn race(
    problem @ Problem { lab, shape, .. }: &Problem,
    torch: Option<&PyTorch>,
    lt: Option<&CublasLt>,
) -> Result<()> {
    let (id, [_, n, k]) = (FAMILY.id(shape), *shape);
    let packed = problem.packed(Layout::Tiled)?;
    let (mut out, mut spare) = (problem.output()?, problem.output()?);
    let case = problem.case(&FAMILY.ours(shape), "ours")?;
    let mut ours =
        problem.verify(case, &mut out, problem.by_library(&packed)?)?;

    let unrounded;
    let mut peers = Vec::new();
    if let Some(lt) = lt {
        unrounded = repeated(lab, &problem.weights, n * k)?;
        let name = format!("bf16/{id}");
        let peer = in_bf16(problem, &name, lt, &unrounded, &mut spare);
        peers.extend(lab.part(&name, || peer)?);
    }
    for tiles in INNER_K_TILES {
        let Some(torch) = torch else { break };
        let name = format!("pytorch/inner-{tiles}/{id}");
        let case = problem.case(&name, "PyTorch's int4")?;
        let args = [shape[0], n, k, tiles].map(Into::into);
        peers.extend(lab.part(&name, || torch.prepare(case, "int4", &args))?);
    }
    if let Some(torch) = torch {
        let (name, args) =
            (format!("pytorch/bf16/{id}"), shape.map(Into::into));
        let case = problem.case(&name, "PyTorch in bf16")?;
        peers.extend(lab.part(&name, || torch.prepare(case, "bf16", &args))?);
    }
    let mut peer = lab.fastest(&FAMILY.peer(shape), peers)?;
    ours.race_or_time(FAMILY.contest(shape), peer.as_mut())
}

/// The same layer with its weights left in bf16.
fn in_bf16<'a>(
    problem @ Problem { lab, shape, x, .. }: &'a Problem,
    name: &str,
    lt: &'a CublasLt,
    weights: &'a Input<bf16>,
    out: &'a mut Guarded<bf16>,
) -> Result<Verified<'a>> {
    let rows = widened(&x.host[..distinct(*shape)[0]]);
    let right = Answer::new(&rows, &widened(&problem.weights), *shape);
    let (inputs, rest) = ([x.view(), weights.view()], Duration::ZERO);
    let work = lt.product(inputs, &mut out.view_mut(), *shape, true, rest)?;
    let case = problem.case(name, "cuBLASLt in bf16")?;
    lab.verify(case, out, &right.within(problem.tolerance()), work)
}

/// Each side rounds the real weights in its own way, and multiplies by one x.
fn compare_errors(lab: &Lab, torch: &PyTorch) -> Result<()> {
    let (ops, shape @ [m, n, k]) = (lab::ops!(lab)?, weights::SHAPE);
    let (x, mut out) = (lab.random_input(m * k)?, lab.output(m * n)?);
    for (name, weights) in excerpts()? {
        let inputs = [widened(&x.host), widened(&weights)];
        let right = Answer::new(&inputs[0], &inputs[1], shape);
        let packed = in_int4(lab, &lab.input(weights)?, [n, k])?;
        ops.gemm_int4(&x.view(), &packed.view(), &mut out.view_mut(), shape)?;
        let ours = right.read(lab, &out)?;

        let [rows, weights] = inputs.map(Into::into);
        let answer = torch.call("product", &[rows, weights, k.into()])?;
        let theirs = answer["out"].as_array().into_iter().flatten();
        let theirs = Vec::from_iter(theirs.filter_map(|it| it.as_f64()));
        ensure!(theirs.len() == m * n, "PyTorch gave {answer}");
        for (side, got) in [("our error", ours), ("peer error", theirs)] {
            note_share(lab, side, name, relative_error(&got, &right.values));
        }
    }
    Ok(())
}
