//! A model's files, in a folder or on Hugging Face.

use anyhow::{Context, Error, Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use super::hub::{self, Hub};

pub const WEIGHTS: &str = "model.safetensors";
/// In a model whose weights are in several files, it lists them.
pub const INDEX: &str = "model.safetensors.index.json";
/// How the stub starts that a clone without Git LFS has for a large file.
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

pub struct Files {
    name: String,
    /// With none, the name is a folder's.
    hub: Option<Hub>,
}

impl Files {
    pub fn open(name: &str) -> Result<Self> {
        let (path, name) = (Path::new(name), name.to_string());
        if path.is_dir() {
            return Ok(Self { name, hub: None });
        }
        ensure!(!path.exists(), "{name} is a file: give --model its folder");
        ensure!(
            hub::is_name(&name),
            "there is no folder {name}, and a name on Hugging Face is like \
             HuggingFaceTB/SmolLM2-360M-Instruct"
        );
        Ok(Self { hub: Some(Hub::new(&name)?), name })
    }

    /// The file, if it is there with no download.
    pub fn at_hand(&self, file: &str) -> Option<PathBuf> {
        match &self.hub {
            Some(hub) => hub.cached(file),
            None => {
                Some(Path::new(&self.name).join(file)).filter(|it| it.exists())
            }
        }
    }

    /// The file, downloaded if need be, or `None` if the model has no such file.
    pub fn find(&self, file: &str) -> Result<Option<PathBuf>> {
        self.hub.as_ref().map_or(Ok(self.at_hand(file)), |hub| hub.fetch(file))
    }

    pub fn get(&self, file: &str) -> Result<PathBuf> {
        self.find(file)?.with_context(|| format!("{} has no {file}", self.name))
    }

    /// A file that a model need not have. These are fetched before its weights,
    /// so once those are here, the network is not asked again.
    pub fn optional(&self, file: &str) -> Result<Option<PathBuf>> {
        match self.at_hand(WEIGHTS).or(self.at_hand(INDEX)) {
            Some(_) => Ok(self.at_hand(file)),
            None => self.find(file),
        }
    }
}

pub fn damaged(path: &Path, why: impl Display) -> Error {
    anyhow!("{} is damaged: {why}", path.display())
}

/// Every file of a model is read through here.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let name = path.display();
    let bytes =
        fs::read(path).with_context(|| format!("cannot read {name}"))?;
    ensure!(
        !bytes.starts_with(LFS_POINTER),
        "{name} is a Git LFS pointer, and not the file itself. Install Git \
         LFS, and run `git lfs install` and `git lfs pull` in the model's folder"
    );
    Ok(bytes)
}

/// Without the byte order mark that some editors put first.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read(path)?;
    ensure!(
        !matches!(bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]),
        "{} is in UTF-16: save it as UTF-8",
        path.display()
    );
    let text = str::from_utf8(&bytes).map_err(|why| damaged(path, why))?;
    Ok(text.trim_start_matches('\u{FEFF}').into())
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&read_text(path)?).map_err(|why| damaged(path, why))
}
