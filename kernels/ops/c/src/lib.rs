//! `measured-ops` as C functions, which the Python package calls.
//!
//! Each takes a GPU's number and a stream of its primary context, then device
//! addresses, then sizes. It returns a status once its kernels are queued.
//! Any thread may call it, and that thread's current GPU stays as it was.
//!
//! The caller promises that the stream is alive, that each address has the
//! elements that the sizes imply until the stream has done with them, and that
//! no output overlaps another argument.

mod array;
mod llama;
mod operations;
mod prefill;
mod quantized;
mod sort;
mod spmv;
mod status;
mod streams;
mod swiglu;
