//! Device buffers between guard zones, which show a stray access.

use anyhow::{Context, Result};
use cudarc::driver::{
    CudaSlice, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, result,
};
use rayon::prelude::*;
use std::ops::Range;

use super::element::Element;
use crate::device::Lab;

/// A multiple of 256, so that the data is aligned as an allocation would be.
const GUARD_BYTES: usize = 64 << 10;
/// A float read from an input's guard zone is NaN, which spoils the result.
const INPUT_GUARD: u8 = 0xFF;
/// Unlike an input's, so that copying one guard over another shows.
const OUTPUT_GUARD: u8 = 0xA5;
const STAGING_BYTES: usize = 32 << 20;

/// Device memory with a guard zone before it and after it.
pub struct Guarded<T> {
    whole: CudaSlice<T>,
    data: Range<usize>,
}

/// The same values on the host, for the reference, and on the device.
pub struct Input<T> {
    pub host: Vec<T>,
    device: Guarded<T>,
}

impl<T> Input<T> {
    pub fn view(&self) -> CudaView<'_, T> {
        self.device.view()
    }
}

impl<T> Guarded<T> {
    pub fn view(&self) -> CudaView<'_, T> {
        self.whole.slice(self.data.clone())
    }

    pub fn view_mut(&mut self) -> CudaViewMut<'_, T> {
        self.whole.slice_mut(self.data.clone())
    }
}

impl Lab {
    /// Room for `n` results.
    pub fn output<T: Element>(&self, n: usize) -> Result<Guarded<T>> {
        self.guarded(n, self.guard_bytes(), OUTPUT_GUARD)
    }

    /// An output as a GPU would get it, on any device.
    #[cfg(test)]
    pub(crate) fn output_with_guards<T: Element>(
        &self,
        n: usize,
    ) -> Guarded<T> {
        self.guarded(n, GUARD_BYTES, OUTPUT_GUARD).unwrap()
    }

    pub fn input<T: Element>(&self, host: Vec<T>) -> Result<Input<T>> {
        let mut device =
            self.guarded(host.len(), self.guard_bytes(), INPUT_GUARD)?;
        self.stream.memcpy_htod(&host, &mut device.view_mut())?;
        Ok(Input { host, device })
    }

    pub fn random_input<T: Element>(&self, n: usize) -> Result<Input<T>> {
        self.input(self.random(n))
    }

    /// The CPU device and the sanitizer check every access against its
    /// allocation, and guard zones would only hide strays from them.
    fn guard_bytes(&self) -> usize {
        let exact = self.flags.no_guards || self.device.gpu().is_none();
        if exact { 0 } else { GUARD_BYTES }
    }

    fn guarded<T: Element>(
        &self,
        n: usize,
        guard_bytes: usize,
        fill: u8,
    ) -> Result<Guarded<T>> {
        let guard = guard_bytes / size_of::<T>();
        // SAFETY: every byte is set just below, before anything reads it.
        let whole = unsafe { self.stream.alloc((n + 2 * guard).max(1)) };
        let mut whole = whole.with_context(|| {
            format!("cannot allocate {} bytes", n * size_of::<T>())
        })?;
        self.fill(&mut whole.as_view_mut(), fill)?;
        let mut guarded = Guarded { whole, data: guard..guard + n };
        if self.device.gpu().is_none() {
            self.poison(&mut guarded, fill)?;
        }
        Ok(guarded)
    }

    /// Fills an output with what no result is made from. The CPU device also
    /// follows whatever is worked out from it.
    pub(crate) fn poison<T>(
        &self,
        output: &mut Guarded<T>,
        byte: u8,
    ) -> Result<()> {
        let mut view = output.view_mut();
        self.fill(&mut view, byte)?;
        if self.device.gpu().is_none() {
            let bytes = view.len() * size_of::<T>();
            emulator_driver::forget(
                view.device_ptr_mut(&self.stream).0,
                bytes,
            )?;
        }
        Ok(())
    }

    fn fill<T>(&self, view: &mut CudaViewMut<T>, byte: u8) -> Result<()> {
        let bytes = view.len() * size_of::<T>();
        let stream = self.stream.cu_stream();
        let (address, _order) = view.device_ptr_mut(&self.stream);
        // SAFETY: the view owns `bytes` bytes from `address`.
        Ok(unsafe { result::memset_d8_async(address, byte, bytes, stream) }?)
    }

    /// Shows `visit` a device buffer piece by piece, each with the index of
    /// its first element. Gigabytes pass through one small pinned buffer.
    pub fn inspect<T: Element>(
        &self,
        view: &CudaView<T>,
        mut visit: impl FnMut(usize, &[T]),
    ) -> Result<()> {
        let piece = STAGING_BYTES / size_of::<T>();
        if view.len() <= piece / 8 || self.device.gpu().is_none() {
            visit(0, &self.stream.clone_dtoh(view)?);
            return Ok(());
        }
        // The copies below would not wait for a created stream.
        self.stream.synchronize()?;
        let context = &self.device.context;
        let mut staging = match self.staging.take() {
            Some(staging) => staging,
            None => {
                // SAFETY: only what a copy has just filled is ever read.
                unsafe { context.alloc_pinned_with_flags(STAGING_BYTES, 0) }?
            }
        };
        for start in (0..view.len()).step_by(piece) {
            let source = view.slice(start..view.len().min(start + piece));
            let (address, _order) = source.device_ptr(&self.stream);
            let memory = staging.as_mut_ptr()?.cast::<T>();
            // SAFETY: pinned memory is page-aligned and holds `piece` elements,
            // any bytes are a valid `Element`, and the copy ends before we read.
            let values = unsafe {
                let values =
                    std::slice::from_raw_parts_mut(memory, source.len());
                result::memcpy_dtoh_sync(values, address)?;
                values
            };
            visit(start, values);
        }
        self.staging.replace(Some(staging));
        Ok(())
    }

    /// As `clone_dtoh`, but quicker for a large buffer.
    pub fn download<T: Element>(&self, view: &CudaView<T>) -> Result<Vec<T>> {
        let mut values = Vec::with_capacity(view.len());
        self.inspect(view, |_, piece| values.par_extend(piece))?;
        Ok(values)
    }

    /// The index, counted from the data's start, of the first element of an
    /// output's guard zones that has been written to.
    pub(crate) fn first_stray<T: Element>(
        &self,
        output: &Guarded<T>,
    ) -> Result<Option<i64>> {
        let Guarded { whole, data } = output;
        for zone in [data.end..whole.len(), 0..data.start] {
            let values = self.stream.clone_dtoh(&whole.slice(zone.clone()))?;
            let touched = |value: &T| !value.is_filled_with(OUTPUT_GUARD);
            if let Some(at) = values.iter().position(touched) {
                return Ok(Some((zone.start + at) as i64 - data.start as i64));
            }
        }
        Ok(None)
    }
}
