//! The sparse product.

use measured_ops::spmv::Csr;
use proptest::prelude::*;

use crate::graphs::capture;
use crate::refusals::assert_refused;
use crate::support::{Buffer, CARDS, Card, Device, offset, on, whole_numbers};

const COLS: usize = 101;

struct Matrix {
    offsets: Vec<i32>,
    columns: Vec<i32>,
    values: Vec<f32>,
}

struct OnDevice(Buffer<i32>, Buffer<i32>, Buffer<f32>);

impl Matrix {
    fn with_rows(lengths: impl IntoIterator<Item = usize>) -> Self {
        let mut offsets = vec![0];
        for length in lengths {
            offsets.push(offsets[offsets.len() - 1] + length as i32);
        }
        let n = offsets[offsets.len() - 1] as usize;
        let columns = (0..n).map(|i| (i * i % COLS) as i32).collect();
        Self { offsets, columns, values: whole_numbers(n, 1) }
    }

    fn upload(&self, device: &Device, offset: usize) -> OnDevice {
        OnDevice(
            device.input(&self.offsets, offset),
            device.input(&self.columns, offset),
            device.input(&self.values, offset),
        )
    }

    fn times(&self, x: &[f32]) -> Vec<f32> {
        let product = |i: i32| {
            self.values[i as usize] * x[self.columns[i as usize] as usize]
        };
        self.offsets
            .windows(2)
            .map(|it| (it[0]..it[1]).map(product).sum())
            .collect()
    }
}

impl OnDevice {
    fn csr(&self) -> Csr<'_> {
        let (offsets, columns, values) =
            (self.0.view(), self.1.view(), self.2.view());
        Csr { shape: [offsets.len() - 1, COLS], offsets, columns, values }
    }
}

fn check(
    device: &Device,
    matrix: &Matrix,
    offset: usize,
    [alpha, beta]: [f32; 2],
) {
    let (x, rows) = (whole_numbers(COLS, 2), matrix.offsets.len() - 1);
    let before = whole_numbers(rows, 3);
    let (a, input) = (matrix.upload(device, offset), device.input(&x, offset));
    let mut y = match beta {
        0.0 => device.output(rows, offset),
        _ => device.input(&before, offset),
    };
    let plan = device.ops.plan_spmv(a.csr()).unwrap();
    device
        .ops
        .spmv(&plan, &input.view(), &mut y.view_mut(), [alpha, beta])
        .unwrap();
    let right = matrix.times(&x).into_iter().zip(before);
    assert!(right.map(|(ax, y)| alpha * ax + beta * y).eq(device.read(&y)));
}

#[test]
fn a_product_is_exact_for_any_mix_of_rows() {
    for card in &CARDS[..2] {
        on(*card, |device| {
            // Runs of rows of one length, of which many span or fill a tile.
            let run = prop_oneof![
                (0..3000_usize, 0..3_usize),
                (0..90_usize, 0..70_usize),
                (1..3_usize, 660..680_usize),
                (Just(1), 0..9000_usize),
            ];
            let scales = prop_oneof![Just([1.0, 0.0]), Just([-2.0, 0.5])];
            let cases = (prop::collection::vec(run, 0..5), offset(), scales);
            device.try_cases(50, cases, |(runs, offset, scales)| {
                let lengths =
                    runs.iter().flat_map(|&(rows, length)| vec![length; rows]);
                check(device, &Matrix::with_rows(lengths), offset, scales);
            });
            device.assert_launched(match device.ops.card().arch {
                90 => "plan_tiles check_csr spmv_even add_carries",
                _ => "plan_tiles check_csr spmv_even_plain add_carries_plain",
            });
        });
    }
}

#[test]
fn a_row_may_end_anywhere_near_a_tiles_edge_or_span_more_tiles_than_a_warp() {
    on(Card::H200, |device| {
        for length in (669..675).chain(1342..1346).chain([80_000]) {
            check(device, &Matrix::with_rows([length, 0, 1]), 0, [1.0, 0.0]);
        }
    });
}

#[test]
fn an_infinity_stays_in_its_own_row() {
    on(Card::H200, |device| {
        let mut matrix = Matrix::with_rows([4; 1000]);
        matrix.values.fill(1.0);
        matrix.values[537] = f32::INFINITY;
        let (a, x) = (matrix.upload(device, 0), device.input(&[1.0; COLS], 0));
        let (plan, mut y) =
            (device.ops.plan_spmv(a.csr()).unwrap(), device.output(1000, 0));
        let graph = capture(device, || {
            device
                .ops
                .spmv(&plan, &x.view(), &mut y.view_mut(), [1.0, 0.0])
                .unwrap();
        });
        graph.launch().unwrap();
        assert!(device.read(&y) == matrix.times(&[1.0; COLS]));
    });
}

#[test]
fn a_plan_names_the_first_wrong_offset_or_column() {
    on(Card::T4, |device| {
        let refuse = |edit: fn(&mut Matrix), words| {
            let mut matrix = Matrix::with_rows([2, 0, 3]);
            edit(&mut matrix);
            let a = matrix.upload(device, 0);
            assert_refused(device.ops.plan_spmv(a.csr()).map(drop), words);
        };
        refuse(
            |a| a.offsets[0] = 1,
            "`offsets[0]` is 1, but they must rise from 0 to 5",
        );
        refuse(|a| a.offsets[2] = -7, "`offsets[2]` is -7");
        refuse(|a| a.offsets[1] = i32::MAX, "`offsets[1]` is 2147483647");
        refuse(|a| a.offsets[3] = 4, "`offsets[3]` is 4");
        refuse(|a| a.columns[4] = -1, "`columns[4]` is -1");
        refuse(
            |a| a.columns[3..].fill(101),
            "`columns[3]` is 101, but the matrix has 101",
        );
        refuse(|a| a.columns.push(0), "`columns` has 6");
    });
}
