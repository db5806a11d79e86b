//! A stable radix sort of 32-bit keys: chapter 29.

mod key;
mod sweeps;

use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES as MAX_SHARED;
use cudarc::driver::{
    DevicePtr, DevicePtrMut, DeviceRepr, LaunchConfig, PushKernelArg,
};

use crate::built::sort::{
    COUNTER_BYTES, LARGE, LARGE_PAIRS, MEDIUM, SMALL, THREADS,
};
use crate::built::{SORT, SORT_ALONE};
use crate::device::{Error, Loader, Ops, Result, grid, int};

pub use key::{Key, Order};

/// How many items a block takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tiling {
    Small,
    Medium,
    Large,
}

impl Tiling {
    pub const fn items(self, has_values: bool) -> usize {
        let large = if has_values { LARGE_PAIRS } else { LARGE };
        THREADS * [SMALL, MEDIUM, large][self as usize]
    }
}

/// Addresses, as in `tile.cuh`. There are no values if theirs is 0.
#[derive(Clone, Copy)]
#[repr(C)]
struct Keys {
    keys: u64,
    values: u64,
}

/// As in `sort_alone.cu`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Sort {
    input: Keys,
    out: Keys,
    n: u32,
    on_load: [u32; 2],
    on_store: [u32; 2],
}

// SAFETY: it is plain data.
unsafe impl DeviceRepr for Sort {}

impl Sort {
    fn of<K: Key>(
        [input, out]: [Keys; 2],
        n: usize,
        order: Order,
    ) -> Result<Self> {
        let [on_load, on_store] = key::flips::<K>(order);
        let n = int("the number of keys", n)? as u32;
        Ok(Self { input, out, n, on_load, on_store })
    }

    fn has_values(&self) -> bool {
        self.input.values != 0
    }

    fn launch(&self, tiling: Tiling) -> Result<LaunchConfig> {
        let item_bytes = if self.has_values() { 8 } else { 4 };
        let items = tiling.items(self.has_values());
        let bytes = COUNTER_BYTES + item_bytes * items;
        let tiles = (self.n as usize).div_ceil(items);
        Ok(LaunchConfig {
            shared_mem_bytes: bytes as u32,
            ..grid(tiles, THREADS)?
        })
    }
}

impl<L: Loader> Ops<L> {
    /// Puts the keys in `sorted`, in order.
    pub fn sort_keys<K: Key>(
        &self,
        keys: &impl DevicePtr<K>,
        sorted: &mut impl DevicePtrMut<K>,
        order: Order,
    ) -> Result<()> {
        self.sort_keys_by(keys, sorted, order, None)
    }

    /// The same, with a value of 32 bits that goes wherever its key does.
    pub fn sort_pairs<K: Key, V: Key>(
        &self,
        pairs: (&impl DevicePtr<K>, &impl DevicePtr<V>),
        sorted: (&mut impl DevicePtrMut<K>, &mut impl DevicePtrMut<V>),
        order: Order,
    ) -> Result<()> {
        self.sort_pairs_by(pairs, sorted, order, None)
    }

    /// [`Self::sort_keys`], in one of [`Self::sort_tilings`].
    pub fn sort_keys_by<K: Key>(
        &self,
        keys: &impl DevicePtr<K>,
        sorted: &mut impl DevicePtrMut<K>,
        order: Order,
        tiling: impl Into<Option<Tiling>>,
    ) -> Result<()> {
        let n = keys.len();
        self.check("keys", keys, &[n])?;
        self.check("sorted", sorted, &[n])?;
        let (keys, _reading) = keys.device_ptr(&self.stream);
        let (sorted, _writing) = sorted.device_ptr_mut(&self.stream);
        let arrays = [keys, sorted].map(|keys| Keys { keys, values: 0 });
        self.radix_sort(Sort::of::<K>(arrays, n, order)?, tiling.into())
    }

    /// [`Self::sort_pairs`], in one of [`Self::sort_tilings`].
    pub fn sort_pairs_by<K: Key, V: Key>(
        &self,
        (keys, values): (&impl DevicePtr<K>, &impl DevicePtr<V>),
        sorted: (&mut impl DevicePtrMut<K>, &mut impl DevicePtrMut<V>),
        order: Order,
        tiling: impl Into<Option<Tiling>>,
    ) -> Result<()> {
        let (n, stream) = (keys.len(), &self.stream);
        self.check("keys", keys, &[n])?;
        self.check("values", values, &[n])?;
        self.check("sorted keys", sorted.0, &[n])?;
        self.check("sorted values", sorted.1, &[n])?;
        let (keys, _reading_keys) = keys.device_ptr(stream);
        let (values, _reading_values) = values.device_ptr(stream);
        let input = Keys { keys, values };
        let (keys, _writing_keys) = sorted.0.device_ptr_mut(stream);
        let (values, _writing_values) = sorted.1.device_ptr_mut(stream);
        let arrays = [input, Keys { keys, values }];
        self.radix_sort(Sort::of::<K>(arrays, n, order)?, tiling.into())
    }

    /// The tilings that this card has, from the smallest.
    pub fn sort_tilings(&self, has_values: bool) -> Vec<Tiling> {
        self.sweeps(has_values).iter().map(|it| it.0).collect()
    }

    fn sweeps(&self, has_values: bool) -> &'static [(Tiling, &'static str)] {
        match (self.can_run(&SORT), has_values) {
            (true, false) => &[
                (Tiling::Small, "onesweep_keys_small"),
                (Tiling::Medium, "onesweep_keys_medium"),
                (Tiling::Large, "onesweep_keys_large"),
            ],
            (true, true) => &[
                (Tiling::Small, "onesweep_pairs_small"),
                (Tiling::Large, "onesweep_pairs_large"),
            ],
            (false, false) => &[(Tiling::Medium, "onesweep_keys_plain")],
            (false, true) => &[(Tiling::Small, "onesweep_pairs_plain")],
        }
    }

    // ANCHOR: choose
    /// Larger tiles write longer runs, but every SM needs one.
    fn choose_tiling(&self, n: usize, has_values: bool) -> Tiling {
        let tilings = self.sort_tilings(has_values);
        let has_enough =
            |it: &Tiling| n / it.items(has_values) >= self.card.sms;
        tilings.iter().copied().rfind(has_enough).unwrap_or(tilings[0])
    }
    // ANCHOR_END: choose

    fn radix_sort(&self, sort: Sort, tiling: Option<Tiling>) -> Result<()> {
        let (n, has_values) = (sort.n as usize, sort.has_values());
        let tiling = match tiling {
            _ if n == 0 => return Ok(()),
            None if n <= Tiling::Small.items(has_values) => {
                return self.sort_alone(sort);
            }
            None => self.choose_tiling(n, has_values),
            Some(tiling) => tiling,
        };
        let sweep = self.sweeps(has_values).iter().find(|it| it.0 == tiling);
        let sweep = sweep.ok_or_else(|| {
            Error::Argument(format!(
                "this card has no {tiling:?} tiling for this sort: choose from \
                 {:?}",
                self.sort_tilings(has_values)
            ))
        })?;
        self.sort_in_sweeps(sort, *sweep)
    }

    fn sort_alone(&self, sort: Sort) -> Result<()> {
        let name = match sort.has_values() {
            true => "sort_pairs_alone",
            false => "sort_keys_alone",
        };
        let kernel = self.kernel(&SORT_ALONE, name)?;
        let config = sort.launch(Tiling::Small)?;
        kernel.set_attribute(MAX_SHARED, config.shared_mem_bytes as i32)?;
        // SAFETY: each array holds n items, which fit in one tile.
        unsafe {
            self.stream.launch_builder(&kernel).arg(&sort).launch(config)
        }?;
        Ok(())
    }
}
