//! From text to tokens, and back.

use anyhow::{Error, Result, ensure};
use serde_json::Value;
use tokenizers::Tokenizer;

use super::config::Architecture;
use super::files::{Files, damaged, read_json, read_text};
use super::template::Template;

pub struct Words {
    tokenizer: Tokenizer,
    template: Template,
    vocabulary: usize,
    /// The tokens that end a turn.
    ends: Vec<u64>,
}

/// Text that grows by a token at a time.
pub struct Text<'a> {
    tokenizer: &'a Tokenizer,
    /// Some tokenizers need these, to know whether a space follows.
    printed: Vec<u32>,
    /// Tokens that end in part of a character.
    pending: Vec<u32>,
}

fn one_or_many(ids: &Value) -> Vec<u64> {
    let ids = ids.as_array().map_or(std::slice::from_ref(ids), Vec::as_slice);
    ids.iter().filter_map(Value::as_u64).collect()
}

impl Words {
    pub fn read(files: &Files, architecture: &Architecture) -> Result<Self> {
        let path = files.get("tokenizer.json")?;
        let mut tokenizer: Tokenizer =
            read_text(&path)?.parse().map_err(|why| damaged(&path, why))?;
        tokenizer
            .with_padding(None)
            .with_truncation(None)
            .map_err(Error::from_boxed)?;
        let template = Template::read(files)?;
        let mut ends = one_or_many(&architecture.eos);
        ends.extend(tokenizer.token_to_id(&template.eos_token).map(u64::from));
        if let Some(path) = files.optional("generation_config.json")? {
            ends.extend(one_or_many(
                &read_json::<Value>(&path)?["eos_token_id"],
            ));
        }
        let vocabulary = architecture.config.vocabulary;
        Ok(Self { tokenizer, template, vocabulary, ends })
    }

    pub fn prompt(&self, text: &str, is_raw: bool) -> Result<Vec<i32>> {
        let wrapped = if is_raw { Ok(None) } else { self.template.wrap(text) };
        let wrapped = wrapped.map_err(|it| {
            it.context("the chat template failed, but --raw needs none")
        })?;
        if !is_raw && wrapped.is_none() {
            lab::remark!(
                "With no chat template, the model continues the prompt."
            );
        }
        // A template writes its own special tokens.
        let (text, is_bare) =
            (wrapped.as_deref().unwrap_or(text), wrapped.is_none());
        let encoded = self
            .tokenizer
            .encode_fast(text, is_bare)
            .map_err(Error::from_boxed)?;
        ensure!(!encoded.is_empty(), "the prompt makes no tokens");
        let checked = |&id: &u32| {
            ensure!(
                (id as usize) < self.vocabulary,
                "the tokenizer gave token {id}, but the model has only {}",
                self.vocabulary
            );
            Ok(id as i32)
        };
        encoded.get_ids().iter().map(checked).collect()
    }

    pub fn ends_turn(&self, token: i32) -> bool {
        self.ends.contains(&(token as u64))
    }

    pub fn after(&self, prompt: &[i32]) -> Text<'_> {
        let printed = prompt.iter().map(|&id| id as u32).collect();
        Text { tokenizer: &self.tokenizer, printed, pending: Vec::new() }
    }
}

impl Text<'_> {
    /// Gives nothing until the last character is whole.
    pub fn push(&mut self, token: i32) -> Result<String> {
        self.pending.push(token as u32);
        let text = self.rest()?;
        if text.is_empty() || text.ends_with(char::REPLACEMENT_CHARACTER) {
            return Ok(String::new());
        }
        self.printed = std::mem::take(&mut self.pending);
        Ok(text)
    }

    /// What has been held back.
    pub fn rest(&self) -> Result<String> {
        let decode = |ids: &[u32]| {
            self.tokenizer.decode(ids, true).map_err(Error::from_boxed)
        };
        let both = decode(&[&self.printed[..], &self.pending].concat())?;
        match both.strip_prefix(&decode(&self.printed)?) {
            Some(new) => Ok(new.into()),
            None => decode(&self.pending),
        }
    }
}
