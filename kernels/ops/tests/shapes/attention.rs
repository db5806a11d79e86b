//! Decode attention, with any batch, heads and pages.

use measured_ops::{Attention, KvCache, Pages, bf16};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{Buffer, CARDS, Card, Device, offset, on, whole_numbers};

/// A batch on the device. Its table is in reverse order.
pub struct Batch {
    shape: Attention,
    page_size: usize,
    pages_each: Option<usize>,
    host: [Vec<f32>; 3],
    device: [Buffer<bf16>; 3],
    table: Buffer<i32>,
    pub lengths: Buffer<i32>,
    /// Whether the library is given the lengths, or takes every page as full.
    has_lengths: bool,
    pub out: Buffer<bf16>,
}

/// KV heads, the query heads for each, and their size.
type Heads = (usize, usize, usize);

impl Batch {
    pub fn new(
        device: &Device,
        lengths: &[i32],
        (kv_heads, group, head_size): Heads,
        (page_size, pages_each): (usize, Option<usize>),
        offset: usize,
    ) -> Self {
        let (sequences, query_heads) = (lengths.len(), kv_heads * group);
        let shape = Attention {
            sequences,
            query_heads,
            kv_heads,
            head_size,
            scale: 0.02,
        };
        let pages = sequences * pages_each.unwrap_or(1);
        let (queries, cached) = (
            sequences * query_heads * head_size,
            pages * kv_heads * page_size * head_size,
        );
        let host = [(queries, 1), (cached, 77), (cached, 4242)]
            .map(|(n, seed)| whole_numbers(n, seed));
        let upload = |values: &Vec<f32>| {
            device.input(
                &Vec::from_iter(values.iter().map(|&x| bf16::from_f32(x))),
                offset,
            )
        };
        Self {
            shape,
            page_size,
            pages_each,
            device: host.each_ref().map(upload),
            host,
            table: device.input(&Vec::from_iter((0..pages as i32).rev()), 1),
            lengths: device.input(lengths, 1),
            has_lengths: true,
            out: device.output(queries, offset),
        }
    }

    pub fn queue(&mut self, device: &Device) {
        let [queries, keys, values] = self.device.each_ref().map(Buffer::view);
        let (table, lengths) = (self.table.view(), self.lengths.view());
        let cache = KvCache {
            keys: &keys,
            values: &values,
            page_size: self.page_size,
            pages: self.pages_each.map(|each| Pages { table: &table, each }),
            lengths: self.has_lengths.then_some(&lengths),
        };
        device
            .ops
            .decode(&queries, cache, &mut self.out.view_mut(), self.shape)
            .unwrap();
    }

    pub fn check(&self, device: &Device) {
        let Attention { query_heads, kv_heads, head_size: size, scale, .. } =
            self.shape;
        let ([queries, keys, values], out) =
            (&self.host, device.read(&self.out));
        let (lengths, table) =
            (device.read(&self.lengths), device.read(&self.table));
        let (page_size, each) = (self.page_size, self.pages_each.unwrap_or(1));
        for (head, query) in queries.chunks(size).enumerate() {
            let sequence = head / query_heads;
            let kv_head = head % query_heads / (query_heads / kv_heads);
            let length =
                (lengths[sequence].max(0) as usize).min(each * page_size);
            let (mut total, mut sums) = (0.0, vec![0.0; size]);
            for token in 0..length {
                let page = match self.pages_each {
                    Some(_) => table[sequence * each + token / page_size],
                    None => sequence as i32,
                };
                let page = (page.max(0) as usize).min(table.len() - 1);
                let row = ((page * kv_heads + kv_head) * page_size
                    + token % page_size)
                    * size;
                let score: f32 =
                    query.iter().zip(&keys[row..]).map(|(q, k)| q * k).sum();
                let weight = f64::from(scale * score).exp();
                total += weight;
                for (sum, &value) in sums.iter_mut().zip(&values[row..]) {
                    *sum += weight * f64::from(value);
                }
            }
            for (sum, got) in sums.iter().zip(&out[head * size..]) {
                let right = if length == 0 { 0.0 } else { sum / total };
                // Weights and results are rounded to bf16, and values reach 3.
                let allowed =
                    right.abs() / 128.0 + 0.02 / (length.max(1) as f64).sqrt();
                assert!(
                    (got.to_f64() - right).abs() <= allowed,
                    "head {head}: {got}, not {right}"
                );
            }
        }
    }
}

#[test]
fn any_batch_is_right_on_every_card() {
    for card in CARDS {
        on(card, |device| {
            let lengths = vec(prop_oneof![0..3, 0..300], 0..4);
            let heads = (
                1..3_usize,
                select(&[1, 3, 8, 9][..]),
                select(&[128, 128, 64, 64, 80, 5][..]),
            );
            let paged = [(16, Some(19)), (48, Some(7)), (10, Some(30))];
            let pages = prop_oneof![Just((300, None)), select(paged.to_vec())];
            let cases = (lengths, heads, pages, offset());
            let count = if device.ops.card().arch == 90 { 24 } else { 6 };
            device.try_cases(
                count,
                cases,
                |(lengths, heads, pages, offset)| {
                    let mut batch =
                        Batch::new(device, &lengths, heads, pages, offset);
                    batch.queue(device);
                    batch.check(device);
                },
            );
            if count == 24 {
                // Every kernel for the tensor cores, whatever was drawn.
                for size in [64, 128] {
                    for pages in [(300, None), (16, Some(19))] {
                        let heads = (1, 3, size);
                        for lengths in [&[290, 1][..], &[290]] {
                            let mut batch =
                                Batch::new(device, lengths, heads, pages, 0);
                            batch.queue(device);
                            batch.check(device);
                        }
                    }
                }
                device.assert_launched(
                    "decode_128 decode_64 decode_paged_128 decode_paged_64 \
                     decode_split_128 decode_split_64 decode_plain",
                );
            }
        });
    }
}

#[test]
fn only_items_that_must_be_equally_long_are_cut_into_splits() {
    on(Card::H200, |device| {
        for (lengths, has_lengths, heads, kernel) in [
            (&[700][..], true, (2, 8, 128), "decode_split_128"),
            (&[1], true, (1, 3, 64), "decode_split_64"),
            (&[-1], true, (1, 1, 64), "decode_split_64"),
            (&[i32::MAX], true, (4, 1, 128), "decode_split_128"),
            (&[700, 700], false, (2, 3, 64), "decode_split_64"),
            (&[700, 700], true, (2, 3, 64), "decode_64"),
            // A group of two items, and more items than blocks.
            (&[700], true, (1, 9, 128), "decode_128"),
            (&[130], true, (5, 1, 128), "decode_128"),
        ] {
            let mut batch = Batch::new(device, lengths, heads, (700, None), 0);
            batch.has_lengths = has_lengths;
            batch.queue(device);
            batch.check(device);
            device.assert_launched(kernel);
        }
    });
}

#[test]
fn a_batch_may_have_more_sequences_than_a_warp_has_lanes() {
    on(Card::H200, |device| {
        let lengths = Vec::from_iter(
            (0..100).map(|i| if i % 33 == 1 { 140 } else { i % 5 }),
        );
        let mut batch =
            Batch::new(device, &lengths, (1, 2, 64), (140, None), 0);
        batch.queue(device);
        batch.check(device);
    });
}

#[test]
fn a_length_or_a_page_out_of_range_is_never_followed() {
    on(Card::H200, |device| {
        for size in [128, 6] {
            let lengths = [i32::MIN, i32::MAX, 33];
            let mut batch =
                Batch::new(device, &lengths, (1, 2, size), (16, Some(2)), 0);
            batch.table = device.input(&[0, 1, -1, i32::MAX, 6, i32::MIN], 0);
            batch.queue(device);
            batch.check(device);
        }
    });
}
