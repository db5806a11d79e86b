//! The heat kernels, how each is launched, and how launches make up a run.

use lab::prelude::*;

use super::plate::Plate;
use crate::built::heat_narrow::{BLOCK_COLS, BLOCK_ROWS, MARCH};
use crate::built::{self, heat_pass::STRIP, heat_wide::ROWS};

/// Threads across and down.
const NARROW: (usize, usize) = (BLOCK_COLS, BLOCK_ROWS);
const WIDE: (usize, usize) = (128, 4);

/// Steps in a pass. Ragged plates have kernels only up to `BEST_DEPTH`.
pub const DEPTHS: [usize; 6] = [1, 2, 4, 8, 12, 16];
pub const BEST_DEPTH: usize = 12;
/// Taller strips waste less on their halo, but leave the GPU fewer warps.
const MIN_ROWS: usize = 20;
const MAX_ROWS_PER_STEP: usize = 32;

/// One launch: a read of the whole plate, some steps, and a write.
pub type Pass = Rung<(Plate, LaunchConfig)>;

/// The kernels of one step that suit this plate and device, slowest first.
pub fn ladder(lab: &Lab, plate: Plate) -> Result<Vec<Pass>> {
    let tiled = |tile, block| (plate, grid_2d(plate.area(), tile, block));
    let narrow = |rows| tiled((NARROW.0, NARROW.1 * rows), NARROW);
    let mut rungs = vec![
        ("plain", &built::HEAT_NARROW, narrow(1)),
        ("tiled", &built::HEAT_NARROW, narrow(1)),
        ("marching", &built::HEAT_NARROW, narrow(MARCH)),
    ];
    if plate.cols.is_multiple_of(4) {
        let wide = tiled((WIDE.0 * 4, WIDE.1 * ROWS), WIDE);
        rungs.push(("wide", &built::HEAT_WIDE, wide));
    }
    lab.ladder("heat_", rungs)
}

// ANCHOR: plan
/// `depth` steps at once. A block is one warp, which takes one strip.
pub fn deep(lab: &Lab, plate: Plate, depth: usize) -> Result<Pass> {
    let file = match plate.cols % 4 {
        0 => &built::HEAT_PASS,
        _ => &built::HEAT_PASS_RAGGED,
    };
    let kernel = lab.kernel(file, &format!("heat_pass_{depth}"))?;
    let owned = STRIP - 2 * depth.next_multiple_of(4);
    let mut config = grid_2d(plate.area(), (owned, MIN_ROWS), (WARP, 1));
    // Short strips put seams into even the small plates of a check. Otherwise
    // they are as tall as will fill a whole number of waves.
    if !lab.checking() {
        let (across, down, _) = &mut config.grid_dim;
        let in_wave = (lab.wave(&kernel, WARP as u32)? as u32 / *across).max(1);
        let max_rows = (MAX_ROWS_PER_STEP * depth) as u32;
        let waves = plate.rows.div_ceil(in_wave * max_rows);
        *down = (in_wave * waves).clamp(1, *down);
    }
    Ok(Rung { name: "deep", kernel, plan: (plate, config) })
}

/// Any number of steps, in the deepest passes that pay.
pub fn plan(lab: &Lab, plate: Plate, mut steps: usize) -> Result<Vec<Pass>> {
    let mut passes = Vec::new();
    for depth in DEPTHS.into_iter().rev().filter(|&d| d <= BEST_DEPTH) {
        passes.extend(vec![deep(lab, plate, depth)?; steps / depth]);
        steps %= depth;
    }
    Ok(passes)
}
// ANCHOR_END: plan

// ANCHOR: launch
pub fn launch(
    lab: &Lab,
    Rung { kernel, plan: (plate, config), .. }: &Pass,
    from: &CudaView<f32>,
    to: &mut CudaViewMut<f32>,
) -> Result<()> {
    assert!([from.len(), to.len()] == [plate.cells(); 2]);
    let mut launch = lab.stream.launch_builder(kernel);
    // SAFETY: the arguments match the signature, both buffers are the size of
    // the plate, and the kernel was chosen for the plate's shape.
    unsafe { launch.arg(from).arg(to).arg(plate).launch(*config) }?;
    Ok(())
}
// ANCHOR_END: launch

/// The passes go to and fro between two buffers, so as to end in `out`.
pub fn in_turn(
    lab: &Lab,
    passes: &[Pass],
    start: &Input<f32>,
    out: &mut CudaViewMut<f32>,
    spare: &mut Guarded<f32>,
) -> Result<()> {
    let Some((first, rest)) = passes.split_first() else {
        return Ok(lab.stream.memcpy_dtod(&start.view(), out)?);
    };
    let (mut newer, mut older) = (out.slice_mut(..), spare.view_mut());
    if rest.len() % 2 == 1 {
        std::mem::swap(&mut newer, &mut older);
    }
    launch(lab, first, &start.view(), &mut newer)?;
    for pass in rest {
        std::mem::swap(&mut newer, &mut older);
        launch(lab, pass, &older.as_view(), &mut newer)?;
    }
    Ok(())
}

/// Runs the passes, and brings back the result.
pub fn solve(lab: &Lab, passes: &[Pass], u: &Input<f32>) -> Result<Vec<f32>> {
    let cells = u.host.len();
    let (mut out, mut spare) = (lab.output(cells)?, lab.output(cells)?);
    in_turn(lab, passes, u, &mut out.view_mut(), &mut spare)?;
    lab.download(&out.view())
}
