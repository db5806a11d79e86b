//! Both products, by the plans that they choose and by every other.

use measured_ops::{Shape, bf16, gemm, sgemm};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{CARDS, Card, Device, in_bf16, offset, on, whole_numbers};

/// Half of them have aligned rows.
fn shape(most: [usize; 3]) -> impl Strategy<Value = Shape> {
    let sides = most.map(|most| prop_oneof![1 => 0..3_usize, 5 => 0..most]);
    (sides, any::<bool>()).prop_map(|(sides, in_eights)| {
        sides
            .map(|side| if in_eights { side.next_multiple_of(8) } else { side })
    })
}

fn offsets() -> impl Strategy<Value = [usize; 3]> {
    prop_oneof![Just([0; 3]), [offset(), offset(), offset()]]
}

fn check_sgemm(
    device: &Device,
    plan: Option<sgemm::Plan>,
    (shape @ [m, n, k], offsets, scales @ [alpha, beta]): (
        Shape,
        [usize; 3],
        [f32; 2],
    ),
) {
    let [a, b, old] = [(m * k, 1), (k * n, 99), (m * n, 7)]
        .map(|(n, seed)| whole_numbers(n, seed));
    // What BLAS would not read is never written here.
    let given = |values: &[f32], scale, offset| match scale {
        0.0 => device.output(values.len(), offset),
        _ => device.input(values, offset),
    };
    let (on_a, on_b) =
        (given(&a, alpha, offsets[0]), given(&b, alpha, offsets[1]));
    let mut c = given(&old, beta, offsets[2]);
    let (on_a, on_b, mut on_c) = (on_a.view(), on_b.view(), c.view_mut());
    match plan {
        Some(plan) => {
            device.ops.sgemm_by(plan, &on_a, &on_b, &mut on_c, scales)
        }
        None => device.ops.sgemm(&on_a, &on_b, &mut on_c, shape, scales),
    }
    .unwrap();
    let right = (0..m * n).map(|at| {
        let terms = (0..k).map(|i| a[at / n * k + i] * b[i * n + at % n]);
        alpha * terms.sum::<f32>() + beta * old[at]
    });
    assert_eq!(device.read(&c), Vec::from_iter(right));
}

fn scales() -> impl Strategy<Value = [f32; 2]> {
    [select(&[1.0, 1.0, -0.5, 0.0][..]), select(&[0.0, 1.0, 2.5][..])]
}

#[test]
fn sgemm_takes_any_shape_offset_alpha_and_beta_on_every_card() {
    for card in CARDS {
        on(card, |device| {
            let cases = (shape([80, 150, 70]), offsets(), scales());
            device.try_cases(14, cases, |case| check_sgemm(device, None, case));
        });
    }
}

#[test]
fn a_card_with_no_dependent_launch_adds_up_a_split_sgemm() {
    on(Card::T4, |device| {
        let shape = [70, 131, 50];
        let plan = sgemm::Plan::new(shape, sgemm::TILINGS[0]).splitting(3, 2);
        device.try_cases(3, offsets(), |offsets| {
            check_sgemm(device, Some(plan), (shape, offsets, [2.0, -1.0]));
        });
        device.assert_launched("add_parts_f32 sgemm_64x128_sm_75");
    });
}

#[test]
fn sgemm_is_right_by_every_plan() {
    on(Card::H200, |device| {
        let case = (shape([70, 140, 100]), offsets(), scales());
        let choices = (
            select(&sgemm::TILINGS[..]),
            0..5_usize,
            1..4_usize,
            any::<bool>(),
        );
        device.try_cases(
            50,
            (case, choices),
            |(case, (tiling, tiles, steps, packs))| {
                let mut plan =
                    sgemm::Plan::new(case.0, tiling).splitting(tiles, steps);
                plan.packs = [packs; 2];
                check_sgemm(device, Some(plan), case);
            },
        );
        device.assert_launched(
            "add_parts_early sgemm_16x128 sgemm_16x128_unaligned sgemm_32x64 \
             sgemm_32x64_unaligned sgemm_64x128 sgemm_64x128_packed \
             sgemm_64x128_unaligned pack_a pack_b sgemm_64x128_padded",
        );
    });
}

#[test]
fn sgemm_packs_both_factors_if_any_row_of_b_or_c_is_unaligned() {
    on(Card::H200, |device| {
        for (shape, offsets) in [
            ([1, 1, 1], [0; 3]),
            ([65, 129, 67], [0; 3]),
            ([32, 64, 16], [1, 3, 0]),
            ([95, 36, 130], [0, 0, 2]),
        ] {
            let whole = sgemm::Plan::new(shape, sgemm::TILINGS[0]);
            let mut plan = whole.splitting(1, 3);
            plan.packs = [false, true];
            check_sgemm(device, Some(plan), (shape, offsets, [2.0, -1.0]));
        }
        device.assert_launched(
            "add_parts_early pack_a pack_b sgemm_64x128_padded",
        );
    });
}

#[test]
fn sgemm_packs_only_a_if_b_and_c_are_aligned_whatever_m_is() {
    on(Card::H200, |device| {
        for (shape, offsets) in [
            ([1, 4, 1], [0; 3]),
            ([65, 132, 67], [1, 0, 0]),
            ([129, 8, 16], [3, 0, 0]),
        ] {
            let whole = sgemm::Plan::new(shape, sgemm::TILINGS[0]);
            let mut plan = whole.splitting(1, 3);
            plan.packs = [true, false];
            check_sgemm(device, Some(plan), (shape, offsets, [2.0, -1.0]));
        }
        device.assert_launched("add_parts_early pack_a sgemm_64x128_packed");
    });
}

fn check_gemm(
    device: &Device,
    plan: impl FnOnce(Shape) -> gemm::Plan,
    (shape @ [m, n, k], offsets): (Shape, [usize; 3]),
) {
    let (a, b) = (whole_numbers(m * k, 1), whole_numbers(n * k, 99));
    let input = |values: &[f32], offset| device.input(&in_bf16(values), offset);
    let (on_a, on_b) = (input(&a, offsets[0]), input(&b, offsets[1]));
    let mut c = device.output(m * n, offsets[2]);
    device
        .ops
        .gemm_by(plan, &on_a.view(), &on_b.view(), &mut c.view_mut(), shape)
        .unwrap();
    let right = (0..m * n).map(|at| {
        let terms = (0..k).map(|i| a[at / n * k + i] * b[at % n * k + i]);
        bf16::from_f32(terms.sum())
    });
    assert_eq!(device.read(&c), Vec::from_iter(right));
}

#[test]
fn gemm_takes_any_shape_and_offset_on_every_card() {
    for card in CARDS {
        on(card, |device| {
            let plan = |shape| gemm::Plan::choose(shape, device.ops.card().sms);
            let cases = (shape([135, 70, 100]), offsets());
            device.try_cases(14, cases, |case| check_gemm(device, plan, case));
        });
    }
}

#[test]
fn gemm_is_right_by_every_plan() {
    on(Card::H200, |device| {
        let shapes = prop_oneof![shape([400, 400, 70]), shape([70, 70, 700])];
        let choices = (
            select(&gemm::TILINGS[..]),
            any::<bool>(),
            1..4_usize,
            0..4_usize,
            1..4_usize,
        );
        let cases = ((shapes, Just([0; 3])), choices);
        device.try_cases(
            36,
            cases,
            |(case, (tiling, paired, band, tiles, steps))| {
                let plan = |shape| {
                    let plan = gemm::Plan::new(shape, tiling, paired);
                    plan.in_bands_of(band).splitting(tiles, steps)
                };
                check_gemm(device, plan, case);
            },
        );
        device.assert_launched(
            "add_parts_bf16 gemm_128x160 gemm_128x192 gemm_128x256 gemm_64x128 \
             gemm_64x64 resize",
        );
    });
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Scratch memory stays small, and a grid's second side within its limit.
    #[test]
    fn no_shape_is_split_into_more_than_a_few_waves(
        powers in [0.0..22.0_f64, 0.0..22.0, 0.0..30.0],
        sms in 1..200_usize,
    ) {
        let shape = powers.map(|power| power.exp2() as usize);
        let card = measured_ops::Card { arch: 90, sms, l2_bytes: 0 };
        let bf16 = gemm::Plan::choose(shape, sms).schedule();
        prop_assert!(bf16.split * bf16.parts <= sms);
        let floats = sgemm::Plan::choose(shape, card).schedule();
        prop_assert!(floats.split * floats.parts <= 8 * sms);
    }
}
