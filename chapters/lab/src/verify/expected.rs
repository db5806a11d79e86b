//! The right answer, and how a wrong one is described.

use anyhow::{Result, bail};
use rayon::prelude::*;
use record::grouped;
use std::iter::zip;

use super::element::Element;

/// The elements that a core compares at a time.
const CHUNK: usize = 1 << 14;

/// The first element that was not right.
#[derive(Clone, Copy, Debug)]
pub struct Wrong {
    pub index: usize,
    /// `None` if it still holds the poison.
    pub got: Option<f64>,
}

impl Wrong {
    /// Whether the element holds `value`, give or take rounding.
    pub fn is(&self, value: f32) -> bool {
        self.got.is_some_and(|got| (got - f64::from(value)).abs() < 1e-5)
    }
}

pub(super) const BY_ORDER: &str = "it is right in one order of its threads and wrong in \
    another. It trusts a warp's lanes to keep step, which takes a \
    `__syncwarp()` and not `volatile`, or it trusts other warps or blocks to \
    have got far enough";

type Suspect<'a> = (&'a str, Box<dyn Fn(Wrong) -> bool + 'a>);

/// The value that belongs at each index of an output, worked out in `f64`.
pub struct Expected<'a, F> {
    value: F,
    tolerance: f64,
    relative: f64,
    suspects: Vec<Suspect<'a>>,
}

/// How a comparison has gone so far.
#[derive(Default)]
pub(crate) struct Tally {
    seen: usize,
    wrong: usize,
    first: Option<(Wrong, String)>,
}

impl<'a, F: Fn(usize) -> f64 + Sync> Expected<'a, F> {
    /// Each element must equal `value(index)`, rounded to the element's type.
    pub fn exactly(value: F) -> Self {
        Self::within(0.0, value)
    }

    /// Each element must be no further than `tolerance` from `value(index)`.
    pub fn within(tolerance: f64, value: F) -> Self {
        Self { value, tolerance, relative: 0.0, suspects: Vec::new() }
    }

    /// Also allows each element this share of its own size.
    pub fn relative(self, share: f64) -> Self {
        Self { relative: share, ..self }
    }

    /// Names `cause` as the likely one when the first wrong element `fits`.
    pub fn suspect(
        mut self,
        cause: &'a str,
        fits: impl Fn(Wrong) -> bool + 'a,
    ) -> Self {
        self.suspects.push((cause, Box::new(fits)));
        self
    }

    /// Compares `values`, which are the output from index `start` on.
    pub(crate) fn compare<T: Element>(
        &self,
        start: usize,
        values: &[T],
        poison: u8,
        tally: &mut Tally,
    ) {
        let (value, tolerance) = (&self.value, self.tolerance);
        let relative = self.relative;
        let is_wrong = move |&(got, index): &(&T, usize)| {
            let (got, expected) = (got.to_f64(), T::from_f64(value(index)));
            let expected = expected.to_f64();
            let allowed = tolerance + relative * expected.abs();
            // Both tests are false for NaN, and the first for an infinity. With
            // `||`, rounding would make a branch that cannot be predicted.
            !(((got - expected).abs() - allowed <= 0.0) | (got == expected))
        };
        let count_wrong = move |(chunk, values): (usize, &[T])| {
            let first = start + chunk * CHUNK;
            // Many outputs are exact, and this spares them the rounding.
            let is_exact = |&(got, i): &(&T, usize)| got.to_f64() == value(i);
            let exact = zip(values, first..).take_while(is_exact).count();
            zip(&values[exact..], first + exact..).filter(is_wrong).count()
        };
        let chunks = values.par_chunks(CHUNK).enumerate();
        let wrong: usize = chunks.map(count_wrong).sum();
        tally.seen += values.len();
        tally.wrong += wrong;
        if wrong == 0 || tally.first.is_some() {
            return;
        }
        let first = zip(values, start..).find(is_wrong);
        tally.first = first.map(|(&got, index)| {
            let expected = T::from_f64(value(index));
            let written = !got.is_filled_with(poison);
            let account = match written {
                true => format!("is {got}, but should be {expected}"),
                false if poison == 0 => {
                    format!(
                        "was never written or is 0; it should be {expected}"
                    )
                }
                false => format!("was never written; it should be {expected}"),
            };
            let got = written.then_some(got.to_f64());
            (Wrong { index, got }, account)
        });
    }

    /// `by_order` says that the same work was right with its lanes together.
    pub(crate) fn verdict(&self, tally: Tally, by_order: bool) -> Result<()> {
        let Some((first, account)) = tally.first else { return Ok(()) };
        let suspect = self.suspects.iter().find(|(_, fits)| fits(first));
        let cause = match (suspect, first.got) {
            _ if by_order => BY_ORDER,
            (Some((cause, _)), _) => cause,
            (None, None) => "no thread's index arithmetic reaches this element",
            (None, Some(got)) if got.is_nan() => {
                "a read outside an input, or of memory that nothing had written"
            }
            (None, Some(_)) => {
                "the wrong formula, or the wrong index into an input"
            }
        };
        bail!(
            "element {} {account} ({} of {} are wrong).\nLikely cause: {cause}.",
            grouped(first.index as u64),
            grouped(tally.wrong as u64),
            grouped(tally.seen as u64)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use half::bf16;

    #[test]
    fn each_wrong_element_is_counted_wherever_it_lies_in_a_chunk() {
        let (start, n) = (5, 3 * CHUNK + 7);
        let near = Expected::within(0.5, |i| i as f64);
        for wrong in [&[][..], &[0], &[CHUNK - 1, CHUNK], &[9, 11, n - 1]] {
            // The exact elements end before the wrong ones, or at the first.
            for inexact in [None, Some(1), Some(2 * CHUNK)] {
                let mut got =
                    Vec::from_iter((0..n).map(|i| (start + i) as f32));
                inexact.iter().for_each(|&at| got[at] += 0.25);
                wrong.iter().for_each(|&at| got[at] += 0.75);
                let mut tally = Tally::default();
                near.compare(start, &got, 0xFF, &mut tally);
                assert_eq!((tally.seen, tally.wrong), (n, wrong.len()));
                let first = tally.first.map(|(it, _)| it.index - start);
                assert_eq!(first, wrong.first().copied());
            }
        }
    }

    #[test]
    fn a_float_just_past_a_tie_rounds_to_the_bf16_above() {
        let past_a_tie = f64::from(f32::from_bits(0x3F80_8001));
        for (bits, wrong) in [(0x3F81, 0), (0x3F80, 1)] {
            let (got, mut tally) = ([bf16::from_bits(bits)], Tally::default());
            Expected::exactly(|_| past_a_tie).compare(0, &got, 0, &mut tally);
            assert_eq!(tally.wrong, wrong);
        }
    }
}
