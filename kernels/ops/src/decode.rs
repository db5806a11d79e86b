//! Attention for one new token in each sequence: chapter 24.

use cudarc::driver::{DevicePtr, DevicePtrMut, DeviceRepr, PushKernelArg};
use half::bf16;

use crate::built::decode::{CHUNK, HEADS, PARTIAL_BYTES, THREADS, TILE};
use crate::built::decode_plain::MAX_HEAD_SIZE;
use crate::built::{DECODE, DECODE_PLAIN, prefill_plain};
use crate::device::{
    Loader, Ops, Result, Use, elements, grid, int, is_aligned, require,
};

const _: () = assert!(MAX_HEAD_SIZE == prefill_plain::MAX_HEAD_SIZE);

/// The shape of a batch. Queries and results are [sequence][head][head_size].
#[derive(Clone, Copy, Debug)]
pub struct Attention {
    pub sequences: usize,
    /// A multiple of `kv_heads`. Neighbours share a KV head.
    pub query_heads: usize,
    pub kv_heads: usize,
    /// Up to 128. The tensor cores take 64 and 128.
    pub head_size: usize,
    /// What the scores are multiplied by, usually 1 / √head_size.
    pub scale: f32,
}

impl Attention {
    pub(crate) fn check_heads(self) -> Result<()> {
        let Self { query_heads, kv_heads, head_size, .. } = self;
        require!(
            kv_heads > 0 && query_heads % kv_heads == 0,
            "{query_heads} query heads cannot share {kv_heads} KV heads: the \
             first must be a multiple of the second"
        );
        require!(
            head_size <= MAX_HEAD_SIZE,
            "the head size is {head_size}, and the limit is {MAX_HEAD_SIZE}"
        );
        Ok(())
    }
}

/// Keys and values, each [page][KV head][page_size][head_size].
#[derive(Clone, Copy)]
pub struct KvCache<'a> {
    pub keys: &'a dyn DevicePtr<bf16>,
    pub values: &'a dyn DevicePtr<bf16>,
    /// Tokens. The tensor cores need a multiple of 16 if there are `pages`.
    pub page_size: usize,
    /// With none, each sequence has the one page of its own number.
    pub pages: Option<Pages<'a>>,
    /// The tokens in each sequence. The kernel reads these, so a graph's replays
    /// follow them. With none, every page is full.
    pub lengths: Option<&'a dyn DevicePtr<i32>>,
}

/// For each sequence in turn, the numbers of `each` pages.
#[derive(Clone, Copy)]
pub struct Pages<'a> {
    pub table: &'a dyn DevicePtr<i32>,
    pub each: usize,
}

/// `Decode`, in `segment.cuh`.
#[repr(C)]
struct Arguments {
    queries_keys_values_out: [u64; 4],
    lengths_and_table: [u64; 2],
    partials_and_tickets: [u64; 2],
    sizes: [i32; 7],
    scale: f32,
}

// SAFETY: it is plain data.
unsafe impl DeviceRepr for Arguments {}

impl<L: Loader> Ops<L> {
    /// A sequence with no tokens gives zeros. The host cannot see the lengths or
    /// the table, so an entry that is out of range counts as the nearest that
    /// is in range.
    // ANCHOR: checks
    pub fn decode(
        &self,
        queries: &impl DevicePtr<bf16>,
        cache: KvCache,
        out: &mut impl DevicePtrMut<bf16>,
        shape: Attention,
    ) -> Result<()> {
        let Attention { sequences, query_heads, head_size, scale, .. } = shape;
        self.check("queries", queries, &[sequences, query_heads, head_size])?;
        self.check("out", out, &[sequences, query_heads, head_size])?;
        let (sizes, items) = self.check_cache(cache, shape)?;
        if out.is_empty() {
            return Ok(());
        }
        let stream = &*self.stream;
        let (queries, _q) = queries.device_ptr(stream);
        let (keys, _k) = cache.keys.device_ptr(stream);
        let (values, _v) = cache.values.device_ptr(stream);
        let (out, _o) = out.device_ptr_mut(stream);
        let lists = [cache.lengths, cache.pages.map(|pages| pages.table)];
        let lists = lists.map(|list| list.map(|it| it.device_ptr(stream)));
        // ANCHOR_END: checks

        // ANCHOR: launch
        let in_tiles = self.can_run(&DECODE)
            && matches!(head_size, 64 | 128)
            && is_aligned([queries, keys, values])
            && (cache.pages.is_none() || cache.page_size.is_multiple_of(TILE))
            && cache.page_size > 0;
        let on_an_sm = if in_tiles && head_size == 128 { 1 } else { 2 };
        let blocks = blocks_for(items, on_an_sm * self.card.sms);
        let splits = splits_for(cache, shape, blocks);
        let (file, name, splits) = match (head_size, cache.pages, splits) {
            _ if !in_tiles => (&DECODE_PLAIN, "decode_plain", None),
            (128, Some(_), _) => (&DECODE, "decode_paged_128", None),
            (128, None, None) => (&DECODE, "decode_128", None),
            (128, None, Some(_)) => (&DECODE, "decode_split_128", splits),
            (_, Some(_), _) => (&DECODE, "decode_paged_64", None),
            (_, None, None) => (&DECODE, "decode_64", None),
            (_, None, Some(_)) => (&DECODE, "decode_split_64", splits),
        };
        let mut config = grid(blocks, THREADS)?;
        config.grid_dim = splits.unwrap_or(config.grid_dim);
        let partials = 2 * HEADS * blocks * PARTIAL_BYTES;
        let arguments = Arguments {
            queries_keys_values_out: [queries, keys, values, out],
            lengths_and_table: (lists.each_ref())
                .map(|list| list.as_ref().map_or(0, |it| it.0)),
            partials_and_tickets: [
                self.workspace(Use::Parts, partials)?,
                self.workspace(Use::Counters, 4 * HEADS * blocks)?,
            ],
            sizes,
            scale,
        };
        let kernel = self.kernel(file, name)?;
        let mut launch = self.stream.launch_builder(&kernel);
        // SAFETY: every buffer has been checked against the sizes, and the
        // kernel clamps what it reads from the lists.
        unsafe { launch.arg(&arguments).launch(config) }?;
        // ANCHOR_END: launch
        Ok(())
    }

    /// Gives the kernel's sizes, and the items in the whole batch.
    fn check_cache(
        &self,
        KvCache { keys, values, page_size, pages, lengths }: KvCache,
        shape: Attention,
    ) -> Result<([i32; 7], usize)> {
        let Attention { sequences, query_heads, kv_heads, head_size, .. } =
            shape;
        shape.check_heads()?;
        let page = elements(&[kv_heads, page_size, head_size])?;
        let (count, each) = match pages {
            None => (sequences, 1),
            Some(Pages { table, each }) => {
                self.check("the table of pages", table, &[sequences, each])?;
                (keys.len() / page.max(1), each)
            }
        };
        self.check("keys", keys, &[count, kv_heads, page_size, head_size])?;
        self.check("values", values, &[count, kv_heads, page_size, head_size])?;
        if let Some(lengths) = lengths {
            self.check("lengths", lengths, &[sequences])?;
        }
        let longest = elements(&[each, page_size])?;
        require!(
            count > 0 || longest == 0 || sequences == 0,
            "the table names pages, but `keys` holds none"
        );
        int("the room for a sequence's tokens", longest)?;
        int("the number of queries", elements(&[sequences, query_heads])?)?;
        let group = query_heads / kv_heads;
        let items = sequences * kv_heads * group.div_ceil(HEADS);
        let chunks = items * longest.div_ceil(CHUNK).max(1);
        int("the batch's room, in chunks of tokens,", chunks)?;
        let sizes =
            [sequences, kv_heads, group, head_size, count, each, page_size];
        let mut counted = [0; 7];
        for (counted, size) in counted.iter_mut().zip(sizes) {
            *counted = int("a size", size)?;
        }
        Ok((counted, items))
    }
}

// ANCHOR: blocks
/// One wave, or a few blocks fewer if that gives each item whole blocks, or each
/// block whole items. If items are equally long, none need be cut unevenly.
fn blocks_for(items: usize, wave: usize) -> usize {
    let fits = |&n: &usize| n.is_multiple_of(items) || items.is_multiple_of(n);
    (wave - wave / 16..=wave).rfind(fits).unwrap_or(wave)
}

/// The grid of `Split`, if the items are sure to be equally long, each is a
/// whole KV head, and the blocks divide among them.
fn splits_for(
    cache: KvCache,
    Attention { sequences, query_heads, kv_heads, .. }: Attention,
    blocks: usize,
) -> Option<(u32, u32, u32)> {
    let items = sequences * kv_heads;
    let fits = (sequences == 1 || cache.lengths.is_none())
        && query_heads <= HEADS * kv_heads
        && blocks.is_multiple_of(items);
    fits.then_some(((blocks / items) as u32, kv_heads as u32, sequences as u32))
}
// ANCHOR_END: blocks

#[test]
fn a_wave_shrinks_a_little_to_divide_the_items_or_be_divided_by_them() {
    let items = [1, 8, 24, 128, 136, 250, 512, 2048];
    let blocks = [132, 128, 132, 128, 132, 125, 128, 128];
    assert_eq!(items.map(|items| blocks_for(items, 132)), blocks);
}
