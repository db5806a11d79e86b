//! Single requests, and the sectors that each should touch.

use lab::prelude::*;
use std::collections::HashSet;

use crate::built::ONE_REQUEST;
use crate::trial::Trial;

pub const KERNELS: [&str; 3] = ["load_4", "load_8", "load_16"];

/// A lane loads element `lane * shuffle % 32 * stride + offset` of an array
/// whose elements are `width` bytes each.
#[derive(Clone, Copy)]
pub struct Request {
    pub width: usize,
    pub shuffle: usize,
    pub stride: usize,
    pub offset: usize,
}

pub fn all() -> Vec<Request> {
    let orders = [(1, 0), (1, 1), (1, 6), (13, 0), (13, 3)];
    let mut all = Vec::new();
    for width in [4, 8, 16] {
        for stride in [0, 1, 2, 3, 4, 7, 8, 33] {
            for (shuffle, offset) in orders {
                all.push(Request { width, shuffle, stride, offset });
            }
        }
    }
    all
}

impl Request {
    fn address(self, lane: usize) -> usize {
        (lane * self.shuffle % 32 * self.stride + self.offset) * self.width
    }

    // ANCHOR: sectors
    pub fn sectors(self) -> usize {
        let sector = |lane| self.address(lane) / 32;
        (0..32).map(sector).collect::<HashSet<_>>().len()
    }
    // ANCHOR_END: sectors

    pub fn trial(self) -> Trial {
        let kernel = KERNELS[self.width / 8];
        Trial {
            name: kernel.into(),
            label: "One request",
            kernel: (&ONE_REQUEST, kernel),
            threads: WARP,
            arguments: vec![self.shuffle, self.stride, self.offset],
            reads: self.width / 4,
            index: Box::new(move |lane, k| self.address(lane) / 4 + k),
        }
    }
}

/// Shows that each request loads from the addresses that we suppose.
pub fn check(lab: &Lab) -> Result<()> {
    // Enough for the furthest lane of any request.
    let (input, mut sums) = (lab.random_input(1 << 13)?, lab.output(WARP)?);
    for request in all() {
        request.trial().verify(lab, &input, &mut sums)?;
    }
    Ok(())
}

#[test]
fn floats_touch_the_sectors_that_the_chapter_counts_by_hand() {
    let floats =
        |(stride, offset)| Request { width: 4, shuffle: 1, stride, offset };
    let requests =
        [(0, 0), (1, 0), (1, 1), (2, 0), (8, 0), (33, 0)].map(floats);
    assert_eq!(requests.map(Request::sectors), [1, 4, 5, 8, 32, 32]);
}
