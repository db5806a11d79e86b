//! The library's attention, on any batch.

use lab::bf16;
use lab::prelude::*;
use ops::{Attention, KvCache, Pages};

use crate::batch::Batch;
use crate::cache::Layout;
use crate::shape::GROUP;

/// Checks it, and hands it to `then`. The lengths are always in device memory.
pub fn check(
    lab: &Lab,
    (name, label): (&str, &str),
    batch: &Batch,
    then: impl FnOnce(&mut Verified) -> Result<()>,
) -> Result<()> {
    let ops = lab::ops!(lab)?;
    let &Layout {
        ref lengths,
        kv_heads,
        head_size,
        page_size,
        pages_each,
        ref table,
    } = &batch.layout;
    let is_paged = !table.iter().copied().eq(0..lengths.len() as i32);
    let lists = [table.clone(), lengths.iter().map(|&n| n as i32).collect()];
    let [table, on_device] = lists.map(|list| lab.input(list));
    let (table, on_device, used) =
        (table?, on_device?, ..batch.layout.numbers());
    let (keys, values) = (batch.cache.keys.view(), batch.cache.values.view());
    let pages = Pages { table: &table.view(), each: pages_each };
    let cache = KvCache {
        keys: &keys.slice(used),
        values: &values.slice(used),
        page_size,
        pages: is_paged.then_some(pages),
        lengths: Some(&on_device.view()),
    };
    let shape = Attention {
        sequences: lengths.len(),
        query_heads: GROUP * kv_heads,
        kv_heads,
        head_size,
        scale: (head_size as f32).sqrt().recip(),
    };
    let attend = |queries: &CudaView<bf16>, out: &mut CudaViewMut<bf16>| {
        Ok(ops.decode(queries, cache, out, shape)?)
    };
    batch.check(lab, batch.case(name, label), attend, then)
}

pub fn time(lab: &Lab, names: (&str, &str), batch: &Batch) -> Result<()> {
    check(lab, names, batch, |checked| checked.time())
}
