//! The library's sorts of each type of key, in both orders, against the host's.

use cudarc::driver::DeviceRepr;
use lab::prelude::*;
use ops::sort::{Key, Order, Tiling};
use std::cmp::Ordering;

use crate::problem::same_as;

/// As floats, these are zeros, infinities and NaNs of both signs.
const EXTREMES: [u32; 6] =
    [0, 0x8000_0000, 0x7f80_0000, 0xff80_0000, 0x7fff_ffff, 0xffff_ffff];

pub fn run(lab: &Lab) -> Result<()> {
    for n in lab.pick(&[333, Tiling::Small.items(true) + 333], &[100_003]) {
        let mut bits = lab.random::<u32>(n);
        for key in bits.iter_mut().step_by(3) {
            *key = EXTREMES[*key as usize % EXTREMES.len()];
        }
        let (bits, float) = (lab.input(bits)?, f32::from_bits);
        check::<u32>(lab, &bits, |a, b| a.cmp(&b))?;
        check::<i32>(lab, &bits, |a, b| (a as i32).cmp(&(b as i32)))?;
        check::<f32>(lab, &bits, |a, b| float(a).total_cmp(&float(b)))?;
        let label = "Pairs of each type that came out as the host's did";
        lab.note("n", label, n as u64, Unit::Count);
    }
    Ok(())
}

/// The output is the keys' bits, and then the index that each came from.
fn check<K: Key + DeviceRepr>(
    lab: &Lab,
    bits: &Input<u32>,
    compare: impl Fn(u32, u32) -> Ordering,
) -> Result<()> {
    let (n, ops, view) = (bits.host.len(), lab::ops!(lab)?, bits.view());
    let indices = lab.input(Vec::from_iter(0..n as u32))?;
    // SAFETY: any 32 bits are a key.
    let keys = unsafe { view.transmute::<K>(n) }.context("a key's size")?;
    for order in [Order::Ascending, Order::Descending] {
        let (mut from, key) = (indices.host.clone(), |i| bits.host[i as usize]);
        from.sort_by(|&a, &b| match order {
            Order::Ascending => compare(key(a), key(b)),
            Order::Descending => compare(key(b), key(a)),
        });
        let right = [from.iter().map(|&i| key(i)).collect(), from].concat();
        let label = format!("{}, {order:?}", std::any::type_name::<K>());
        let (case, mut out) = (Case::new("pairs", label), lab.output(2 * n)?);
        lab.verify::<u32>(case, &mut out, &same_as(&right), |out| {
            let (mut sorted, mut values) = out.split_at_mut(n);
            // SAFETY: any key is 32 bits.
            let sorted = unsafe { sorted.transmute_mut::<K>(n) };
            let out = (&mut sorted.context("a key's size")?, &mut values);
            Ok(ops.sort_pairs((&keys, &indices.view()), out, order)?)
        })?;
    }
    Ok(())
}
