//! The radix sort, of keys alone or of pairs.

use ops::sort::{Key, Order};
use ops::{Error, Ops, Result};

use crate::array::array;
use crate::status::Status;
use crate::streams::on_stream;

const KEY_U32: u32 = 0;
const KEY_I32: u32 = 1;
const KEY_F32: u32 = 2;

/// `values` and `sorted_values` may both be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn measured_sort(
    device: usize,
    stream: usize,
    keys: u64,
    values: u64,
    sorted_keys: u64,
    sorted_values: u64,
    n: usize,
    key_type: u32,
    is_descending: bool,
) -> Status {
    let addresses = [[keys, sorted_keys], [values, sorted_values]];
    let order = match is_descending {
        true => Order::Descending,
        false => Order::Ascending,
    };
    // SAFETY: the caller's promise.
    unsafe {
        on_stream(device, stream, |ops| match key_type {
            KEY_U32 => sort::<u32>(ops, addresses, n, order),
            KEY_I32 => sort::<i32>(ops, addresses, n, order),
            KEY_F32 => sort::<f32>(ops, addresses, n, order),
            other => Err(Error::Argument(format!(
                "`key_type` is {other}, but must be MEASURED_KEY_U32, \
                 MEASURED_KEY_I32 or MEASURED_KEY_F32"
            ))),
        })
    }
}

unsafe fn sort<K: Key>(
    ops: &Ops,
    [keys, values]: [[u64; 2]; 2],
    n: usize,
    order: Order,
) -> Result<()> {
    // SAFETY: the caller's promise.
    let [keys, mut sorted] =
        keys.map(|it| unsafe { array::<K>(ops, it, &[n]) });
    match values {
        [0, 0] => ops.sort_keys(&keys, &mut sorted, order),
        [0, _] | [_, 0] if n > 0 => Err(Error::Argument(
            "one of `values` and `sorted_values` is null: pass both, or neither"
                .into(),
        )),
        _ => {
            // SAFETY: the same. Values are only moved, so any type will do.
            let [values, mut moved] =
                values.map(|it| unsafe { array::<u32>(ops, it, &[n]) });
            ops.sort_pairs((&keys, &values), (&mut sorted, &mut moved), order)
        }
    }
}
