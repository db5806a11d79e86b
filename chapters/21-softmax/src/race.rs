//! The library's softmax against the fastest of PyTorch's three.

use lab::prelude::*;
use lab::{Family, Needs, PyTorch};

use crate::logits::{self, Logits, RELATIVE_ERROR, SPREAD};

pub static FAMILY: Family = Family {
    name: "softmax",
    job: "Softmax of floats",
    sides: &["number of rows", "row's length"],
    usual_last: None,
    needs: |shape| {
        let floats = shape[0] * shape[1];
        // Two matrices of ours, and an input for each mode with an output.
        Needs { bytes: 24.0 * floats, steps: floats }
    },
};

const SHAPES: [[usize; 2]; 9] = [
    [2_097_152, 128],
    [1_048_576, 256],
    [262_144, 1000],
    [4096, 4096],
    [65_536, 4096],
    [8192, 32_000],
    [1024, 50_257],
    [32, 128_256],
    [2048, 131_072],
];

pub fn run(lab: &Lab) -> Result<()> {
    let shapes = lab.shapes(&FAMILY, &[[3, 77]], &SHAPES)?;
    let torch = lab.part("pytorch", || lab.pytorch(include_str!("peer.py")))?;
    let largest = shapes.iter().map(|[r, c]| r * c).fold(0, usize::max);
    let args = |[rows, cols]: [usize; 2]| {
        vec![rows.into(), cols.into(), SPREAD.into(), RELATIVE_ERROR.into()]
    };
    if let Some(torch) = &torch {
        let each = |mode| shapes.iter().map(move |&it| (mode, args(it)));
        let jobs = PyTorch::COMPILED.into_iter().flat_map(each);
        torch.compile_ahead("rows_of", jobs, 12 * largest)?;
    }
    let input = logits::random(lab, largest)?;
    for shape in shapes {
        let logits = Logits::new(lab, &input, shape);
        let (id, mut out) = (FAMILY.ours(&shape), logits.output()?);
        let mut ours = logits.verify(&id, "ours", None, &mut out)?;
        let args = args(shape);
        let case = |id: &str, label: &str| logits.case(id, label);
        let modes = torch.as_ref().map(|torch| {
            torch.in_each_mode(&FAMILY.id(&shape), case, "rows_of", &args)
        });
        let modes = modes.transpose()?.unwrap_or_default();
        let mut peer = lab.fastest(&FAMILY.peer(&shape), modes)?;
        ours.race_or_time(FAMILY.contest(&shape), peer.as_mut())?;
    }
    Ok(())
}
