//! Downloads from Hugging Face, into the cache that its own tools use.

use anyhow::{Context, Result, bail};
use hf_hub::api::sync::{ApiBuilder, ApiError, ApiRepo};
use hf_hub::{Cache, Repo};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::PathBuf;
use std::{env, fs, io};
use tempfile::NamedTempFile;

pub struct Hub {
    name: String,
    repo: ApiRepo,
    cache: Cache,
    token: Option<String>,
}

pub fn is_name(name: &str) -> bool {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "-_.".contains(it);
    let is_part = |part: &str| {
        !part.is_empty() && !part.starts_with('.') && part.chars().all(is_plain)
    };
    name.split_once('/').is_some_and(|(a, b)| is_part(a) && is_part(b))
}

impl Hub {
    pub fn new(name: &str) -> Result<Self> {
        let cache = Cache::from_env();
        let token = env::var("HF_TOKEN").ok().or_else(|| cache.token());
        let api = ApiBuilder::from_env().with_token(token.clone());
        let repo = api.with_retries(3).build()?.model(name.into());
        Ok(Self { name: name.into(), repo, cache, token })
    }

    pub fn cached(&self, file: &str) -> Option<PathBuf> {
        self.cache.model(self.name.clone()).get(file)
    }

    /// `None` if the model has no such file.
    pub fn fetch(&self, file: &str) -> Result<Option<PathBuf>> {
        let name = &self.name;
        let cannot = || format!("cannot download {file} of {name}");
        let error = match self.repo.get(file) {
            Ok(path) => return Ok(Some(path)),
            Err(ApiError::RequestError(error)) => *error,
            Err(ApiError::MissingHeader(_)) => {
                return self.fetch_plainly(file).map(Some).with_context(cannot);
            }
            Err(other) => bail!("{}: {other}", cannot()),
        };
        match error {
            ureq::Error::Status(404, _) => Ok(None),
            ureq::Error::Status(401 | 403, _) => bail!(
                "Hugging Face refused {file} of {name}, and there is no such \
                 folder. Check the name. If the model is gated, \
                 accept its terms there and set HF_TOKEN"
            ),
            other => bail!(
                "{}: {other}\nWith no network, give --model a folder.",
                cannot()
            ),
        }
    }

    /// `hf_hub` learns a file's revision from a GET of its first byte. Some
    /// mirrors tell it only to a HEAD, which is how the Python client asks.
    fn fetch_plainly(&self, file: &str) -> Result<PathBuf> {
        let ask = |method, redirects| -> Result<_> {
            let agent =
                ureq::builder().try_proxy_from_env(true).redirects(redirects);
            let mut request =
                agent.build().request(method, &self.repo.url(file));
            if let Some(token) = &self.token {
                request =
                    request.set("Authorization", &format!("Bearer {token}"));
            }
            Ok(request.call()?)
        };
        let about = ask("HEAD", 0)?;
        let is_hash = |it: &&str| it.chars().all(|it| it.is_ascii_hexdigit());
        let commit = about.header("x-repo-commit").filter(is_hash);
        let commit = commit.context("the server does not name its revision")?;
        let folder = self
            .cache
            .path()
            .join(Repo::model(self.name.clone()).folder_name());
        let folder = folder.join("snapshots").join(commit);
        fs::create_dir_all(&folder)?;

        let body = ask("GET", 5)?;
        let length =
            body.header("content-length").and_then(|it| it.parse().ok());
        let style = ProgressStyle::with_template(
            "{msg} {wide_bar} {bytes}/{total_bytes}",
        )?;
        let bar = length.map_or_else(ProgressBar::no_length, ProgressBar::new);
        let bar = bar.with_style(style).with_message(file.to_string());
        let mut partial = NamedTempFile::new_in(&folder)?;
        io::copy(&mut bar.wrap_read(body.into_reader()), &mut partial)?;
        bar.finish();
        partial.persist(folder.join(file))?;
        self.cache.model(self.name.clone()).create_ref(commit)?;
        Ok(folder.join(file))
    }
}
