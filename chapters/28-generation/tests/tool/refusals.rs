//! What cannot be run is refused by name.

use lab::testing::chapter;
use safetensors::Dtype;
use serde_json::json;
use std::fs;

use crate::folder::{Printed, Tiny, ask, run};

const PROMPT: &[&str] = &["--prompt", "b"];

#[track_caller]
pub fn assert_refused(Printed { passed, out, remarks }: Printed, words: &str) {
    assert!(!passed && out.is_empty(), "{out}{remarks}");
    assert!(
        remarks.contains(words) && !remarks.contains("panicked"),
        "{remarks}"
    );
}

#[test]
fn another_architecture() {
    for (key, value, words) in [
        ("model_type", json!("gpt2"), "model_type is \"gpt2\""),
        ("hidden_act", json!("gelu"), "hidden_act is \"gelu\""),
        ("attention_bias", json!(true), "it has attention_bias"),
        ("mlp_bias", json!(true), "it has mlp_bias"),
        ("quantization_config", json!({}), "quantization_config"),
        ("rope_scaling", json!({ "type": "linear" }), "is \"linear\""),
        ("rope_parameters", json!({ "rope_type": "yarn" }), "is \"yarn\""),
        ("rope_scaling", json!({ "rope_type": "llama3" }), "missing field"),
        ("partial_rotary_factor", json!(0.5), "partial_rotary_factor is 0.5"),
        ("head_dim", json!(80), "the head size is 80"),
        ("num_attention_heads", json!(0), "query heads is 0"),
        ("hidden_size", json!(16), "but config.json implies"),
        ("num_hidden_layers", json!(2), "lack model.layers.1."),
        ("num_hidden_layers", json!(10_000_000), "MiB free"),
        ("vocab_size", json!(3), "gave token 4"),
        ("vocab_size", json!("many"), "config.json is damaged"),
    ] {
        let mut tiny = Tiny::default();
        tiny.config[key] = value;
        assert_refused(tiny.ask(PROMPT), words);
    }
}

#[test]
fn other_tensors() {
    let with = |name: &str, number| {
        let mut tiny = Tiny::default();
        tiny.tensors.insert(name.into(), (vec![8], vec![number; 8]));
        tiny.ask(PROMPT)
    };
    assert_refused(with("model.norm.bias", 0.0), "it has a bias");
    let extra_layer = with("model.layers.1.input_layernorm.weight", 1.0);
    assert_refused(extra_layer, "num_hidden_layers in config.json is 1");
    assert_refused(with("model.norm.weight", f32::NAN), "a NaN");
    let integers = Tiny { dtype: Dtype::I32, ..Tiny::default() };
    assert_refused(integers.ask(PROMPT), "of type I32");
}

#[test]
fn a_file_that_is_cut_short_or_missing() {
    for (shards, file) in [
        (1, "config.json"),
        (1, "tokenizer.json"),
        (1, "model.safetensors"),
        (2, "model.safetensors.index.json"),
        (2, "model-1.safetensors"),
    ] {
        let folder = Tiny { shards, ..Tiny::default() }.write();
        let path = folder.path().join(file);
        let bytes = fs::read(&path).unwrap();
        fs::write(&path, &bytes[..bytes.len() - 9]).unwrap();
        assert_refused(ask(&folder, PROMPT), &format!("{file} is damaged"));
        fs::remove_file(&path).unwrap();
        let printed = ask(&folder, PROMPT);
        assert!(printed.remarks.contains("has no "), "{}", printed.remarks);
        assert_refused(printed, file);
    }
}

#[test]
fn a_prompt_that_is_too_long_or_empty() {
    let folder = Tiny::default().write();
    let long = ask(&folder, &["--prompt", &"b".repeat(10)]);
    assert_refused(long, "is 12 tokens, and this model's context holds 12");
    assert_refused(ask(&folder, &["--raw", "--prompt", ""]), "is empty");
}

#[test]
fn a_template_that_fails_unless_it_is_not_used() {
    let template = json!({ "chat_template": "{{ raise_exception('no') }}" });
    let tiny = Tiny { tokenizer_config: template, ..Tiny::default() };
    assert_refused(tiny.ask(PROMPT), "--raw");
    assert_eq!(tiny.ask(&["--raw", "--prompt", "?"]).out, "aé\n");
}

#[test]
fn flags_that_make_no_sense() {
    let given = |flags: &[&str]| run(chapter().arg("--cpu").args(flags));
    assert_refused(given(&["--seed", "1"]), "--prompt");
    assert_refused(
        given(&["--prompt", "b", "--temperature", "-1"]),
        "from 0 up",
    );
    assert_refused(
        given(&["--prompt", "b", "--model", "./nowhere"]),
        "no folder",
    );
    assert_refused(
        given(&["--prompt", "b", "--model", "Cargo.toml"]),
        "is a file",
    );
}

/// With no `--cpu`, which would refuse `--json` for a reason of its own.
#[test]
fn a_flag_that_would_be_ignored() {
    let others =
        ["--check", "--json", "--only=step", "--exercise", "--shape=5"];
    for ours in ["--prompt=b", "--raw", "--seed=1"] {
        for other in others {
            let printed = run(chapter().args(["--model=.", ours, other]));
            assert_refused(printed, "cannot be used with");
        }
    }
}
