//! The chapter's own flags: text from a real model.

mod checkpoint;
mod config;
mod files;
mod hub;
mod template;
mod words;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lab::prelude::*;
use lab::remark;
use ops::Loader;
use ops::llama::{Config, Sampling};
use serde_json::json;
use std::io::{self, ErrorKind, Write};
use std::time::Instant;

use crate::generate::Generator;
use crate::model::{arrays, cache_bytes};
use config::Architecture;
use files::Files;
use words::Words;

const MAX_TOKENS: usize = 256;
const MAX_TOKENS_ON_CPU: usize = 16;

#[derive(clap::Args)]
#[group(conflicts_with_all = ["check", "json", "only", "exercise", "shape"])]
pub struct Flags {
    /// Answer this with a real model, which is downloaded if need be
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// A Llama model's name on Hugging Face, or its folder
    #[arg(long, default_value = "HuggingFaceTB/SmolLM2-135M-Instruct")]
    model: String,
    /// Continue the prompt as it is, without the model's chat template
    #[arg(long)]
    raw: bool,
    /// Stop after this many tokens [default: 256, or 16 on the CPU device]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = lab::count_parser("tokens", 1..=1 << 24))]
    max_tokens: Option<usize>,
    /// Higher is more random, and 0 always takes the likeliest token
    #[arg(long, value_name = "T", default_value_t = 0.0)]
    #[arg(value_parser = temperature, allow_negative_numbers = true)]
    temperature: f32,
    /// Another seed gives other text, at a temperature above 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print lines of JSON: the prompt's ids, and each token's N highest logits
    #[arg(long, value_name = "N")]
    #[arg(value_parser = lab::count_parser("logits", 1..=1 << 24))]
    logits: Option<usize>,
}

fn temperature(text: &str) -> Result<f32, &'static str> {
    let is_valid = |it: &f32| it.is_finite() && *it >= 0.0;
    text.parse()
        .ok()
        .filter(is_valid)
        .ok_or("it must be a number from 0 up, such as 0.8")
}

pub fn run(lab: &Lab, flags: Flags) -> Result<()> {
    let text = flags.prompt.context("these flags need a --prompt too")?;
    ensure!(!text.is_empty(), "the prompt is empty");
    let on_cpu = lab.require_gpu("").is_err();
    let files = Files::open(&flags.model)?;
    // All that can be refused is, before the weights are fetched.
    let architecture = Architecture::read(&files)?;
    let words = Words::read(&files, &architecture)?;
    let prompt = words.prompt(&text, flags.raw)?;
    let longest = architecture.config.room;
    ensure!(
        prompt.len() < longest,
        "the prompt is {} tokens, and this model's context holds {}, with the \
         answer: shorten it",
        grouped(prompt.len() as u64),
        grouped(longest as u64)
    );
    let usual = if on_cpu { MAX_TOKENS_ON_CPU } else { MAX_TOKENS };
    let room = longest.min(prompt.len() + flags.max_tokens.unwrap_or(usual));
    let config = Config { room, ..architecture.config };
    require_memory(lab, config, architecture.is_tied)?;
    if on_cpu {
        remark!(
            "The CPU device emulates every thread: expect seconds for each \
             token of the default model, and more for the prompt."
        );
    }

    let model = checkpoint::load(
        lab,
        &files,
        &Architecture { config, ..architecture },
    )?;
    let ops = lab::ops!(lab)?;
    let sampling =
        Sampling { temperature: flags.temperature, seed: flags.seed };
    let mut generator = Generator::new(lab, &ops, &model, sampling)?;
    if on_cpu {
        generator.progress = prompt_bar(prompt.len() * config.layers)?;
    }
    match stream(
        lab,
        &mut generator,
        &words,
        &prompt,
        (room - prompt.len(), flags.logits),
    ) {
        Ok(false) if room == longest => remark!("The model's context is full."),
        Ok(false) => remark!("For more, raise --max-tokens."),
        Err(error) if !is_closed_pipe(&error) => return Err(error),
        _ => {}
    }
    Ok(())
}

/// It is drawn on standard error, and only if that is a terminal.
fn prompt_bar(length: usize) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template(
        "Reading the prompt {wide_bar} {percent}% in {elapsed}",
    )?;
    let bar = ProgressBar::new(length as u64).with_style(style);
    bar.tick();
    Ok(bar.with_finish(ProgressFinish::AndClear))
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let kind = error.downcast_ref().map(io::Error::kind);
    kind == Some(ErrorKind::BrokenPipe)
}

fn require_memory(lab: &Lab, config: Config, is_tied: bool) -> Result<()> {
    let numbers = |it: &(_, [usize; 3])| it.1.iter().product::<usize>();
    let weights: usize = arrays(config, is_tied).iter().map(numbers).sum();
    let needed = 2 * weights + cache_bytes(config);
    let free = lab.stream.context().mem_get_info()?.0;
    ensure!(
        needed < free,
        "the model and its cache need {} MiB, and this device has {} MiB free",
        grouped((needed >> 20) as u64),
        grouped((free >> 20) as u64)
    );
    Ok(())
}

/// Prints tokens as they come, and says whether the model ended its turn.
fn stream(
    lab: &Lab,
    generator: &mut Generator<impl Loader>,
    words: &Words,
    prompt: &[i32],
    (max_tokens, top): (usize, Option<usize>),
) -> Result<bool> {
    let (mut out, mut text) = (io::stdout().lock(), words.after(prompt));
    if top.is_some() {
        let line = json!({ "prompt": prompt });
        generator.progress.suspend(|| writeln!(out, "{line}"))?;
    }
    let (started, mut moments, mut has_ended) =
        (Instant::now(), Vec::new(), false);
    generator.prefill(prompt)?;
    while moments.len() < max_tokens && !has_ended {
        let token = generator.next_token()?;
        if moments.is_empty() {
            // That step read the prompt's last token.
            generator.progress.finish_and_clear();
        }
        moments.push(started.elapsed().as_secs_f64());
        has_ended = words.ends_turn(token);
        if let Some(n) = top {
            let logits = lab.stream.clone_dtoh(&generator.logits)?;
            let mut top = Vec::from_iter(logits.into_iter().enumerate());
            top.sort_by(|a, b| b.1.total_cmp(&a.1));
            top.truncate(n);
            writeln!(out, "{}", json!({ "token": token, "top": top }))?;
        } else if !has_ended {
            write!(out, "{}", text.push(token)?)?;
            out.flush()?;
        }
    }
    if top.is_none() {
        writeln!(out, "{}", text.rest()?)?;
    }
    remark!("{}", speeds(prompt.len(), &moments));
    Ok(has_ended)
}

/// `moments` has the seconds at which each token came.
fn speeds(prompt: usize, moments: &[f64]) -> String {
    let (first, more) = (moments[0], moments.len() - 1);
    let start = format!(
        "Prompt tokens: {prompt}. The first new token took {first:.3} s"
    );
    match more as f64 / (moments[more] - first) {
        _ if more == 0 => format!("{start}."),
        rate => {
            let decimals = if rate < 10.0 { 2 } else { 0 };
            format!(
                "{start}, and {more} more came at {rate:.decimals$} tokens a second."
            )
        }
    }
}
