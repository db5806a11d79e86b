//! `--pack`, and the `./run_all` inside a pack.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use xtask::machine::Machine;
use xtask::pack::pack;
use xtask::summary::{ensure_none_failed, summary};

use crate::fake::*;

/// Packs, unpacks, and returns the pack's `run_all`, to be run from elsewhere
/// with no trace of Cargo in its environment.
fn unpacked(fake: &Fake) -> Command {
    let file = fake.path("the pack.tar.gz");
    pack(&fake.checkout, &with_gpu(), &file, &[90, 120], &[]).unwrap();
    let folder = fake.path("far away");
    fs::create_dir_all(&folder).unwrap();
    succeed(Command::new("tar").arg("-xf").arg(file).arg("-C").arg(&folder));
    let mut run_all = Command::new(folder.join("run_all"));
    run_all.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    run_all.current_dir(&fake.checkout.root).args(["--out", "results"]);
    run_all
}

#[test]
fn records_and_failures_come_back_from_a_pack() {
    let fake = Fake::new();
    fake.chapter(1, "echo out of memory >&2; exit 1");
    fake.good_chapter(2);
    fake.write("kernels/1/exercise.cu", "#include \"hint.cuh\"");
    fake.write("kernels/1/hint.cuh", "");
    fake.write("kernels/2/exercise.cu", "#include \"absent.cuh\"");
    let output = unpacked(&fake).output().unwrap();

    assert_eq!(output.status.code(), Some(1));
    assert_has(&printed(&output), "chapter 1 failed");
    assert_has(&printed(&output), &format!(" s  ok: {COUNT}\n"));
    assert!(!printed(&output).contains(['\x1b', '\r']), "it is piped");
    assert_has(&fake.read("builds"), "90,120: build --package chapter-1");
    assert_has(&fake.read("builds"), "package.chapter-2.strip=true");
    for name in ["1/hint.cuh", "1/solution.cu", "2/exercise.cu", "common.cuh"] {
        assert!(fake.path("far away/kernels").join(name).exists(), "{name}");
    }

    let outcomes = fake.take_in().unwrap();
    assert_refused(ensure_none_failed(&outcomes, None), "chapter 1 failed");
    assert_has(&summary(&outcomes), "on the other machine: ended with");
    assert_has(&summary(&outcomes), "In all: 14 kernels verified, 2 run but");
    assert_eq!(fake.read("target/logs/chapter-1.log"), "out of memory\n");
    assert_eq!(fake.stored(1), None);
    assert_eq!(fake.stored(2), Some(fake.record(2, 2.0)));
    assert_eq!(fake.read("book/results/h200/chapter-2-picture.png"), "pixels");
    assert_eq!(fake.read("book/results/h200/chapter-2-ptx.jsonl.gz"), "code");
}

#[test]
fn a_shared_library_is_packed_beside_the_chapters_but_a_macro_is_not() {
    let fake = Fake::new();
    fake.good_chapter(1);
    for kind in ["cdylib", "proc-macro"] {
        let names = ["rlib", "so"].map(|end| format!("lib{kind}.{end}"));
        names.iter().for_each(|name| fake.write(name, name));
        let artifact = serde_json::json!({
            "target": { "name": kind, "kind": [kind] },
            "profile": { "test": false },
            "executable": null,
            "filenames": names.map(|name| fake.path(&name)),
        });
        let earlier = fake.read("artifacts");
        fake.write("artifacts", format!("{earlier}{artifact}\n"));
    }
    succeed(&mut unpacked(&fake));
    assert_eq!(fake.shell("cat far*/bin/*/libcdylib.so"), "libcdylib.so");
    assert_eq!(fake.shell("ls far*/bin/*/"), "chapter-1\nlibcdylib.so\n");
    assert_has(&fake.read("builds"), "package.measured-ops.strip=true");
}

#[test]
fn a_signal_stops_the_run_and_keeps_what_was_measured() {
    for (signal, code) in
        [("INT", Some(130)), ("TERM", Some(130)), ("KILL", None)]
    {
        let fake = Fake::new();
        fake.good_chapter(1);
        let linger = "while kill -0 $PPID; do sleep 0.1; done";
        fake.chapter(2, &format!("kill -{signal} $PPID; {linger}"));
        fake.good_chapter(3);
        let old = fake.store_old_record(2);
        let output = unpacked(&fake).output().unwrap();

        assert_eq!(output.status.code(), code);
        if code.is_some() {
            assert_has(&printed(&output), "\n       interrupted");
            assert_has(&printed(&output), "chapters 2, 3 failed");
        }
        let outcomes = fake.take_in().unwrap();
        assert_refused(
            ensure_none_failed(&outcomes, None),
            "chapters 2, 3 failed",
        );
        assert_eq!(fake.stored(1), Some(fake.record(1, 2.0)));
        assert_eq!(fake.stored(2), Some(old));
        assert_eq!(fake.stored(3), None);
    }
}

#[test]
fn a_run_that_is_killed_leaves_no_chapter_running() {
    for signal in ["TERM", "HUP", "KILL"] {
        let fake = Fake::new();
        // A child of the chapter holds the lock for as long as it lives.
        let child = format!("kill -{signal} $PPID; sleep 100");
        fake.chapter(1, &format!(r#"flock lock sh -c "{child}" & wait"#));
        let mut run_all = unpacked(&fake);
        if signal == "HUP" && hangups_are_ignored() {
            continue;
        }
        assert!(!run_all.output().unwrap().status.success());
        fake.shell(
            "test -e 'far away/lock' && flock --wait 60 'far away/lock' true",
        );
    }
}

/// As under `nohup`, which `run_all` respects.
fn hangups_are_ignored() -> bool {
    Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().success()
}

#[test]
fn a_pack_refuses_bad_arguments_before_it_runs_anything() {
    let fake = Fake::new();
    fake.chapter(1, "touch ran");
    let program = unpacked(&fake).get_program().to_owned();
    for (arguments, reason) in [
        ("", "--out <RESULTS>"),
        ("7 --out results", "there is no chapter 7"),
        ("--out absent/results", "there is no folder"),
        ("--out kernels", "it is a folder"),
    ] {
        let mut run_all = Command::new(&program);
        run_all.current_dir(&fake.checkout.root);
        let output =
            run_all.args(arguments.split_whitespace()).output().unwrap();
        assert!(!output.status.success());
        assert_has(&printed(&output), reason);
    }
    assert!(!fake.path("far away/ran").exists());
}

#[test]
fn packing_is_refused_with_no_nvcc_a_broken_chapter_or_too_much() {
    let fake = Fake::new();
    fake.sources(1);
    let file = fake.path("pack.tar.gz");
    let pack = |machine| pack(&fake.checkout, &machine, &file, &[], &[]);
    let no_nvcc = Machine { nvcc: Err("none".into()), ..with_gpu() };
    assert_refused(pack(no_nvcc), "needs nvcc, which scripts/setup installs");
    assert_refused(pack(with_gpu()), "chapter 1: did not compile");

    // Noise whose period is beyond the 32 KiB that gzip looks back over.
    fake.good_chapter(1);
    fake.write("kernels/1/exercise.cu", noise().repeat(51));
    assert_refused(pack(with_gpu()), "the limit is 50 MiB");
    assert!(!file.exists());
}

/// A MiB that does not compress.
fn noise() -> Vec<u8> {
    let mut state = 1u32;
    let next = || {
        state = state.wrapping_mul(1664525).wrapping_add(1013904223);
        (state >> 24) as u8
    };
    std::iter::repeat_with(next).take(1 << 20).collect()
}

/// Chapters that pass, and that each end with the same MiB of noise.
fn with_large_chapters(count: u32) -> Fake {
    let fake = Fake::new();
    fake.write("noise", noise());
    for n in 1..=count {
        fake.good_chapter(n);
        fake.shell(&format!("(echo exit; cat noise) >> chapter-{n}"));
    }
    fake
}

/// How many folders unpacking has left, whole or not.
fn folders(fake: &Fake) -> usize {
    let entries = fs::read_dir(fake.path("far away/bin")).unwrap();
    entries.filter(|it| it.as_ref().unwrap().path().is_dir()).count()
}

#[test]
fn what_the_programs_share_is_packed_once() {
    let fake = with_large_chapters(4);
    succeed(&mut unpacked(&fake));
    let programs = fs::metadata(fake.path("far away/bin/programs.tar.xz"));
    assert!(programs.unwrap().len() < 1_100_000);
    fake.shell("cmp chapter-4 far*/bin/*/chapter-4");
}

#[test]
fn a_pack_that_is_unpacked_over_another_runs_its_own_programs() {
    let fake = Fake::new();
    fake.good_chapter(1);
    succeed(&mut unpacked(&fake));
    fake.chapter(1, "echo the second pack >&2; exit 1");
    let output = unpacked(&fake).output().unwrap();
    assert_has(&printed(&output), "the second pack");
}

#[test]
fn runs_that_start_together_share_one_copy_of_the_programs() {
    let fake = with_large_chapters(4);
    let mut run_all = unpacked(&fake);
    run_all.stdout(Stdio::piped()).stderr(Stdio::piped());
    for run in [(); 4].map(|()| run_all.spawn().unwrap()) {
        let output = run.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", printed(&output));
    }
    assert_eq!(folders(&fake), 1);
}

#[test]
fn damaged_programs_are_refused_with_the_remedy() {
    let fake = Fake::new();
    fake.good_chapter(1);
    let mut run_all = unpacked(&fake);
    let name = "far away/bin/programs.tar.xz";
    let whole = fs::read(fake.path(name)).unwrap();
    let mut flipped = whole.clone();
    flipped[100] ^= 1;
    for damaged in [&flipped, &whole[..whole.len() - 1], &[]] {
        fake.write(name, damaged);
        let said = printed(&run_all.output().unwrap());
        assert_has(&said, "unpack the pack again: it is damaged or cut short");
    }
    fs::remove_file(fake.path(name)).unwrap();
    assert_has(&printed(&run_all.output().unwrap()), "unpack the pack again");
    assert_eq!(folders(&fake), 0);
}

#[test]
fn an_unpacking_that_fails_or_is_killed_does_no_harm() {
    let fake = with_large_chapters(1);
    let mut run_all = unpacked(&fake);
    // Past this limit a write kills the process, or fails as on a full disk.
    let limited = "ulimit -c 0; ulimit -f 100; ! far*/run_all --out results";
    let full = fake.shell(&format!("trap '' XFSZ; {limited}"));
    assert_has(&full, "cannot unpack 2 MiB of programs in ");
    assert_has(&full, "far away/bin: File too large");
    assert_eq!(folders(&fake), 0);

    fake.shell(limited);
    assert_eq!(folders(&fake), 1);
    succeed(&mut run_all);
}

#[test]
fn a_pack_in_a_read_only_folder_unpacks_in_a_temporary_one() {
    let fake = Fake::new();
    fake.good_chapter(1);
    let mut run_all = unpacked(&fake);
    fake.shell("mkdir tmp && chmod a+rwx .. . tmp && chmod a-w far*/bin");
    // Nothing is read-only to root.
    if fs::metadata(fake.path("tmp")).unwrap().uid() == 0 {
        run_all.uid(65534);
    }
    let ran = run_all.env("TMPDIR", fake.path("tmp")).output().unwrap();
    let failed = run_all.env("TMPDIR", fake.path("absent")).output().unwrap();
    fake.shell("chmod u+w far*/bin");

    assert!(ran.status.success(), "{}", printed(&ran));
    assert_has(&printed(&ran), "bin is read-only, so this run unpacks");
    assert_eq!(fake.shell("ls -A tmp"), "");
    assert_has(&printed(&failed), "cannot unpack 1 MiB of programs in ");
}

#[test]
fn a_run_goes_on_when_nobody_reads_its_output() {
    let fake = Fake::new();
    fake.good_chapter(1);
    let mut run_all = unpacked(&fake);
    let (_, writer) = std::io::pipe().unwrap();
    run_all.stdout(writer.try_clone().unwrap()).stderr(writer);
    assert!(run_all.status().unwrap().success());
    ensure_none_failed(&fake.take_in().unwrap(), None).unwrap();
}

#[test]
fn python_keeps_its_bytecode_for_one_run_if_it_may_not_write_any() {
    let fake = Fake::new();
    let cache = "$PYTHONPYCACHEPREFIX";
    fake.chapter(
        1,
        &format!("touch {cache}/torch; echo at {cache} >&2; exit 1"),
    );
    let say = format!("echo $(ls {cache})-$PYTHONDONTWRITEBYTECODE- >&2");
    fake.chapter(2, &format!("{say}; exit 1"));
    let mut run_all = unpacked(&fake);
    run_all.env("PYTHONDONTWRITEBYTECODE", "1");
    let said = printed(&run_all.output().unwrap());

    assert_has(&said, "torch--");
    let folder = said.split_once("at /").unwrap().1.lines().next().unwrap();
    assert!(!fs::exists(format!("/{folder}")).unwrap(), "{folder}");
}

#[test]
fn pytorch_is_compiled_to_bytecode_only_for_a_chapter_that_will_start_it() {
    let fake = Fake::new();
    let list = "$(find $PYTHONPYCACHEPREFIX -name 'unimported*' | wc -l)";
    for n in [1, 2] {
        fake.chapter(n, &format!("echo {n} has {list} >&2; exit 1"));
    }
    fake.write("chapters/2/src/main.rs", "fn main() { lab.pytorch(); }");
    let manifest = "[package]\nname = 'lab'\n[[package.metadata.measuring]]\n\
                    paths = ['src/peers/pytorch.py']\nif_calls = ['pytorch']";
    fake.write("chapters/lab/Cargo.toml", manifest);
    // The real one, so that this notices if it moves.
    let server = include_str!("../../../../chapters/lab/src/peers/pytorch.py");
    fake.write("chapters/lab/src/peers/pytorch.py", server);
    fake.write("site/torch/__init__.py", "");
    fake.write("site/torch/unimported.py", "");

    let mut run_all = unpacked(&fake);
    run_all.env("PYTHONDONTWRITEBYTECODE", "1");
    run_all.env("PYTHONPATH", fake.path("site"));
    let said = printed(&run_all.output().unwrap());
    assert_has(&said, "1 has 0");
    assert_has(&said, "2 has 1");
    assert_has(&printed(&run_all.arg("--quick").output().unwrap()), "2 has 0");
}
