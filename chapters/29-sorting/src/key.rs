//! What the printed report says to explain its tables.

use lab::{Record, Terms};

pub const LADDER: &str = "The keys are random, and a rate counts keys.";

pub const LADDER_TERMS: Terms = &[
    ("copy", "no sort: it reads and writes each key once"),
    ("bitonic", "a network, which sorts only runs of 2,048 keys"),
    ("merge-direct", "then rounds of merging, each thread in global memory"),
    ("merge-staged", "the same, with each tile merged in shared memory"),
    ("radix-direct", "histogram, scan and scatter, for each of four digits"),
    ("radix-staged", "the same, with each tile put in order before it leaves"),
    ("onesweep", "one histogram, and then a look-back for each digit"),
    ("library", "the same, with the size of tile chosen by the length"),
];

pub const INPUTS_TERMS: Terms = &[
    ("sorted, reversed", "keys that rise or fall, with random gaps"),
    ("first-pass", "radix-direct, by the lowest digit alone"),
    ("consecutive", "0, 1, 2 and so on"),
    ("few", "16 different keys, in a random order"),
];

pub const TILINGS: &str = "\
    A thread holds 8, 16 or 32 keys, in small, medium and large tiles, or 8 or \
    20 pairs. A pair is a key and a value.";

pub const RACE: &str = "A rate counts 36 bytes for a key, and 68 for a pair.";

pub const TOP: &str = "\
    `select` finds the greatest keys and sorts only those, while `sort` sorts \
    them all.";

pub const COUNTERS: &str = "\
    The scatter of one pass, straight from registers or staged in shared \
    memory, on three kinds of keys.";

pub const COUNTERS_TERMS: Terms = &[
    ("instructions", "counted once for a warp"),
    ("requests, sectors", "of the stores to global memory"),
    ("passes", "through the banks of shared memory, in the whole kernel"),
    ("read, written", "bytes from device memory, and to it"),
];

pub fn ladder(record: &Record) -> Option<String> {
    let time = |id| Some(record.case(id)?.time());
    Some(format!(
        "A merge sort takes {}. A radix sort takes {} if it stores each key \
         straight to its place, and {} as the library does it.",
        time("ladder/merge-staged")?,
        time("ladder/radix-direct")?,
        time("ladder/library")?
    ))
}
