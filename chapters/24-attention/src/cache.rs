//! The KV cache, and where in it each token of each sequence is kept.

use lab::bf16;
use lab::prelude::*;

use crate::reference::Token;
use crate::shape::{HEAD, KV_HEADS};

/// A token's keys in one layer. It has as many values.
pub const TOKEN_NUMBERS: usize = KV_HEADS * HEAD;
pub const TOKEN_BYTES: usize = 2 * TOKEN_NUMBERS * size_of::<bf16>();

pub struct Layout {
    pub lengths: Vec<usize>,
    pub kv_heads: usize,
    pub head_size: usize,
    pub page_size: usize,
    pub pages_each: usize,
    /// For each sequence, its pages in order. Spare entries are zero.
    pub table: Vec<i32>,
}

pub fn longest(lengths: &[usize]) -> usize {
    lengths.iter().copied().fold(1, usize::max)
}

impl Layout {
    /// One page for each sequence, as long as the longest.
    pub fn contiguous(lengths: &[usize]) -> Self {
        let (page_size, lengths) = (longest(lengths), lengths.to_vec());
        let table = (0..lengths.len() as i32).collect();
        Self {
            lengths,
            kv_heads: KV_HEADS,
            head_size: HEAD,
            page_size,
            pages_each: 1,
            table,
        }
    }

    /// Just enough pages for each sequence, taken from the pool at random.
    pub fn paged(lab: &Lab, lengths: &[usize], page_size: usize) -> Self {
        let needs = lengths.iter().map(|length| length.div_ceil(page_size));
        let pages = needs.clone().sum();
        let lots = lab.random::<u32>(pages);
        let mut free = Vec::from_iter(0..pages as i32);
        free.sort_by_key(|&page| lots[page as usize]);

        let pages_each = longest(lengths).div_ceil(page_size);
        let mut table = vec![0; lengths.len() * pages_each];
        for (entries, need) in table.chunks_mut(pages_each).zip(needs) {
            entries[..need].copy_from_slice(&free.split_off(free.len() - need));
        }
        Self {
            lengths: lengths.to_vec(),
            kv_heads: KV_HEADS,
            head_size: HEAD,
            page_size,
            pages_each,
            table,
        }
    }

    /// How long the keys must be, and the values.
    pub fn numbers(&self) -> usize {
        let pages = self.table.iter().max().map_or(0, |&last| last + 1);
        pages as usize * self.page_size * self.kv_heads * self.head_size
    }

    /// For each token, the index at which its key, or its value, starts.
    pub fn rows(&self, sequence: usize, kv_head: usize) -> Vec<usize> {
        let pages = &self.table[sequence * self.pages_each..];
        let row = |token| {
            let page = pages[token / self.page_size] as usize;
            let slot = token % self.page_size;
            ((page * self.kv_heads + kv_head) * self.page_size + slot)
                * self.head_size
        };
        (0..self.lengths[sequence]).map(row).collect()
    }
}

pub struct Cache {
    pub keys: Input<bf16>,
    pub values: Input<bf16>,
}

impl Cache {
    /// Large batches share one of these, since it is slow to make.
    pub fn random(lab: &Lab, tokens: usize) -> Result<Self> {
        lab.require_memory(tokens * TOKEN_BYTES)?;
        let random = || lab.random_input(tokens * TOKEN_NUMBERS);
        Ok(Self { keys: random()?, values: random()? })
    }

    /// Slots that hold no token are NaN, which spoils any result that uses one.
    pub fn fitting(lab: &Lab, layout: &Layout) -> Result<Self> {
        let fill = || {
            let random = lab.random(layout.numbers());
            let mut filled = vec![bf16::NAN; random.len()];
            let heads = layout.kv_heads;
            let rows = |i| layout.rows(i / heads, i % heads);
            for row in (0..layout.lengths.len() * heads).flat_map(rows) {
                let row = row..row + layout.head_size;
                filled[row.clone()].copy_from_slice(&random[row]);
            }
            lab.input(filled)
        };
        Ok(Self { keys: fill()?, values: fill()? })
    }

    /// Each token's key and value run on to the end of the cache.
    pub fn tokens(&self, rows: Vec<usize>) -> Vec<Token<'_>> {
        let (keys, values) = (&self.keys.host, &self.values.host);
        let token = |at: usize| (&keys[at..], &values[at..]);
        rows.into_iter().map(token).collect()
    }
}
