//! From a prompt's tokens to the tokens that follow them.

use indicatif::ProgressBar;
use lab::prelude::*;
use ops::llama::Sampling;
use ops::{Loader, Ops};

use crate::graph::Graph;
use crate::model::{Model, Sequence};
use crate::separate::Separate;

/// A prompt goes through in chunks of this many tokens, to bound its memory.
const CHUNK: usize = 1024;

pub struct Generator<'a, L> {
    lab: &'a Lab,
    ops: &'a Ops<L>,
    model: &'a Model,
    sampling: Sampling,
    graph: Graph,
    pub sequence: Sequence,
    /// Those from which the last token was chosen.
    pub logits: CudaSlice<f32>,
    /// It gains one for each token of a prompt that passes through a layer.
    pub progress: ProgressBar,
}

impl<'a, L: Loader> Generator<'a, L> {
    pub fn new(
        lab: &'a Lab,
        ops: &'a Ops<L>,
        model: &'a Model,
        sampling: Sampling,
    ) -> Result<Self> {
        let sequence = Sequence::new(lab, model.config)?;
        let logits = lab.stream.alloc_zeros(model.config.vocabulary)?;
        Ok(Self {
            lab,
            ops,
            model,
            sampling,
            graph: Graph::default(),
            sequence,
            logits,
            progress: ProgressBar::hidden(),
        })
    }

    // ANCHOR: generate
    /// Only the last token's logits are wanted, so that one is left for a step.
    pub fn prefill(&mut self, prompt: &[i32]) -> Result<()> {
        let Self { lab, ops, model, .. } = *self;
        let (&last, earlier) =
            prompt.split_last().context("there is no prompt")?;
        for (index, tokens) in earlier.chunks(CHUNK).enumerate() {
            let mut separate = Separate::new(lab, ops, model, tokens)?;
            let report = || self.progress.inc(tokens.len() as u64);
            separate.layers_with(index * CHUNK, &mut self.sequence, report)?;
        }
        self.sequence.seek(lab, last, earlier.len())
    }

    pub fn next_token(&mut self) -> Result<i32> {
        let Self { lab, ops, model, sampling, graph, sequence, logits, .. } =
            self;
        graph.replay(lab, || {
            sequence.step(ops, model, &mut logits.as_view_mut())?;
            let Sequence { token, position, .. } = sequence;
            Ok(ops.sample(logits, *sampling, token, position)?)
        })?;
        Ok(lab.stream.clone_dtoh(&sequence.token)?[0])
    }
    // ANCHOR_END: generate
}
