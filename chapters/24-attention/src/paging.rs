//! What pages cost, and what sequences of different lengths do.

use lab::prelude::*;

use crate::batch::Batch;
use crate::built::ATTEND_TENSOR;
use crate::cache::{Cache, Layout};
use crate::shape::TILE;
use crate::{launch, library};

const EVEN: [usize; 16] = [8192; 16];
/// One more, so that a block for each sequence and KV head overfills a wave.
const ONE_MORE: [usize; 17] = [8192; 17];
const RAGGED: [usize; 7] = [700, 0, 1, 33, 2053, 16, 255];

pub fn run(lab: &Lab) -> Result<()> {
    if lab.checking() {
        return check(lab);
    }
    // Skip before making a cache, if this device has no tensor cores.
    lab.module(&ATTEND_TENSOR)?;
    let cache = Cache::random(lab, ONE_MORE.iter().sum())?;
    for (name, lengths) in [("sixteen", &EVEN[..]), ("seventeen", &ONE_MORE)] {
        let batch = Batch::new(lab, &cache, Layout::contiguous(lengths))?;
        let names = (&*format!("{name}/ahead"), &*format!("{name}, ahead"));
        launch::verify(lab, names, "ahead", &batch, None, |it| it.time())?;
        let names = (&*format!("{name}/library"), &*format!("{name}, library"));
        library::time(lab, names, &batch)?;
    }
    for size in [TILE, 64, 256] {
        let batch = Batch::new(lab, &cache, Layout::paged(lab, &EVEN, size))?;
        library::time(lab, (&format!("size/{size}"), "in pages"), &batch)?;
    }

    // As many tokens, but one sequence has more than half of them.
    let mut lengths = EVEN.map(|length| length / 2);
    lengths[0] += lengths.iter().sum::<usize>();
    lab.note("longest", "The longest sequence", lengths[0] as u64, Unit::Count);
    let batch = Batch::new(lab, &cache, Layout::paged(lab, &lengths, 64))?;
    library::time(lab, ("uneven", "uneven, in pages"), &batch)
}

fn check(lab: &Lab) -> Result<()> {
    let try_layout = |layout: Layout, head_size| {
        let (size, layout) = (layout.page_size, Layout { head_size, ..layout });
        let cache = Cache::fitting(lab, &layout)?;
        let names =
            ("paged", &*format!("pages of {size}, heads of {head_size}"));
        library::time(lab, names, &Batch::new(lab, &cache, layout)?)
    };
    let try_on = |lengths: &[usize], size, head_size| {
        try_layout(Layout::paged(lab, lengths, size), head_size)
    };
    // On the CPU device, items of these are shared between blocks.
    try_on(&[0, 17, 275], TILE, 128)?;
    try_on(&[161, 1], 3 * TILE, 64)?;
    try_on(&[5, 130], 10, 24)?;
    try_layout(Layout::contiguous(&[0, 17, 275]), 128)?;
    try_layout(Layout::contiguous(&[161, 1]), 64)?;
    // One sequence is cut into splits, and the first of them has a second
    // chunk. Two KV heads leave the CPU device blocks to spare.
    for (length, head_size) in [(275, 128), (0, 128), (530, 64)] {
        let layout = Layout { kv_heads: 2, ..Layout::contiguous(&[length]) };
        try_layout(layout, head_size)?;
    }
    lab.part("long", || {
        lab.require_gpu("long contexts would take minutes")?;
        for size in [TILE, 3 * TILE, 256] {
            for lengths in
                [&[1][..], &[33], &[1009], &[4099], &RAGGED, &[70; 40]]
            {
                try_on(lengths, size, 128)?;
            }
        }
        for (length, head_size) in
            [(1, 128), (1009, 128), (4099, 128), (10_007, 64)]
        {
            try_layout(Layout::contiguous(&[length]), head_size)?;
        }
        Ok(())
    })
    .map(drop)
}
