//! Aligned copies of A and B, which are worth making for a large product.

use cudarc::driver::PushKernelArg;

use crate::built::pack::{BAND, TILE};
use crate::built::{PACK, sgemm::ROW_MULTIPLE};
use crate::device::{Loader, Ops, Result, Use, grid};
use crate::schedule::Shape;

/// The most floats of one matrix that the library will copy.
const MAX_COPIED: usize = 1 << 28;
/// The most blocks in a grid's y.
const MAX_ROWS_OF_BLOCKS: usize = 65_535;

pub(super) fn fits([m, n, k]: Shape, packs_b: bool) -> bool {
    let widest = if packs_b { m.max(n) } else { m };
    widest.next_multiple_of(ROW_MULTIPLE) * k <= MAX_COPIED
        && k <= MAX_ROWS_OF_BLOCKS * TILE
}

impl<L: Loader> Ops<L> {
    /// Gives A transposed, as `PaddedLoader` takes it, and B, padded if `packs_b`.
    ///
    /// # Safety
    /// The matrices must have this shape, which `fits` and has no side of 0.
    pub(super) unsafe fn pad_factors(
        &self,
        [a, b]: [u64; 2],
        [m, n, k]: Shape,
        packs_b: bool,
    ) -> Result<[u64; 2]> {
        let bytes = |width: usize| 4 * k * width.next_multiple_of(ROW_MULTIPLE);
        let all = bytes(m) + if packs_b { bytes(n) } else { 0 };
        let copy_of_a = self.workspace(Use::Copies, all)?;
        let copy_of_b = packs_b.then(|| copy_of_a + bytes(m) as u64);
        for (name, from, to, width) in
            [("pack_a", a, Some(copy_of_a), m), ("pack_b", b, copy_of_b, n)]
        {
            let Some(to) = to else { continue };
            let pitch = width.next_multiple_of(ROW_MULTIPLE);
            let mut config = grid(pitch.div_ceil(TILE), TILE)?;
            config.grid_dim.1 = k.div_ceil(TILE) as u32;
            config.block_dim.1 = BAND as u32;
            let [width, k, pitch] = [width, k, pitch].map(|it| it as i32);
            let kernel = self.kernel(&PACK, name)?;
            let mut launch = self.stream.launch_builder(&kernel);
            launch.arg(&from).arg(&to).arg(&width).arg(&k).arg(&pitch).arg(&k);
            // SAFETY: the caller's promise, and `to` has `k` rows of `pitch`.
            unsafe { launch.launch(config) }?;
        }
        Ok([copy_of_a, copy_of_b.unwrap_or(b)])
    }
}
