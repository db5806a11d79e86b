//! What the printed report says about its tables.

use lab::{Record, Terms};

pub const CEILING: &str = "\
    mma.sync is a warp's instruction to the tensor cores, which multiply \
    small matrices. Cycles and clock are an SM's, during that run.";

pub const LADDER: &str = "Matrices of 4,096×4,096, in the 16-bit format bf16.";

pub const LADDER_TERMS: Terms = &[
    ("plain", "a simple product on the ordinary cores"),
    ("direct", "tensor cores, with each lane loading its own inputs"),
    ("staged", "the inputs go through shared memory"),
    ("swizzled", "laid out there so that reads do not conflict"),
    ("warpgroups", "the hardware copies inputs, and four warps work as one"),
    ("pipelined", "some warps fetch while the others multiply"),
    ("boxed", "the hardware copies the results out too"),
    ("persistent", "each block stays on its SM, and takes tile after tile"),
    ("banded", "takes the tiles in an order that reads fewer bytes"),
    ("paired", "banded, with two blocks sharing what they fetch"),
];

pub const LARGE: &str = "\
    Matrices of 8,192×8,192. Cycles and clock are an SM's, during one product.";

pub const POWER: &str = "Cycles and clock are an SM's, during one product.";

pub const POWER_TERMS: Terms = &[
    ("plain", "the simple product on the ordinary cores, on smaller matrices"),
    ("zeros", "the best kernel, on matrices of zeros"),
    ("integers", "the same, on whole numbers"),
    ("random", "the same, on random numbers"),
    ("taller", "the same, with enough rows to give every SM work"),
    ("cublas", "cuBLASLt, on random numbers"),
    ("sustained", "run after run for two seconds, with no rest"),
    ("mean-watts", "the power drawn over the last second of that"),
    ("reasons", "why the driver says that it held the clock down"),
];

pub const COUNTERS: &str =
    "Rows that start with large/ are on the larger matrices.";

pub const COUNTERS_TERMS: Terms = &[
    ("instructions", "instructions executed, counted once for a warp"),
    ("passes", "turns that L1 and shared memory took to serve all requests"),
    ("shared-passes", "those of them that were for shared memory"),
    ("sectors-from-l2", "sectors that the SMs read from L2"),
    ("sectors-to-l2", "sectors that the SMs wrote to L2"),
    ("bytes-read", "bytes from device memory"),
];

pub fn power(record: &Record) -> Option<String> {
    let rate = |id| record.case(id)?.rate();
    Some(format!(
        "The same kernel does {} on zeros, {} on random numbers, and {} \
         when it keeps going.",
        rate("power/zeros")?,
        rate("power/random")?,
        rate("power/random/sustained")?
    ))
}
