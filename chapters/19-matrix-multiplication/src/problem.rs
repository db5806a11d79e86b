//! A product, and its right answer.

use lab::prelude::*;

use crate::built::{SIMPLE, simple::TILE};
use crate::factors::{Factors, Shape, Square};

/// A thread for each element of C.
pub const ONE_EACH: Square = Square { tile: TILE, threads: TILE };
/// Up to this many FMAs, the host works out the whole answer.
const MAX_ON_HOST: usize = 1 << 24;
/// The reference kernel does no more in a launch, because of a display's watchdog.
const MAX_IN_A_LAUNCH: usize = 1 << 34;
const THREADS: usize = 256;
const SAMPLES: usize = 257;

/// Several times what `float` loses in a sum of `k` products, and less than
/// rounding the factors to TF32's ten bits would lose.
fn tolerance(k: usize) -> f64 {
    k as f64 * 2.0 * f64::from(f32::EPSILON)
}

pub struct Problem {
    pub factors: Factors,
    right: Vec<f32>,
    tolerance: f64,
}

impl Problem {
    pub fn of_floats(lab: &Lab, shape: Shape) -> Result<Self> {
        Self::new(lab, Factors::random(lab, shape, |x| x)?, tolerance(shape.2))
    }

    /// Numbers so small that no sum is rounded, in whatever order it is added.
    pub fn of_whole_numbers(lab: &Lab, shape: Shape) -> Result<Self> {
        let factors = Factors::random(lab, shape, |x| (8.0 * x) as i8 as f32)?;
        Self::new(lab, factors, 0.0)
    }

    /// A large answer comes from a kernel that has passed at small sizes, and
    /// must agree with the host on a sample from the first element to the last.
    fn new(lab: &Lab, factors: Factors, tolerance: f64) -> Result<Self> {
        let (m, n, k) = factors.shape;
        let dot = |index| -> f64 {
            factors.pairs(index).map(|(a, b)| f64::from(a) * f64::from(b)).sum()
        };
        if m * n * k <= MAX_ON_HOST {
            let right = (0..m * n).map(|index| dot(index) as f32).collect();
            return Ok(Self { factors, right, tolerance });
        }
        let right = by_reference_kernel(lab, &factors)?;
        for at in (0..=SAMPLES).map(|i| i * (m * n - 1) / SAMPLES) {
            let (got, host) = (f64::from(right[at]), dot(at));
            ensure!(
                (got - host).abs() <= tolerance,
                "the reference kernel gave {got} at {at}, and the host {host}"
            );
        }
        Ok(Self { factors, right, tolerance })
    }

    pub fn output(&self, lab: &Lab) -> Result<Guarded<f32>> {
        lab.output(self.right.len())
    }

    pub fn verify<'a>(
        &self,
        lab: &'a Lab,
        case: Case,
        c: &'a mut Guarded<f32>,
        mut multiply: impl FnMut(&mut CudaViewMut<f32>) -> Result<()> + 'a,
    ) -> Result<Verified<'a>> {
        let right = &self.right;
        let expected = Expected::within(self.tolerance, |i| right[i].into());
        lab.verify(case, c, &expected, move |c| {
            if c.is_empty() { Ok(()) } else { multiply(c) }
        })
    }
}

pub fn by_reference_kernel(lab: &Lab, factors: &Factors) -> Result<Vec<f32>> {
    let ((m, n, k), a, b) = (factors.shape, factors.a.view(), factors.b.view());
    let kernel = lab.kernel(&SIMPLE, "matmul_reference")?;
    let mut c = lab.stream.alloc_zeros(m * n)?;
    let each = (MAX_IN_A_LAUNCH / k).next_multiple_of(THREADS);
    for first in (0..m * n).step_by(each) {
        let mut launch = lab.stream.launch_builder(&kernel);
        launch.arg(&a).arg(&b).arg(&mut c).arg(&m).arg(&n).arg(&k).arg(&first);
        // SAFETY: the arguments match, and the buffers have these shapes.
        unsafe {
            launch.launch(grid_of(each.min(m * n - first), THREADS as u32))
        }?;
    }
    lab.download(&c.as_view())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The worst error in a few hundred sums of `k` products, in `float`.
    fn worst_error(k: usize, round: fn(f32) -> f32) -> f64 {
        let scattered = |i: usize| ((i * i) as f64).sin() as f32;
        let error = |sum: usize| {
            let terms = (sum * k..(sum + 1) * k)
                .map(|i| (scattered(2 * i), scattered(2 * i + 1)));
            let (got, right) =
                terms.fold((0.0, 0.0), |(got, right), (a, b)| {
                    let exact = f64::from(a) * f64::from(b);
                    (round(a).mul_add(round(b), got), right + exact)
                });
            (f64::from(got) - right).abs()
        };
        (0..300).map(error).fold(0.0, f64::max)
    }

    #[test]
    fn the_tolerance_admits_float_and_refuses_tf32() {
        let tf32 = |x: f32| f32::from_bits((x.to_bits() + 0x1000) & !0x1FFF);
        for k in [1, 19, 1000, 4096] {
            assert!(worst_error(k, |x| x) < tolerance(k) / 2.0, "{k}");
            assert!(worst_error(k, tf32) > tolerance(k) * 2.0, "{k}");
        }
    }
}
