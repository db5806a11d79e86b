//! Any number of tokens through the layers, with a kernel for each operation.

use cudarc::driver::DevicePtrMut;
use lab::bf16;
use lab::prelude::*;
use ops::Prefill;
use ops::llama::Config;
use ops::{Attention, KvCache, Loader, Ops};

use crate::built::SEPARATE;
use crate::built::separate::THREADS;
use crate::model::{Model, Sequence};

/// The kernels of `separate.cu`, and the library's for the rest.
struct Kernels<'a, L> {
    lab: &'a Lab,
    ops: &'a Ops<L>,
    model: &'a Model,
    tokens: CudaSlice<i32>,
    look_up: CudaFunction,
    rms_norm: CudaFunction,
    rotate: CudaFunction,
    add_to: CudaFunction,
}

/// Some tokens, and what each operation leaves for the next.
pub struct Separate<'a, L> {
    kernels: Kernels<'a, L>,
    residual: CudaSlice<f32>,
    vectors: [CudaSlice<bf16>; 8],
}

impl<'a, L: Loader> Separate<'a, L> {
    pub fn new(
        lab: &'a Lab,
        ops: &'a Ops<L>,
        model: &'a Model,
        tokens: &[i32],
    ) -> Result<Self> {
        let config @ Config { width, mlp_width, vocabulary, .. } = model.config;
        let stray = tokens.iter().find(|&&it| it as usize >= vocabulary);
        if let Some(token) = stray {
            bail!(
                "there is a token {token}, but the model has only {vocabulary}"
            );
        }
        let kernel = |name| lab.kernel(&SEPARATE, name);
        let zeros = |width| lab.stream.alloc_zeros(tokens.len() * width);
        Ok(Self {
            kernels: Kernels {
                lab,
                ops,
                model,
                tokens: lab.stream.clone_htod(tokens)?,
                look_up: kernel("look_up")?,
                rms_norm: kernel("rms_norm")?,
                rotate: kernel("rotate")?,
                add_to: kernel("add_to")?,
            },
            residual: lab.stream.alloc_zeros(tokens.len() * width)?,
            vectors: [
                zeros(width)?,
                zeros(config.qkv_width())?,
                zeros(config.query_width())?,
                zeros(config.query_width())?,
                zeros(mlp_width)?,
                zeros(mlp_width)?,
                zeros(mlp_width)?,
                zeros(width)?,
            ],
        })
    }

    /// Fills the cache from position `first` on.
    pub fn layers(
        &mut self,
        first: usize,
        sequence: &mut Sequence,
    ) -> Result<()> {
        self.layers_with(first, sequence, || ())
    }

    /// The same, with a call to `report` once each layer has been launched.
    pub fn layers_with(
        &mut self,
        first: usize,
        sequence: &mut Sequence,
        report: impl Fn(),
    ) -> Result<()> {
        let Self { kernels: run, residual, vectors } = self;
        let [normed, qkv, queries, attended, gate, up, hidden, change] =
            vectors;
        let (ops, config) = (run.ops, run.model.config);
        ensure!(
            first + run.tokens.len() <= config.room,
            "the cache is too short"
        );
        let half = config.mlp_width * config.width;
        let cached = config.kv_heads * config.room * config.head_size;

        run.look_up(residual)?;
        for layer in 0..config.layers {
            let part = |name| run.model.part(name, layer);
            let range = layer * cached..(layer + 1) * cached;
            let keys = sequence.keys.slice_mut(range.clone());
            let cache = &mut [keys, sequence.values.slice_mut(range)];
            // ANCHOR: layer
            run.rms_norm(residual, &part("attention_norm"), normed)?;
            run.gemm(normed, &part("qkv"), qkv)?;
            run.rotate(qkv, first, queries, cache)?;
            run.attend(queries, first, cache, attended)?;
            run.gemm(attended, &part("out"), change)?;
            run.add_to(residual, change)?;

            run.rms_norm(residual, &part("mlp_norm"), normed)?;
            run.gemm(normed, &part("gate_up").slice(..half), gate)?;
            run.gemm(normed, &part("gate_up").slice(half..), up)?;
            ops.swiglu(gate, up, hidden)?;
            run.gemm(hidden, &part("down"), change)?;
            run.add_to(residual, change)?;
            // ANCHOR_END: layer
            report();
        }
        Ok(())
    }

    /// Those of every token, once [`Self::layers`] has run.
    pub fn logits(&mut self, logits: &mut CudaViewMut<bf16>) -> Result<()> {
        let Self { kernels: run, residual, vectors: [normed, ..] } = self;
        run.rms_norm(residual, &run.model.part("final_norm", 0), normed)?;
        run.gemm(normed, &run.model.part("head", 0), logits)
    }
}

impl<L: Loader> Kernels<'_, L> {
    fn block_a_token(&self) -> LaunchConfig {
        grid(self.tokens.len() as u32, THREADS as u32)
    }

    fn look_up(&self, residual: &mut CudaSlice<f32>) -> Result<()> {
        let embedding = self.model.part("embedding", 0);
        let width = self.model.config.width as i32;
        let mut launch = self.lab.stream.launch_builder(&self.look_up);
        launch.arg(&embedding).arg(&self.tokens).arg(residual).arg(&width);
        // SAFETY: `new` has checked that the embedding has each token's row.
        unsafe { launch.launch(self.block_a_token()) }?;
        Ok(())
    }

    fn rms_norm(
        &self,
        residual: &CudaSlice<f32>,
        gains: &CudaView<bf16>,
        out: &mut CudaSlice<bf16>,
    ) -> Result<()> {
        let Config { width, epsilon, .. } = self.model.config;
        let width = width as i32;
        let mut launch = self.lab.stream.launch_builder(&self.rms_norm);
        launch.arg(residual).arg(gains).arg(out).arg(&width).arg(&epsilon);
        // SAFETY: both arrays have a row for each token.
        unsafe { launch.launch(self.block_a_token()) }?;
        Ok(())
    }

    fn gemm(
        &self,
        x: &CudaSlice<bf16>,
        weights: &CudaView<bf16>,
        out: &mut impl DevicePtrMut<bf16>,
    ) -> Result<()> {
        let (ops, tokens) = (self.ops, self.tokens.len());
        let shape = [tokens, out.len() / tokens, x.len() / tokens];
        Ok(ops.gemm(x, weights, out, shape)?)
    }

    fn rotate(
        &self,
        qkv: &CudaSlice<bf16>,
        first: usize,
        queries: &mut CudaSlice<bf16>,
        [keys, values]: &mut [CudaViewMut<bf16>; 2],
    ) -> Result<()> {
        let Config { query_heads, kv_heads, head_size, room, .. } =
            self.model.config;
        let mut config = grid(self.tokens.len() as u32, head_size as u32 / 2);
        config.grid_dim.1 = (query_heads + 2 * kv_heads) as u32;
        let [query_heads, room, first] =
            [query_heads, room, first].map(|it| it as i32);
        let mut launch = self.lab.stream.launch_builder(&self.rotate);
        launch.arg(qkv).arg(&self.model.rotations).arg(queries);
        launch.arg(keys).arg(values).arg(&query_heads).arg(&room).arg(&first);
        // SAFETY: `layers` has checked that every position is within the room.
        unsafe { launch.launch(config) }?;
        Ok(())
    }

    fn attend(
        &self,
        queries: &CudaSlice<bf16>,
        first: usize,
        [keys, values]: &[CudaViewMut<bf16>; 2],
        out: &mut CudaSlice<bf16>,
    ) -> Result<()> {
        let Config { query_heads, kv_heads, head_size, room, .. } =
            self.model.config;
        let scale = (head_size as f32).sqrt().recip();
        let attention =
            Attention { sequences: 1, query_heads, kv_heads, head_size, scale };
        let (ops, tokens) = (self.ops, self.tokens.len());
        let context = first + tokens;
        if tokens == 1 && context == room {
            let cache = KvCache {
                keys,
                values,
                page_size: room,
                pages: None,
                lengths: None,
            };
            return Ok(ops.decode(queries, cache, out, attention)?);
        }
        let shape =
            Prefill { attention, tokens, context, room, is_causal: true };
        Ok(ops.prefill(queries, keys, values, out, shape)?)
    }

    fn add_to(
        &self,
        residual: &mut CudaSlice<f32>,
        change: &CudaSlice<bf16>,
    ) -> Result<()> {
        let width = self.model.config.width as i32;
        let mut launch = self.lab.stream.launch_builder(&self.add_to);
        launch.arg(residual).arg(change).arg(&width);
        // SAFETY: both arrays have a row for each token.
        unsafe { launch.launch(self.block_a_token()) }?;
        Ok(())
    }
}
