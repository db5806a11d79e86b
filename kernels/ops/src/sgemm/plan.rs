//! Which tile suits a shape, and which tiles to split along K.

use crate::built::sgemm::{BLOCKS, DEPTH};
use crate::device::Card;
use crate::schedule::{Schedule, Shape};

/// Starting a block and storing its tile take about as long as this many steps.
const OVERHEAD: usize = 1;
/// What adding up the parts costs, in cycles: the launch, and the floats that an
/// SM gets through in one.
const ADDING_CYCLES: f64 = 6000.0;
const ADDED_EACH_CYCLE: f64 = 16.0;
/// Short ends that wait for a slot leave the SMs less evenly filled.
const QUEUEING: f64 = 1.125;
/// On a large GPU, a wave of large tiles then covers about a square of C.
const BAND: usize = 32;

/// One of the tilings in `sgemm.cu`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tiling {
    rows: usize,
    cols: usize,
    /// The FMAs that an SM does in a cycle. Small thread tiles load more.
    rate: f64,
    /// For aligned rows, and for any.
    pub(super) kernels: [&'static str; 2],
}

macro_rules! tiling {
    ($rows:literal, $cols:literal, $rate:literal) => {
        Tiling {
            rows: $rows,
            cols: $cols,
            rate: $rate,
            kernels: [
                concat!("sgemm_", $rows, "x", $cols),
                concat!("sgemm_", $rows, "x", $cols, "_unaligned"),
            ],
        }
    };
}

/// The largest first.
pub const TILINGS: [Tiling; 3] =
    [tiling!(64, 128, 128.0), tiling!(32, 64, 85.0), tiling!(16, 128, 85.0)];

/// How one product is to be done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    pub(super) shape: Shape,
    pub(super) tiling: Tiling,
    pub(super) schedule: Schedule,
    /// Whether the large tile works from padded copies, where their size allows:
    /// of A if the rows of B and C are aligned, and of A and B if they are not.
    pub packs: [bool; 2],
}

impl Plan {
    /// A block for each tile.
    pub fn new(shape: Shape, tiling: Tiling) -> Self {
        let tile = [tiling.rows, tiling.cols, DEPTH];
        let schedule = Schedule::new(shape, tile, BAND);
        Self { shape, tiling, schedule, packs: [false; 2] }
    }

    /// The same, with the last `tiles` cut into parts of `steps` along K.
    pub fn splitting(self, tiles: usize, steps: usize) -> Self {
        Self { schedule: self.schedule.splitting(tiles, steps), ..self }
    }

    pub fn schedule(&self) -> Schedule {
        self.schedule
    }

    // ANCHOR: choose
    /// The quickest, by an estimate, of each tiling whole and split.
    pub fn choose(shape @ [m, n, k]: Shape, card: Card) -> Self {
        let tilings = if card.arch < 80 { &TILINGS[..1] } else { &TILINGS };
        let plans = tilings.iter().flat_map(|&tiling| {
            let whole = Self::new(shape, tiling);
            [whole].into_iter().chain(whole.splits(card.sms))
        });
        let cycles = |plan: &Self| plan.cycles(card.sms) as u64;
        let best = plans.min_by_key(cycles).expect("there is a tiling");
        // A copy pays if its floats are used often, and there is work enough
        // to make up for its launch. It saves more with unaligned rows.
        let fmas = m as f64 * n as f64 * k as f64;
        let pays = |min_n, min_fmas| m >= 512 && n >= min_n && fmas >= min_fmas;
        let packs = [pays(2048, 8e9), pays(512, 1.5e9)];
        Self { packs, ..best }
    }
    // ANCHOR_END: choose

    /// If one wave holds all the tiles, any number of blocks on each SM can
    /// share them, or one more block on each can share those that not every SM
    /// has. Otherwise, those tiles fill a wave.
    fn splits(self, sms: usize) -> impl Iterator<Item = Self> {
        let (tiles, steps) = (self.schedule.tiles(), self.schedule.steps);
        // With less on each SM, one that is given two whole tiles costs dear.
        let left_over = (2 * sms < tiles && tiles <= BLOCKS * sms)
            .then(|| equal_steps(tiles % sms, steps, sms))
            .flatten()
            .map(|length| self.splitting(tiles % sms, length));
        let (tiles, fewest) = match tiles <= BLOCKS * sms {
            true => (tiles, 1),
            false => (tiles % sms, BLOCKS),
        };
        let filling = (fewest..=BLOCKS).filter_map(move |each| {
            // A block waits its turn only if every SM is full. After earlier
            // waves, blocks start unevenly, and equal parts do better.
            let length = match each {
                BLOCKS if fewest == 1 => part_steps(tiles, steps, each * sms)?,
                _ => equal_steps(tiles, steps, each * sms)?,
            };
            Some(self.splitting(tiles, length))
        });
        filling.chain(left_over)
    }

    /// How long the busiest SM takes.
    fn cycles(&self, sms: usize) -> f64 {
        let Schedule { tile, steps, whole, split, parts, part_steps, .. } =
            self.schedule;
        let jobs = self.schedule.jobs();
        let each = |jobs: usize, steps| jobs.div_ceil(sms) * (steps + OVERHEAD);
        let mut busiest = each(whole, steps);
        if split > 0 {
            let end = steps - (parts - 1) * part_steps;
            let long = split * (parts - 1);
            let all = (long * (part_steps + OVERHEAD)
                + split * (end + OVERHEAD))
                .div_ceil(sms);
            // Ends cannot be shared out finely: some SM has more than the rest.
            let ends = (long + split).div_ceil(sms) - long / sms;
            let most_jobs =
                long / sms * (part_steps + OVERHEAD) + ends * (end + OVERHEAD);
            busiest += each(long, part_steps).max(all).max(most_jobs);
        }
        // A block alone on its SM has no other to hide its waits.
        let blocks = jobs.div_ceil(sms).clamp(1, BLOCKS) as f64;
        let step = tile.iter().product::<usize>() as f64 / self.tiling.rate;
        let added = self.schedule.floats_added(self.shape[0]) as f64;
        let adding = ADDING_CYCLES + added / sms as f64 / ADDED_EACH_CYCLE;
        let queues = whole == 0 && jobs > BLOCKS * sms;
        let step = if queues { step * QUEUEING } else { step };
        busiest as f64 * step * (1.0 + 0.125 / blocks)
            + if split > 0 { adding } else { 0.0 }
    }
}

/// The length of equal parts of these `tiles`, no more of them than `slots`.
fn equal_steps(tiles: usize, steps: usize, slots: usize) -> Option<usize> {
    let parts = slots.checked_div(tiles).filter(|&parts| parts > 1)?;
    Some(steps.div_ceil(parts).max(4 * OVERHEAD))
}

/// The fewest steps in which `slots` blocks at a time can finish these `tiles`,
/// if they can be cut at all. Each long part has a slot, and the short ends
/// share those that are left.
fn part_steps(tiles: usize, steps: usize, slots: usize) -> Option<usize> {
    let shortest = (tiles * steps).div_ceil(slots).max(4 * OVERHEAD);
    let fits = |&length: &usize| {
        let (long_parts, end) = (tiles * (steps / length), steps % length);
        let ends = if end == 0 { 0 } else { tiles };
        let ends_in_a_slot = (length + 2 * OVERHEAD) / (end + 2 * OVERHEAD);
        long_parts + ends.div_ceil(ends_in_a_slot) <= slots
    };
    // A long sum has more lengths than are worth trying.
    (shortest..steps).step_by(1 + shortest / 64).find(fits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wave_that_is_a_little_uneven_splits_only_its_last_tiles() {
        let whole = Plan::new([1537, 2049, 4097], TILINGS[0]);
        let best = whole.splits(132).min_by_key(|it| it.cycles(132) as u64);
        let Schedule { whole, split, parts, .. } = best.unwrap().schedule;
        assert_eq!((whole, split, parts), (3 * 132, 29, 4));
    }

    #[test]
    fn only_a_product_that_repays_its_copies_is_packed() {
        let card = Card { arch: 90, sms: 132, l2_bytes: 0 };
        let packs = |shape| Plan::choose(shape, card).packs;
        assert_eq!(packs([2048; 3]), [true; 2]);
        for shape in [[1281; 3], [3691, 1375, 677], [1536, 2048, 2048]] {
            assert_eq!(packs(shape), [false, true], "{shape:?}");
        }
        for shape in [[1025; 3], [273, 4157, 6557]] {
            assert_eq!(packs(shape), [false; 2], "{shape:?}");
        }
    }

    /// Of 288 halves, some SMs would get three.
    #[test]
    fn halves_that_the_sms_cannot_share_evenly_are_not_chosen() {
        let card = Card { arch: 90, sms: 132, l2_bytes: 0 };
        let plan = Plan::choose([1024, 1025, 8192], card).schedule;
        assert_eq!((plan.whole, plan.split, plan.parts), (0, 144, 4));
    }

    /// An SM with room for a block takes it at once, however long it is.
    #[test]
    fn parts_outnumber_their_slots_only_on_full_sms() {
        let sms = 132;
        for shape in [[256, 256, 65_536], [128, 4096, 4096], [300, 500, 7001]] {
            let splits = Plan::new(shape, TILINGS[0]).splits(sms);
            let jobs: Vec<_> = splits.map(|it| it.schedule.jobs()).collect();
            assert_eq!(jobs.len(), BLOCKS);
            for each in 1..BLOCKS {
                assert!(jobs[each - 1] <= each * sms, "{shape:?}: {jobs:?}");
            }
        }
    }
}
