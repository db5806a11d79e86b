//! Files as an editor or a clone may leave them.

use serde_json::json;
use std::fs;
use tempfile::TempDir;

use crate::folder::{Tiny, ask};
use crate::refusals::assert_refused;

const PROMPT: &[&str] = &["--prompt", "b", "--logits", "8"];
const TEXTS: [&str; 6] = [
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
    "model.safetensors.index.json",
];
const POINTER: &str = "version https://git-lfs.github.com/spec/v1\n\
    oid sha256:4d7a214614ab2935c943f9e0ff69d22eadbb8f32b1258daaa5e2ca24d17e2393\n\
    size 269060552\n";

/// A model that has all of `TEXTS`.
fn whole(shards: usize) -> TempDir {
    let folder = Tiny { shards, ..Tiny::default() }.write();
    let write = |name, text: &str| fs::write(folder.path().join(name), text);
    let ends = json!({ "eos_token_id": 6 }).to_string();
    write("generation_config.json", &ends).unwrap();
    write("chat_template.jinja", "{{ messages[0].content }}?").unwrap();
    folder
}

#[test]
fn a_byte_order_mark_changes_nothing() {
    let folder = whole(2);
    let clean = ask(&folder, PROMPT);
    assert!(clean.out.starts_with("{\"prompt\":[4,2]}"), "{}", clean.remarks);
    for file in TEXTS {
        let path = folder.path().join(file);
        let text = fs::read_to_string(&path).unwrap();
        fs::write(path, format!("\u{FEFF}{text}")).unwrap();
        let marked = ask(&folder, PROMPT);
        assert!(marked.passed, "{file}: {}", marked.remarks);
        assert_eq!(marked.out, clean.out, "{file}");
    }
}

#[test]
fn utf_16_is_named() {
    for in_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let folder = whole(1);
        let path = folder.path().join("config.json");
        let text = format!("\u{FEFF}{}", fs::read_to_string(&path).unwrap());
        let bytes = Vec::from_iter(text.encode_utf16().flat_map(in_bytes));
        fs::write(path, bytes).unwrap();
        assert_refused(ask(&folder, PROMPT), "config.json is in UTF-16");
    }
}

#[test]
fn a_git_lfs_pointer_is_named_with_its_fix() {
    let weights = [(1, "model.safetensors"), (2, "model-1.safetensors")];
    for (shards, file) in TEXTS.map(|it| (2, it)).into_iter().chain(weights) {
        let folder = whole(shards);
        fs::write(folder.path().join(file), POINTER).unwrap();
        let printed = ask(&folder, PROMPT);
        assert!(
            printed.remarks.contains("git lfs pull"),
            "{}",
            printed.remarks
        );
        assert_refused(printed, &format!("{file} is a Git LFS pointer"));
    }
}
