//! Each of the library's tilings at each length, from which its rule is set.

use lab::prelude::*;
use ops::sort::{Order::Ascending, Tiling};

use crate::ladder::library;
use crate::problem::{BYTES_HELD, In, Out, Problem};

const POWERS: [u32; 10] = [13, 16, 18, 19, 20, 21, 22, 23, 24, 26];

pub fn run(lab: &Lab) -> Result<()> {
    let (ops, longest) = (lab::ops!(lab)?, lab.fit(1 << 26, BYTES_HELD)?);
    let mut lengths = Vec::from(POWERS.map(|power| 1 << power));
    lengths.retain(|&n| n <= longest);
    // Even the largest tiling looks back past a tile.
    for n in lab.pick(&[2 * Tiling::Large.items(false) + 1_021], &lengths) {
        let problem = Problem::random(lab, n)?;
        let mut out = [lab.output(n)?, lab.output(n)?];
        let case = |items, tiling: Tiling| {
            let size = format!("{tiling:?}").to_lowercase();
            problem.case(
                &format!("{items}/{size}/{n}"),
                &format!("{items}, {size}"),
            )
        };
        for tiling in ops.sort_tilings(false) {
            let (case, sort) =
                (case("keys", tiling), library(lab, Some(tiling))?);
            problem.verify(lab, case, sort, &mut out[0])?.time()?;
        }
        for tiling in ops.sort_tilings(true) {
            let sort = |pairs: (&In, &In), out: (&mut Out, &mut Out)| {
                Ok(ops.sort_pairs_by(pairs, out, Ascending, tiling)?)
            };
            let case = case("pairs", tiling);
            problem.verify_pairs(lab, case, sort, &mut out)?.time()?;
        }
    }
    Ok(())
}
