//! The sparse product, and the plan that it keeps from call to call.

use cudarc::driver::{CudaSlice, CudaView};
use ops::spmv::{Csr, Plan};
use ops::{Error, Ops};

use crate::array::array;
use crate::status::Status;
use crate::streams::on_stream;

/// `measured_spmv_plan`.
pub struct SpmvPlan {
    /// It borrows from the arrays, so it comes first and is dropped first.
    plan: Plan<'static>,
    shape: [usize; 2],
    _arrays: (Borrowed<i32>, Borrowed<i32>, Borrowed<f32>),
}

/// The caller's memory as a slice that never moves and never frees it. A
/// [`Csr`] is made of views, which only a slice can give.
struct Borrowed<T>(*mut CudaSlice<T>);

impl<T> Borrowed<T> {
    /// # Safety
    /// The address must have `n` elements for as long as the view is read, and
    /// the view must be dropped first.
    unsafe fn new(
        ops: &Ops,
        address: u64,
        n: usize,
    ) -> (Self, CudaView<'static, T>) {
        // SAFETY: the caller's promise.
        unsafe {
            let slice = ops.stream().upgrade_device_ptr(address, n);
            let slice = Box::into_raw(Box::new(slice));
            (Self(slice), (*slice).as_view())
        }
    }
}

impl<T> Drop for Borrowed<T> {
    fn drop(&mut self) {
        // SAFETY: it is the box from `new`, whose view has gone.
        unsafe { Box::from_raw(self.0) }.leak();
    }
}

fn null_plan() -> Error {
    Error::Argument("`plan` is null".into())
}

/// The plan reads the three arrays at each product, and `offsets` and `columns`
/// must stay as it checked them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn measured_plan_spmv(
    device: usize,
    stream: usize,
    offsets: u64,
    columns: u64,
    values: u64,
    plan: *mut *mut SpmvPlan,
    rows: usize,
    cols: usize,
    nonzeros: usize,
) -> Status {
    // SAFETY: the caller's promise. The views are dropped before the arrays,
    // whether by a refusal or with the plan.
    unsafe {
        on_stream(device, stream, |ops| {
            if plan.is_null() {
                return Err(null_plan());
            }
            let (a, offsets) =
                Borrowed::new(ops, offsets, rows.saturating_add(1));
            let (b, columns) = Borrowed::new(ops, columns, nonzeros);
            let (c, values) = Borrowed::new(ops, values, nonzeros);
            let shape = [rows, cols];
            let made =
                ops.plan_spmv(Csr { offsets, columns, values, shape })?;
            let made = SpmvPlan { plan: made, shape, _arrays: (a, b, c) };
            plan.write(Box::into_raw(Box::new(made)));
            Ok(())
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn measured_spmv(
    device: usize,
    stream: usize,
    plan: Option<&SpmvPlan>,
    x: u64,
    y: u64,
    alpha: f32,
    beta: f32,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe {
        on_stream(device, stream, |ops| {
            let SpmvPlan { plan, shape: [rows, cols], .. } =
                plan.ok_or_else(null_plan)?;
            let (x, mut y) = (array(ops, x, &[*cols]), array(ops, y, &[*rows]));
            ops.spmv(plan, &x, &mut y, [alpha, beta])
        })
    }
}

/// It waits for the whole GPU, since a product may be queued in any stream.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn measured_free_spmv_plan(
    device: usize,
    stream: usize,
    plan: *mut SpmvPlan,
) -> Status {
    // SAFETY: the caller's promise, and the plan is a box from
    // `measured_plan_spmv` that is not used again.
    unsafe {
        on_stream(device, stream, |ops| {
            if !plan.is_null() {
                ops.stream().context().synchronize()?;
                drop(Box::from_raw(plan));
            }
            Ok(())
        })
    }
}
