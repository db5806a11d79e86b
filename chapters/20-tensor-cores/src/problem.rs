//! Two matrices to multiply, and the right answer.

use lab::{CublasLt, bf16, prelude::*};
use ops::Shape;
use rayon::prelude::*;
use std::iter::zip;
use std::time::Duration;

use crate::rungs::{Kind, launch, plain};

pub const USUAL: Shape = [4096; 3];
pub const LARGE: Shape = [8192; 3];

/// At the timed sizes, the plain kernel works out the answer. It does at most
/// this many multiplications in a launch, because of a display's watchdog.
const MAX_IN_A_LAUNCH: usize = 1 << 35;
/// The host checks this many elements of such an answer.
const SAMPLES: usize = 1009;
/// Sums that differ only slightly may still round to neighbouring bf16s.
const ONE_PLACE: f64 = 1.0 / 128.0;
/// Room for rounding in the f32 sum, for each term. A term is typically 0.25.
const ERROR_EACH: f64 = 1.0 / (1 << 19) as f64;

/// Fills the C that it is given.
pub trait Work: FnMut(&mut CudaViewMut<bf16>) -> Result<()> {}
impl<F: FnMut(&mut CudaViewMut<bf16>) -> Result<()>> Work for F {}

#[derive(Clone, Copy)]
pub enum Data {
    /// From -1 to 1.
    Random,
    /// From -2 to 2, so that every sum is exact, in any order.
    Integers,
    Zeros,
}

pub struct Problem<'a> {
    pub lab: &'a Lab,
    pub shape: Shape,
    pub a: Input<bf16>,
    pub b: Input<bf16>,
    right: Vec<bf16>,
    /// How far off an element may be: a fixed amount, and a share of its size.
    tolerance: (f64, f64),
}

impl<'a> Problem<'a> {
    pub fn new(lab: &'a Lab, shape: Shape, data: Data) -> Result<Self> {
        let [m, n, k] = shape;
        lab.require_memory(4 * (m * k + n * k + m * n))?;
        let small = |bits: u8| bf16::from_f32(f32::from(bits % 5) - 2.0);
        let make = |n| match data {
            Data::Random => lab.random(n),
            Data::Integers => {
                lab.random(n).into_par_iter().map(small).collect()
            }
            Data::Zeros => vec![bf16::ZERO; n],
        };
        let (a, b) = (lab.input(make(m * k))?, lab.input(make(n * k))?);
        let tolerance = match data {
            Data::Random => (k as f64 * ERROR_EACH, ONE_PLACE),
            Data::Integers | Data::Zeros => (0.0, 0.0),
        };
        let problem = Self { lab, shape, a, b, right: Vec::new(), tolerance };
        let right = if lab.checking() {
            (0..m * n).into_par_iter().map(problem.on_host()).collect()
        } else {
            problem.by_plain_kernel()?
        };
        Ok(Self { right, ..problem })
    }

    /// An element of the answer, by its index.
    fn on_host(&self) -> impl Fn(usize) -> bf16 + Sync {
        let ([_, n, k], a, b) = (self.shape, &self.a.host, &self.b.host);
        let wide = |x: &bf16| f64::from(x.to_f32());
        move |index| {
            let (a, b) = (&a[index / n * k..][..k], &b[index % n * k..][..k]);
            bf16::from_f64(zip(a, b).map(|(a, b)| wide(a) * wide(b)).sum())
        }
    }

    fn by_plain_kernel(&self) -> Result<Vec<bf16>> {
        let Self { lab, shape: [m, n, k], tolerance: (fixed, share), .. } =
            *self;
        let (plain, mut c) = (plain(lab)?, lab.output(m * n)?);
        let (band, mut all) = (MAX_IN_A_LAUNCH.div_ceil(n * k), c.view_mut());
        for top in (0..m).step_by(band) {
            let end = m.min(top + band);
            let inputs = [self.a.view().slice(top * k..end * k), self.b.view()];
            let rows = &mut all.slice_mut(top * n..end * n);
            launch(lab, &plain, [end - top, n, k], &inputs, rows)?;
        }
        let answer = lab.download(&c.view())?;
        for at in (0..m * n).step_by(m * n / SAMPLES + 1) {
            let [got, right] =
                [answer[at], self.on_host()(at)].map(bf16::to_f64);
            ensure!(
                (got - right).abs() <= fixed + share * right.abs(),
                "the reference's element {at} is {got}, and not {right}"
            );
        }
        Ok(answer)
    }

    pub fn output(&self) -> Result<Guarded<bf16>> {
        self.lab.output(self.right.len())
    }

    pub fn case(&self, name: &str, label: &str) -> Case {
        let [m, n, k] = self.shape;
        Case::new(name, label).work(2 * m * n * k, "flops")
    }

    /// The work of multiplying these matrices with one of the rungs.
    pub fn by(&self, rung: &Rung<Kind>) -> impl Work {
        let inputs = [self.a.view(), self.b.view()];
        move |c: &mut CudaViewMut<bf16>| {
            launch(self.lab, rung, self.shape, &inputs, c)
        }
    }

    /// The same by the library, which chooses its own plan.
    pub fn by_library(&self) -> Result<impl Work> {
        let (ops, a, b) = (lab::ops!(self.lab)?, self.a.view(), self.b.view());
        let shape = self.shape;
        Ok(move |c: &mut CudaViewMut<bf16>| Ok(ops.gemm(&a, &b, c, shape)?))
    }

    /// The same by the best that cuBLASLt suggests.
    pub fn by_peer<'b>(&'b self, lt: &'b CublasLt<'b>) -> Result<impl Work> {
        let (inputs, mut c) = ([self.a.view(), self.b.view()], self.output()?);
        lt.product(inputs, &mut c.view_mut(), self.shape, true, self.rest())
    }

    /// Without this between runs, the card would lower its clock for a long one.
    pub fn rest(&self) -> Duration {
        let fmas = self.shape.iter().map(|&side| side as f64).product::<f64>();
        let seconds = (fmas * 7e-15).clamp(4e-3, 0.1);
        Duration::from_secs_f64(if fmas < 2e10 { 0.0 } else { seconds })
    }

    /// Verifies and times some work, which writes to a C of its own.
    pub fn time(&self, name: &str, label: &str, work: impl Work) -> Result<()> {
        self.verify(self.case(name, label), &mut self.output()?, work)?.time()
    }

    pub fn verify<'b>(
        &'b self,
        case: Case,
        c: &'b mut Guarded<bf16>,
        work: impl Work + 'b,
    ) -> Result<Verified<'b>> {
        let ((fixed, share), right) = (self.tolerance, &self.right);
        let expected = Expected::within(fixed, |i| right[i].to_f32().into());
        self.lab.verify(case, c, &expected.relative(share), work)
    }
}
