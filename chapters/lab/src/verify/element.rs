//! The types of number that a buffer can hold.

use cudarc::driver::{DeviceRepr, ValidAsZeroBits};
use half::bf16;
use std::fmt::Display;

/// A number that a kernel reads or writes. Any bytes must make a valid one.
pub trait Element:
    DeviceRepr + ValidAsZeroBits + Copy + Default + Display + Send + Sync
{
    /// The bytes that an output is filled with before a run. All ones is NaN
    /// in a float. In an integer it may be the right answer, so a second run
    /// starts from zeros.
    const POISONS: &[u8];

    fn from_random(bits: u64) -> Self;
    fn from_f64(value: f64) -> Self;
    fn to_f64(self) -> f64;
    fn filled_with(byte: u8) -> Self;
    fn is_filled_with(self, byte: u8) -> bool;
}

macro_rules! elements {
    ($poisons:expr, $from_random:expr, $($type:ty),+) => {$(
        impl Element for $type {
            const POISONS: &[u8] = $poisons;

            #[inline]
            fn from_random(bits: u64) -> Self {
                $from_random(bits) as Self
            }
            #[inline]
            fn from_f64(value: f64) -> Self {
                value as Self
            }
            #[inline]
            fn to_f64(self) -> f64 {
                self as f64
            }
            #[inline]
            fn filled_with(byte: u8) -> Self {
                Self::from_ne_bytes([byte; size_of::<Self>()])
            }
            #[inline]
            fn is_filled_with(self, byte: u8) -> bool {
                self.to_ne_bytes() == [byte; size_of::<Self>()]
            }
        }
    )+};
}

elements!(&[0xFF], |bits| bits as i64 as f64 / i64::MAX as f64, f32);
elements!(&[0xFF, 0x00], std::convert::identity, u8, i32, u32);

impl Element for bf16 {
    const POISONS: &[u8] = f32::POISONS;

    #[inline]
    fn from_random(bits: u64) -> Self {
        Self::from_f32(f32::from_random(bits))
    }
    #[inline]
    fn from_f64(value: f64) -> Self {
        // `bf16::from_f64` is slower, and drops more bits before it rounds.
        Self::from_f32(value as f32)
    }
    #[inline]
    fn to_f64(self) -> f64 {
        self.to_f32().into()
    }
    #[inline]
    fn filled_with(byte: u8) -> Self {
        Self::from_ne_bytes([byte; 2])
    }
    #[inline]
    fn is_filled_with(self, byte: u8) -> bool {
        self.to_ne_bytes() == [byte; 2]
    }
}
