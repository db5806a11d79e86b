//! The product of matrices of floats, with no TF32: chapter 19.

mod padded;
mod plan;

use cudarc::driver::{DevicePtr, DevicePtrMut, DeviceRepr, PushKernelArg};

use crate::built::{
    ADD_PARTS, ADD_PARTS_EARLY, SGEMM, SGEMM_TURING, sgemm::THREADS,
};
use crate::device::{
    Attribute, Loader, Ops, Result, Use, grid, is_aligned, require,
};
use crate::schedule::{PartsAndSchedule, Shape, sides};

pub use plan::{Plan, TILINGS, Tiling};

/// `Sgemm`, in `sgemm.cuh`.
#[repr(C)]
struct Arguments {
    matrices: [u64; 3],
    schedule: PartsAndSchedule,
    shape: [i32; 3],
    alpha_and_beta: [f32; 2],
}

// SAFETY: it is plain data.
unsafe impl DeviceRepr for Arguments {}

impl<L: Loader> Ops<L> {
    /// C = alpha A B + beta C, where A is M×K and B is K×N. As in BLAS, C is not
    /// read if beta is 0, nor A and B if alpha is.
    pub fn sgemm(
        &self,
        a: &impl DevicePtr<f32>,
        b: &impl DevicePtr<f32>,
        c: &mut impl DevicePtrMut<f32>,
        shape: Shape,
        alpha_and_beta: [f32; 2],
    ) -> Result<()> {
        sides(shape)?;
        self.check("c", c, &shape[..2])?;
        self.check("a", a, &[shape[0], shape[2]])?;
        self.sgemm_by(Plan::choose(shape, self.card), a, b, c, alpha_and_beta)
    }

    /// The same, by a plan of the caller's, which has the shape.
    // ANCHOR: checks
    pub fn sgemm_by(
        &self,
        mut plan: Plan,
        a: &impl DevicePtr<f32>,
        b: &impl DevicePtr<f32>,
        c: &mut impl DevicePtrMut<f32>,
        alpha_and_beta @ [alpha, _]: [f32; 2],
    ) -> Result<()> {
        let [m, n, k] = plan.shape;
        self.check("a", a, &[m, k])?;
        self.check("b", b, &[k, n])?;
        self.check("c", c, &[m, n])?;
        if c.is_empty() {
            return Ok(());
        }
        if alpha == 0.0 {
            plan = Plan::new([m, n, 0], plan.tiling);
        }
        let (mut a, _reading_a) = a.device_ptr(&self.stream);
        let (mut b, _reading_b) = b.device_ptr(&self.stream);
        let (c, _writing) = c.device_ptr_mut(&self.stream);
        let (shape, schedule) = (sides(plan.shape)?, plan.schedule);
        let config = grid(schedule.jobs(), THREADS)?;
        // ANCHOR_END: checks

        // ANCHOR: launch
        let is_large = plan.tiling == TILINGS[0];
        let is_wide = is_aligned([b, c, 4 * n as u64]);
        let (variant, packs_b) = (usize::from(!is_wide), !is_wide);
        let packs = plan.packs[variant] && is_large && schedule.steps > 0;
        let (file, name) = if !self.can_run(&SGEMM) {
            require!(is_large, "this card has only the first of the tilings");
            (&SGEMM_TURING, "sgemm_64x128_sm_75")
        } else if packs && padded::fits(plan.shape, packs_b) {
            // SAFETY: both have been checked, and neither is empty.
            [a, b] = unsafe { self.pad_factors([a, b], plan.shape, packs_b) }?;
            (&SGEMM, ["sgemm_64x128_packed", "sgemm_64x128_padded"][variant])
        } else {
            (&SGEMM, plan.tiling.kernels[variant])
        };

        let parts = self.workspace(Use::Parts, schedule.bytes_of_parts())?;
        let (matrices, split) = ([a, b, c], schedule.split > 0);
        let adding = split.then(|| schedule.adding_grid()).transpose()?;
        let schedule = schedule.argument(parts)?;
        let arguments = Arguments { matrices, schedule, shape, alpha_and_beta };
        let kernel = self.kernel(file, name)?;
        let mut launch = self.stream.launch_builder(&kernel);
        // SAFETY: the matrices have the schedule's shape, and `parts` has a tile
        // for each part.
        unsafe {
            launch.arg(&arguments).launch(config)?;
            let Some(config) = adding else { return Ok(()) };
            if self.can_run(&ADD_PARTS_EARLY) {
                let add = self.kernel(&ADD_PARTS_EARLY, "add_parts_early")?;
                self.launch_with(
                    &add,
                    config,
                    Attribute::Dependent,
                    &arguments,
                )?;
            } else {
                let add = self.kernel(&ADD_PARTS, "add_parts_f32")?;
                self.stream
                    .launch_builder(&add)
                    .arg(&arguments)
                    .launch(config)?;
            }
        }
        Ok(())
    }
    // ANCHOR_END: launch
}
