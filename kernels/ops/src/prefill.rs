//! Attention for a run of new tokens in each sequence: chapter 26.

use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES as MAX_SHARED;
use cudarc::driver::sys::CUtensorMap;
use cudarc::driver::{
    DevicePtr, DevicePtrMut, DeviceRepr, LaunchConfig, PushKernelArg,
};
use half::bf16;
use kernels::KernelFile;
use std::f32::consts::LOG2_E;

use crate::built::prefill::{BOX_ROWS, PANEL, SHARED_BYTES, THREADS, TOKENS};
use crate::built::{FLASH, PREFILL, PREFILL_PLAIN, flash, prefill_plain};
use crate::decode::Attention;
use crate::device::{
    Card, Loader, Ops, Result, Use, elements, grid, int, is_aligned, require,
};
use crate::tensor_map::tensor_map;

/// The share of L2 that the keys and values of a band of heads aim for.
const BAND_IN_L2: usize = 4;

/// The shape of a prefill. Queries and results are
/// [sequence][token][head][head_size]. Keys and values are
/// [sequence][KV head][room][head_size], as a [`crate::KvCache`] with no pages.
#[derive(Clone, Copy, Debug)]
pub struct Prefill {
    /// Its scale must be positive.
    pub attention: Attention,
    /// The queries in each sequence.
    pub tokens: usize,
    /// The keys in each sequence, out of `room`. The rest are never read.
    pub context: usize,
    pub room: usize,
    /// If so, the queries are the context's last tokens, and see no later keys.
    pub is_causal: bool,
}

/// `Prefill`, in `problem.cuh`. It is public for the sake of kernels of your own
/// that use that header.
#[repr(C)]
pub struct Arguments {
    arrays: [u64; 4],
    schedule: [i32; 8],
    sizes: [i32; 7],
    scale: f32,
}

/// `HopperPrefill`, in `feed.cuh`, and public for the same reason.
#[repr(C)]
pub struct HopperArguments {
    maps: [CUtensorMap; 4],
    prefill: Arguments,
    tickets: u64,
}

// SAFETY: it is plain data.
unsafe impl DeviceRepr for Arguments {}
// SAFETY: it is plain data.
unsafe impl DeviceRepr for HopperArguments {}

impl<L: Loader> Ops<L> {
    /// With no context, the results are zeros. Scaled scores must be finite and
    /// under 2^31 in size, or a row may come out as NaNs.
    pub fn prefill(
        &self,
        queries: &impl DevicePtr<bf16>,
        keys: &impl DevicePtr<bf16>,
        values: &impl DevicePtr<bf16>,
        out: &mut impl DevicePtrMut<bf16>,
        shape: Prefill,
    ) -> Result<()> {
        let Prefill { attention, tokens, room, .. } = shape;
        let Attention { sequences, query_heads, kv_heads, head_size, .. } =
            attention;
        shape.check()?;
        let of_queries = [sequences, tokens, query_heads, head_size];
        self.check("queries", queries, &of_queries)?;
        self.check("keys", keys, &[sequences, kv_heads, room, head_size])?;
        self.check("values", values, &[sequences, kv_heads, room, head_size])?;
        self.check("out", out, &of_queries)?;
        if out.is_empty() {
            return Ok(());
        } else if shape.context == 0 {
            return Ok(self.stream.memset_zeros(out)?);
        }
        let (queries, _q) = queries.device_ptr(&self.stream);
        let (keys, _k) = keys.device_ptr(&self.stream);
        let (values, _v) = values.device_ptr(&self.stream);
        let (out, _o) = out.device_ptr_mut(&self.stream);
        let arrays = [queries, keys, values, out];

        // ANCHOR: rule
        let in_tiles = self.can_run(&FLASH) && is_aligned(arrays);
        let is_hopper = in_tiles && self.can_run(&PREFILL);
        let (flash, plain) = (
            [flash::QUERIES, flash::THREADS],
            [prefill_plain::QUERIES, prefill_plain::THREADS],
        );
        let (file, name, block) = match head_size {
            128 if is_hopper => {
                return self.persistent("prefill_128", arrays, shape);
            }
            64 if is_hopper => {
                return self.persistent("prefill_64", arrays, shape);
            }
            128 if in_tiles => (&FLASH, "flash_128", flash),
            64 if in_tiles => (&FLASH, "flash_64", flash),
            _ => (&PREFILL_PLAIN, "prefill_plain", plain),
        };
        self.block_for_each_tile((file, name), block, arrays, shape)
        // ANCHOR_END: rule
    }

    fn block_for_each_tile(
        &self,
        (file, name): (&KernelFile, &'static str),
        [queries, threads]: [usize; 2],
        arrays: [u64; 4],
        shape: Prefill,
    ) -> Result<()> {
        let arguments = Arguments::new(shape, arrays, queries, self.card)?;
        let config = grid(arguments.jobs(), threads)?;
        let kernel = self.kernel(file, name)?;
        let mut launch = self.stream.launch_builder(&kernel);
        // SAFETY: the arrays have been checked against the shape.
        unsafe { launch.arg(&arguments).launch(config) }?;
        Ok(())
    }

    // ANCHOR: launch
    fn persistent(
        &self,
        name: &'static str,
        arrays: [u64; 4],
        shape: Prefill,
    ) -> Result<()> {
        let tickets = self.workspace(Use::Counters, 4)?;
        let arguments =
            HopperArguments::new(shape, arrays, tickets, self.card)?;
        let config = arguments.config(self.card)?;
        let kernel = self.kernel(&PREFILL, name)?;
        kernel.set_attribute(MAX_SHARED, SHARED_BYTES as i32)?;
        let mut launch = self.stream.launch_builder(&kernel);
        // SAFETY: the arrays have been checked against the shape.
        unsafe { launch.arg(&arguments).launch(config) }?;
        Ok(())
    }
    // ANCHOR_END: launch
}

impl Prefill {
    fn check(self) -> Result<()> {
        let Self { attention, tokens, context, room, is_causal } = self;
        attention.check_heads()?;
        let scale = attention.scale;
        require!(
            scale > 0.0 && (scale * LOG2_E).is_finite(),
            "the scale is {scale}, and must be positive: the usual one is 1 over \
             the root of the head size"
        );
        require!(
            context <= room,
            "the context is {context} tokens, but there is room for only {room}"
        );
        require!(
            !is_causal || tokens <= context,
            "there are {tokens} queries but only {context} keys: with a causal \
             mask, the keys must include the queries' own"
        );
        int("the tokens and the room together", tokens.saturating_add(room))?;
        let width = elements(&[attention.query_heads, attention.head_size])?;
        int("the width of a token's queries", width).map(drop)
    }
}

impl Arguments {
    /// For jobs of this many `queries`. The arrays are the addresses of the
    /// queries, keys, values and results, and none may be empty.
    pub fn new(
        shape: Prefill,
        arrays: [u64; 4],
        queries: usize,
        card: Card,
    ) -> Result<Self> {
        let Prefill { attention: a, tokens, context, room, is_causal } = shape;
        shape.check()?;
        let (down, across) = (
            elements(&[a.sequences, a.query_heads])?,
            tokens.div_ceil(queries),
        );
        int("the number of tiles of queries", elements(&[down, across])?)?;
        let group = a.query_heads / a.kv_heads;
        let kv_head_bytes = 2 * context * a.head_size * size_of::<bf16>();
        let fit = (card.l2_bytes / BAND_IN_L2 / kv_head_bytes).max(1);
        let band = group * band_of(down / group, fit);
        let lead = if is_causal { context - tokens } else { context };
        let sizes =
            [a.query_heads, group, a.head_size, tokens, context, room, lead];
        Ok(Self {
            arrays,
            schedule: [down, across, band, 0, 0, 0, 0, 0].map(|it| it as i32),
            sizes: sizes.map(|it| it as i32),
            scale: a.scale * LOG2_E,
        })
    }

    /// The tiles of queries, over all heads and sequences.
    pub fn jobs(&self) -> usize {
        let [down, across, ..] = self.schedule;
        (down * across) as usize
    }
}

/// The KV heads in a band: about `fit`, with no sliver left over, whose long
/// jobs would start last and run alone.
fn band_of(kv_heads: usize, fit: usize) -> usize {
    kv_heads.div_ceil(((kv_heads + fit / 2) / fit).max(1))
}

impl HopperArguments {
    /// The arrays must be aligned to 16 bytes, and `tickets` is the address of a
    /// `u32` that is zero.
    pub fn new(
        shape: Prefill,
        arrays @ [queries, keys, values, out]: [u64; 4],
        tickets: u64,
        card: Card,
    ) -> Result<Self> {
        let prefill = Arguments::new(shape, arrays, TOKENS, card)?;
        // ANCHOR: maps
        let Prefill { attention: a, tokens, context, room, .. } = shape;
        let (size, width) = (a.head_size, a.query_heads * a.head_size);
        let of_queries = |address, rows| {
            let sides = [a.sequences, tokens, width];
            let pitches = [tokens * width, width];
            tensor_map(address, sides, &pitches, [1, rows, PANEL])
        };
        let of_cache = |address| {
            let sides = [a.sequences * a.kv_heads, context, size];
            tensor_map(address, sides, &[room * size, size], [1, TOKENS, PANEL])
        };
        let maps = [
            of_queries(queries, TOKENS)?,
            of_cache(keys)?,
            of_cache(values)?,
            of_queries(out, BOX_ROWS)?,
        ];
        // ANCHOR_END: maps
        Ok(Self { maps, prefill, tickets })
    }

    /// A block for each SM, if there are that many jobs.
    pub fn config(&self, card: Card) -> Result<LaunchConfig> {
        let config = grid(self.prefill.jobs().min(card.sms), THREADS)?;
        Ok(LaunchConfig { shared_mem_bytes: SHARED_BYTES as u32, ..config })
    }
}

#[cfg(test)]
mod tests {
    use super::band_of;

    #[test]
    fn a_sliver_joins_the_other_bands() {
        let cases = [(8, 7), (32, 7), (24, 11), (8, 1), (1, 30)];
        assert_eq!(cases.map(|(all, fit)| band_of(all, fit)), [8, 7, 12, 1, 1]);
    }
}
