//! Sorting keys and pairs.

use cudarc::driver::DeviceRepr;
use measured_ops::sort::{Key, Order, Tiling};
use proptest::prelude::*;
use std::cmp::Ordering;

use crate::graphs::capture;
use crate::refusals::assert_refused;
use crate::support::{CARDS, Card, Device, offset, on};

/// Scattered bits, of which only those in `mask` vary.
fn bits(n: usize, mask: u32) -> Vec<u32> {
    let scatter = |i: u64| i.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let scatter = |i| (scatter(scatter(i as u64 + 1) >> 29) >> 32) as u32;
    (0..n).map(|i| scatter(i) | !mask).collect()
}

struct Case {
    bits: Vec<u32>,
    order: Order,
    has_values: bool,
    tiling: Option<Tiling>,
    offsets: [usize; 2],
}

impl Case {
    fn check<K: Key + DeviceRepr + Default + Copy>(
        &self,
        device: &Device,
        (from_bits, to_bits): (impl Fn(u32) -> K, impl Fn(K) -> u32),
        compare: fn(&K, &K) -> Ordering,
    ) {
        let Self { order, tiling, offsets: [from, to], .. } = *self;
        let keys = Vec::from_iter(self.bits.iter().map(|&it| from_bits(it)));
        let (ops, n) = (&device.ops, keys.len());
        let mut right = Vec::from_iter(0..n as u32);
        let (input, values) =
            (device.input(&keys, from), device.input(&right, to));
        right.sort_by(|&a, &b| {
            let by = compare(&keys[a as usize], &keys[b as usize]);
            if order == Order::Ascending { by } else { by.reverse() }
        });

        let (mut out, mut moved) =
            (device.output(n, to), device.output(n, from));
        if self.has_values {
            let sorted = (&mut out.view_mut(), &mut moved.view_mut());
            ops.sort_pairs_by(
                (&input.view(), &values.view()),
                sorted,
                order,
                tiling,
            )
            .unwrap();
            assert!(device.read(&moved) == right);
        } else {
            ops.sort_keys_by(&input.view(), &mut out.view_mut(), order, tiling)
                .unwrap();
        }
        let right = right.iter().map(|&i| self.bits[i as usize]);
        assert!(device.read(&out).into_iter().map(to_bits).eq(right));
    }

    fn check_as(&self, device: &Device, kind: usize) {
        match kind % 3 {
            0 => self.check(device, (|it| it, |it| it), u32::cmp),
            1 => self.check(device, (|it| it as i32, |it| it as u32), i32::cmp),
            _ => self.check(
                device,
                (f32::from_bits, f32::to_bits),
                f32::total_cmp,
            ),
        }
    }
}

/// The floats take in NaNs of both signs, and the last mask gives only the key
/// that pads a tile.
#[test]
fn a_sort_is_stable_for_any_length_type_order_and_offset() {
    for card in &CARDS[..2] {
        on(*card, |device| {
            let n = prop_oneof![0..40_usize, 4090..4100_usize, 0..18_000_usize];
            let mask = prop_oneof![2 => Just(!0), 2 => Just(0x8001_0103), 1 => Just(0)];
            let cases =
                (n, mask, 0..3_usize, any::<[bool; 2]>(), [offset(), offset()]);
            device.try_cases(
                30,
                cases,
                |(n, mask, kind, [is_up, has_values], offsets)| {
                    let order = if is_up {
                        Order::Ascending
                    } else {
                        Order::Descending
                    };
                    let bits = bits(n, mask);
                    Case { bits, order, has_values, tiling: None, offsets }
                        .check_as(device, kind);
                },
            );
            let sweeps = match device.ops.card().arch {
                90 => "histograms onesweep_keys_small onesweep_pairs_small",
                _ => {
                    "histograms_plain onesweep_keys_plain onesweep_pairs_plain"
                }
            };
            device.assert_launched(&format!(
                "sort_keys_alone sort_pairs_alone {sweeps}"
            ));
        });
    }
}

#[test]
fn every_tiling_sorts_whole_and_partial_tiles() {
    on(Card::H200, |device| {
        for has_values in [false, true] {
            for (kind, tiling) in
                device.ops.sort_tilings(has_values).into_iter().enumerate()
            {
                // The smallest has more tiles than a look-back reads at once.
                let bits = bits(41_003, !0);
                let (order, tiling) = (Order::Ascending, Some(tiling));
                Case { bits, order, has_values, tiling, offsets: [0, 0] }
                    .check_as(device, kind);
            }
        }
        device.assert_launched(
            "histograms onesweep_keys_small onesweep_keys_medium \
             onesweep_keys_large onesweep_pairs_small onesweep_pairs_large",
        );
    });
}

#[test]
fn a_graph_sorts_new_keys_at_each_replay() {
    on(Card::H200, |device| {
        let n = 9000;
        let (mut keys, mut out) = (device.output(n, 0), device.output(n, 0));
        let graph = capture(device, || {
            let (keys, out) = (&keys.view(), &mut out.view_mut());
            device.ops.sort_keys(keys, out, Order::Ascending).unwrap();
        });
        for mask in [!0, 0xff00] {
            let mut bits = bits(n, mask);
            device.stream.memcpy_htod(&bits, &mut keys.view_mut()).unwrap();
            graph.launch().unwrap();
            bits.sort_unstable();
            assert!(device.read(&out) == bits);
        }
    });
}

#[test]
fn a_sort_names_what_does_not_fit() {
    on(Card::T4, |device| {
        let (keys, mut out) =
            (device.input(&[1_u32; 6], 0), device.output(6, 0));
        let (keys, out, mut moved) =
            (&keys.view(), &mut out.view_mut(), device.output(6, 0));
        let (ops, up) = (&device.ops, Order::Ascending);
        assert_refused(
            ops.sort_keys(&keys.slice(1..), out, up),
            "`sorted` has 6",
        );
        assert_refused(
            ops.sort_keys_by(keys, out, up, Tiling::Large),
            "choose from [Medium]",
        );
        let sorted = (out, &mut moved.view_mut());
        assert_refused(
            ops.sort_pairs((keys, &keys.slice(1..)), sorted, up),
            "`values` has 5",
        );
        device.assert_launched("");
    });
}
