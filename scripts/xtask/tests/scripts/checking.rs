//! `run_all --check`.

use xtask::flags::Flags;
use xtask::machine::Machine;
use xtask::summary::{ensure_checked, ensure_none_failed, summary};

use crate::fake::*;

const NOTES_ITS_CALLS: &str = r#"echo "$*" >> calls"#;

fn check() -> Flags {
    Flags { check: true, ..Flags::default() }
}

fn with_sanitizer(fake: &Fake, body: &str) -> Machine {
    let sanitizer = fake.path("sanitizer");
    script(&sanitizer, body);
    Machine { sanitizer: Ok(sanitizer), ..with_gpu() }
}

#[test]
fn a_gpu_gets_the_check_both_sanitizers_and_the_solution() {
    let fake = Fake::new();
    fake.chapter(1, NOTES_ITS_CALLS);
    let sanitizer = r#"printf '%s ' $1 $2 $3 $4 >> calls; shift 4; "$@""#;
    let outcomes = fake.run(&with_sanitizer(&fake, sanitizer), &check());
    ensure_none_failed(&outcomes, None).unwrap();
    assert_eq!(
        fake.read("calls"),
        "--check\n\
         --tool memcheck --error-exitcode 1 --check --no-guards\n\
         --tool racecheck --error-exitcode 1 --check --no-guards\n\
         --exercise kernels/1/solution.cu\n"
    );
    assert!(!fake.path("book/results").exists());
    // Four steps ran the kernels, and they are counted once.
    assert_has(&summary(&outcomes), &format!("In all: {COUNT}."));
}

#[test]
fn a_sanitizers_finding_fails_the_chapter_and_is_logged() {
    let fake = Fake::new();
    fake.chapter(1, "");
    let sanitizer = "[ $2 = racecheck ] || { echo Invalid write; exit 1; }";
    let outcomes = fake.run(&with_sanitizer(&fake, sanitizer), &check());
    assert_refused(ensure_none_failed(&outcomes, None), "chapter 1 failed");
    assert_has(&summary(&outcomes), "memcheck: ended with exit status: 1");
    assert_has(&summary(&outcomes), &format!("the solution: passed ({COUNT})"));
    assert_has(&fake.read("target/logs/chapter-1.log"), "Invalid write");
}

#[test]
fn absent_tools_are_skipped_with_their_reasons() {
    let fake = Fake::new();
    fake.chapter(1, NOTES_ITS_CALLS);
    let machine = Machine { nvcc: Err("none".into()), ..with_gpu() };
    let summary = summary(&fake.run(&machine, &check()));
    assert_eq!(fake.read("calls"), "--check\n");
    assert_has(&summary, "compute-sanitizer: skipped (it is not installed)");
    assert_has(&summary, "the solution: not run (an exercise needs nvcc)");

    let machine = Machine { nvcc: Err("none".into()), ..without_gpu() };
    ensure_checked(&fake.run(&machine, &check()), None).unwrap();
    assert_eq!(fake.read("calls"), "--check\n--cpu\n");
}

#[test]
fn with_no_gpu_the_checks_use_the_cpu_device() {
    let fake = Fake::new();
    fake.chapter(1, NOTES_ITS_CALLS);
    fake.run(&without_gpu(), &check());
    assert_eq!(
        fake.read("calls"),
        "--cpu\n--exercise kernels/1/solution.cu --cpu\n"
    );
}

#[test]
fn a_step_that_verified_nothing_has_not_passed() {
    let fake = Fake::new();
    fake.chapter(1, &counting(0, 0, 4));
    fake.chapter(2, &counting(0, 2, 0));
    let outcomes = fake.run(&without_gpu(), &check());
    let summary = summary(&outcomes);
    assert_has(&summary, " s  not run: 0 kernels verified, 4 not run\n");
    assert_has(&summary, "the CPU device: ran (0 kernels verified, 2 run but");
    assert!(!summary.contains("passed"), "{summary}");
    ensure_checked(&outcomes, None).unwrap();
    assert_refused(ensure_checked(&outcomes[..1], None), "nothing was checked");
}

#[test]
fn a_check_that_gives_no_count_has_failed() {
    for body in ["rm", "echo '{' >"] {
        let fake = Fake::new();
        fake.chapter(1, &format!(r#"{body} "$MEASURED_VERDICT""#));
        let outcomes = fake.run(&with_gpu(), &check());
        assert_has(&summary(&outcomes), "without saying what it had verified");
        assert_refused(ensure_checked(&outcomes, None), "chapter 1 failed");
    }
}

#[test]
fn the_tests_try_every_card_and_name_the_one_that_fails() {
    let fake = Fake::new();
    fake.chapter(1, r#"echo "$*" >&2; [ "$2" != t4 ]"#);
    let chapter = xtask::plan::Chapter {
        number: 1,
        title: String::new(),
        fingerprint: String::new(),
        uses_pytorch: false,
        solution: None,
        executable: Ok("chapter-1".into()),
    };
    let outcome = xtask::suite::run_as_every_card(&fake.checkout, &[chapter]);
    assert_refused(outcome, "as t4: chapter 1 failed");
    for card in xtask::flags::CARDS {
        let log = fake.read(&format!("target/logs/{card}/chapter-1.log"));
        assert_has(&log, &format!("--cpu-as {card} --cpu\n"));
    }
}
