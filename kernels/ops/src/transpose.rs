//! A matrix, turned over: chapter 14.

use cudarc::driver::{DevicePtr, DevicePtrMut, PushKernelArg};

use crate::built::{TRANSPOSE, TRANSPOSE_HINTED, TRANSPOSE_WIDE};
use crate::built::{transpose as narrow, transpose_wide as wide};
use crate::device::{Loader, Ops, Result, grid, int, is_aligned};

impl<L: Loader> Ops<L> {
    /// `x` has this shape, and `out` the reverse.
    pub fn transpose(
        &self,
        x: &impl DevicePtr<f32>,
        out: &mut impl DevicePtrMut<f32>,
        [rows, cols]: [usize; 2],
    ) -> Result<()> {
        self.check("x", x, &[rows, cols])?;
        self.check("out", out, &[cols, rows])?;
        if x.is_empty() {
            return Ok(());
        }
        let (x, _reading) = x.device_ptr(&self.stream);
        let (out, _writing) = out.device_ptr_mut(&self.stream);
        // SAFETY: both have just been checked.
        unsafe { self.transpose_at(x, out, [rows, cols]) }
    }

    /// # Safety
    /// Both addresses must hold a matrix of this shape, which is not empty.
    // ANCHOR: transpose
    unsafe fn transpose_at(
        &self,
        x: u64,
        out: u64,
        [rows, cols]: [usize; 2],
    ) -> Result<()> {
        let tiles = |side| rows.div_ceil(side) * cols.div_ceil(side);
        let bytes = 4 * rows * cols;
        let (rows, cols) = (int("rows", rows)?, int("columns", cols)?);
        let (kernel, mut config, tail);
        if is_aligned([x, out, 4 * rows as u64, 4 * cols as u64]) {
            config = grid(tiles(wide::TILE), wide::THREADS)?;
            tail = self.unhinted_tail(bytes, tiles(wide::TILE));
            kernel = match tail {
                None => self.kernel(&TRANSPOSE_WIDE, "transpose_downwards"),
                Some(_) => self.kernel(&TRANSPOSE_HINTED, "transpose_hinted"),
            }?;
        } else {
            config = grid(tiles(narrow::TILE), narrow::TILE)?;
            config.block_dim.1 = narrow::BAND as u32;
            (kernel, tail) =
                (self.kernel(&TRANSPOSE, "transpose_padded")?, None);
        }
        let mut launch = self.stream.launch_builder(&kernel);
        launch.arg(&x).arg(&out).arg(&rows).arg(&cols);
        if let Some(tail) = &tail {
            launch.arg(tail);
        }
        // SAFETY: the caller's promise, and there is a block for each tile.
        unsafe { launch.launch(config) }?;
        Ok(())
    }
    // ANCHOR_END: transpose
}
