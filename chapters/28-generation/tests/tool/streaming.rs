//! What is printed, and when it stops.

use lab::testing::chapter;
use safetensors::Dtype;
use serde_json::json;
use std::process::Command;

use crate::folder::{Tiny, ask, run};

#[test]
fn a_question_is_wrapped_and_answered_up_to_the_end_of_the_turn() {
    let printed = Tiny::default().ask(&["--prompt", " b "]);
    assert_eq!(printed.out, "aé\n", "{}", printed.remarks);
    for words in [
        "Prompt tokens: 3.",
        "3 more",
        "tokens a second",
        "CPU device emulates",
    ] {
        assert!(printed.remarks.contains(words), "{}", printed.remarks);
    }
    assert!(printed.passed && !printed.remarks.contains("--max-tokens"));
}

#[test]
fn a_raw_prompt_is_continued_until_a_limit_which_is_named() {
    let folder = Tiny::default().write();
    let printed =
        ask(&folder, &["--raw", "--prompt", "b", "--max-tokens", "3"]);
    assert_eq!(printed.out, "cbc\n");
    assert!(printed.remarks.contains("raise --max-tokens"));
    let printed = ask(&folder, &["--raw", "--prompt", "bbbbbbbbbb"]);
    assert_eq!(printed.out, "cb\n");
    assert!(printed.remarks.contains("context is full"));
}

#[test]
fn a_model_with_no_template_continues_the_prompt() {
    let tiny = Tiny { tokenizer_config: json!({}), ..Tiny::default() };
    let printed = tiny.ask(&["--prompt", "b", "--max-tokens", "2"]);
    assert_eq!(printed.out, "cb\n");
    assert!(printed.remarks.contains("no chat template"));
}

#[test]
fn half_a_character_at_the_limit_is_not_lost() {
    let printed = Tiny::default().ask(&["--prompt", "b", "--max-tokens", "2"]);
    assert_eq!(printed.out, "a\u{FFFD}\n");
}

#[test]
fn any_of_several_tokens_can_end_a_turn() {
    let mut tiny = Tiny::default();
    tiny.config["eos_token_id"] = json!([1, 4]);
    assert_eq!(tiny.ask(&["--raw", "--prompt", "b"]).out, "c\n");
}

#[test]
fn weights_may_be_in_shards_and_of_other_types() {
    for (dtype, shards) in [(Dtype::F16, 3), (Dtype::F32, 1)] {
        let tiny = Tiny { dtype, shards, ..Tiny::default() };
        assert_eq!(tiny.ask(&["--prompt", "b"]).out, "aé\n");
    }
}

#[test]
fn a_tied_head_is_the_embedding() {
    let mut tiny = Tiny::default();
    tiny.config["tie_word_embeddings"] = true.into();
    tiny.tensors.remove("lm_head.weight");
    assert_eq!(tiny.ask(&["--prompt", "b", "--max-tokens", "2"]).out, "??\n");
}

#[test]
fn the_seed_decides_the_text() {
    let mut tiny = Tiny::default();
    tiny.config["eos_token_id"] = json!([]);
    let folder = tiny.write();
    let [a, again, b] = ["1", "1", "2"].map(|seed| {
        ask(&folder, &["--prompt", "b", "--temperature", "9", "--seed", seed])
            .out
    });
    assert!(a == again && a != b, "{a}{again}{b}");
}

/// util-linux's `script` gives the program a terminal, and prints what it shows.
#[test]
fn reading_the_prompt_shows_progress_only_on_a_terminal() {
    let folder = Tiny::default().write();
    let piped = ask(&folder, &["--prompt", "b"]);
    assert!(piped.passed && !piped.remarks.contains("Reading the prompt"));

    let line = r#""$CHAPTER" --cpu --model . --prompt b > answer"#;
    let shown = run(Command::new("script")
        .args(["--quiet", "--return", "--command", line, "/dev/null"])
        .env("CHAPTER", chapter().get_program())
        .envs([("TERM", "xterm"), ("SHELL", "/bin/sh")])
        .current_dir(&folder));
    assert!(shown.passed, "{}{}", shown.out, shown.remarks);
    assert!(shown.out.contains("Reading the prompt"), "{}", shown.out);
    // The last of the three tokens is left for a step.
    assert!(shown.out.contains(" 67% in "), "{}", shown.out);
    let answer = std::fs::read_to_string(folder.path().join("answer"));
    assert_eq!(answer.unwrap(), piped.out);
}
