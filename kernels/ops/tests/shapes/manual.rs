//! The examples on the book's page about the library.

use emulator_driver::Card;
use measured_ops::Result;

use crate::support::{Device, on};

#[test]
fn the_examples_hold() {
    on(Card::H200, |device| {
        for example in [sort, spmv, decode] {
            example(device).unwrap();
        }
    });
}

fn sort(Device { ops, stream, .. }: &Device) -> Result<()> {
    // ANCHOR: sort
    use measured_ops::sort::Order;

    let keys = stream.clone_htod(&[0.5_f32, -1.0, 2.0])?;
    let mut sorted = stream.alloc_zeros(3)?;
    ops.sort_keys(&keys, &mut sorted, Order::Descending)?;
    assert_eq!(stream.clone_dtoh(&sorted)?, [2.0, 0.5, -1.0]);
    // ANCHOR_END: sort
    Ok(())
}

fn spmv(Device { ops, stream, .. }: &Device) -> Result<()> {
    // ANCHOR: spmv
    use measured_ops::spmv::Csr;

    // The rows are [1, 0, 2] and [0, 3, 0].
    let offsets = stream.clone_htod(&[0, 2, 3])?;
    let columns = stream.clone_htod(&[0, 2, 1])?;
    let values = stream.clone_htod(&[1.0, 2.0, 3.0])?;
    let plan = ops.plan_spmv(Csr {
        offsets: offsets.as_view(),
        columns: columns.as_view(),
        values: values.as_view(),
        shape: [2, 3],
    })?;
    let x = stream.clone_htod(&[1.0, 10.0, 100.0])?;
    let mut y = stream.alloc_zeros(2)?;
    ops.spmv(&plan, &x, &mut y, [1.0, 0.0])?;
    assert_eq!(stream.clone_dtoh(&y)?, [201.0, 30.0]);
    // ANCHOR_END: spmv
    Ok(())
}

fn decode(Device { ops, stream, .. }: &Device) -> Result<()> {
    // ANCHOR: decode
    use measured_ops::{Attention, KvCache, bf16};

    let shape = Attention {
        sequences: 1,
        query_heads: 4,
        kv_heads: 1,
        head_size: 64,
        scale: 0.125,
    };
    // The cache has room for 32 tokens, and holds 20.
    let ones = |n| stream.clone_htod(&vec![bf16::ONE; n]);
    let cache = KvCache {
        keys: &ones(32 * 64)?,
        values: &ones(32 * 64)?,
        page_size: 32,
        pages: None,
        lengths: Some(&stream.clone_htod(&[20])?),
    };
    let (queries, mut out) = (ones(4 * 64)?, stream.alloc_zeros(4 * 64)?);
    ops.decode(&queries, cache, &mut out, shape)?;
    assert_eq!(stream.clone_dtoh(&out)?, [bf16::ONE; 4 * 64]);
    // ANCHOR_END: decode
    Ok(())
}
