//! Every operation on the CPU device, at random shapes and offsets, as each card.
#![cfg(target_os = "linux")]

mod arrays;
mod attention;
mod fp8;
mod graphs;
mod int4;
mod llama;
mod manual;
mod plain_llama;
mod prefill;
mod products;
mod refusals;
mod sample;
mod sort;
mod spmv;
mod support;
mod swiglu;
