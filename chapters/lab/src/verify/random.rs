//! Seeded random inputs. Zeros and ramps hide indexing mistakes.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::iter::repeat_n;
use rayon::prelude::*;

use super::element::Element;
use crate::device::Lab;

/// Each run of this many elements has a generator of its own, so the data does
/// not depend on how many cores made it.
const RUN: usize = 1 << 16;

impl Lab {
    /// `n` new values: floats from −1 to 1, or integers of any value.
    pub fn random<T: Element>(&self, n: usize) -> Vec<T> {
        let seed = self.seed.replace(self.seed.get() + 1);
        // `vec!` would touch every page of bf16s on one core.
        let mut values = Vec::from_par_iter(repeat_n(T::default(), n));
        values.par_chunks_mut(RUN).enumerate().for_each(|(run, values)| {
            let seed = seed << 32 | run as u64;
            let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
            values.fill_with(|| T::from_random(generator.random()));
        });
        values
    }
}
