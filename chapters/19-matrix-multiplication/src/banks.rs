//! Counts the FFMAs in a kernel's machine code that read one bank twice.

use lab::prelude::*;

use crate::built::PIPELINED;

const EXCERPT: usize = 5;
const STORES: usize = 3;

/// The registers that an FFMA reads, each with whether it is kept for the next
/// instruction. Any other instruction gives `None`.
fn operands(line: &str) -> Option<Vec<(usize, bool)>> {
    let (_, operands) = line.trim_end_matches(" ;").split_once("FFMA ")?;
    let operand = |text: &str| {
        let register = text.strip_prefix('R')?.trim_end_matches(".reuse");
        Some((register.parse().ok()?, text.ends_with(".reuse")))
    };
    operands.split(", ").skip(1).map(operand).collect()
}

/// How many more reads than one the busier bank must serve, for each FFMA.
fn conflicts(sass: &str) -> Vec<u64> {
    // Each position of an operand can keep one register from each bank.
    let mut kept = [[None; 2]; 3];
    let count = |operands: Vec<(usize, bool)>| {
        let mut reads = [0u64; 2];
        for ((register, reuse), kept) in operands.into_iter().zip(&mut kept) {
            let bank = register % 2;
            reads[bank] += u64::from(kept[bank] != Some(register));
            kept[bank] = reuse.then_some(register);
        }
        reads[0].max(reads[1]).saturating_sub(1)
    };
    sass.lines().filter_map(operands).map(count).collect()
}

/// Whether all of these are FFMAs that keep the same factor.
fn keep_one_factor(lines: &[&str]) -> bool {
    (0..2).any(|position| {
        let kept = |line: &str| {
            operands(line)?.into_iter().nth(position).filter(|factor| factor.1)
        };
        let first = kept(lines[0]);
        first.is_some() && lines.iter().all(|line| kept(line) == first)
    })
}

/// The first few FFMAs in a row that reuse one factor, with conflicts marked.
fn excerpt(sass: &str) -> Option<String> {
    let lines: Vec<_> = sass.lines().collect();
    // The first of a run has to fetch the factor, and is left out.
    let run = lines.windows(1 + EXCERPT).find(|run| keep_one_factor(run))?;
    let marked = run.iter().zip(conflicts(&run.join("\n"))).skip(1);
    let marked = marked.map(|(line, conflicts)| match conflicts {
        0 => line.to_string(),
        _ => format!("{line} // conflict"),
    });
    Some(marked.collect::<Vec<_>>().join("\n"))
}

pub fn run(lab: &Lab) -> Result<()> {
    if lab.checking() {
        return Ok(());
    }
    for name in ["ahead", "snake", "unscaled"] {
        let kernel = format!("matmul_{name}");
        // This skips the experiment where the kernel cannot run.
        lab.kernel(&PIPELINED, &kernel)?;
        let sass = lab.machine_code(&PIPELINED, &kernel)?.text;
        let id = |what| format!("{name}/{what}");
        let label = |what| format!("{name}: {what}");
        let each = conflicts(sass);
        let (fmas, conflicts) = (each.len() as u64, each.iter().sum());
        for (what, count) in [("fmas", fmas), ("conflicts", conflicts)] {
            lab.note(&id(what), &label(what), count, Unit::Count);
        }
        if name == "ahead" {
            continue;
        }
        if let Some(text) = excerpt(sass) {
            let label = label("part of the main loop");
            lab.note_transcript(&id("loop"), &label, &text);
        }
        let stores = sass.lines().filter(|line| line.contains("STG.E.128"));
        let text = Vec::from_iter(stores.take(STORES)).join("\n");
        let label = label("the first wide stores");
        lab.note_transcript(&id("stores"), &label, &text);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::built::SGEMM;
    use kernels::toolkit::Toolkit;

    #[test]
    fn three_fresh_registers_always_conflict() {
        assert_eq!(conflicts("/*0*/ FFMA R0, R1, R2, R0 ;"), [1]);
        assert_eq!(conflicts("/*0*/ FFMA R0, R4, R2, R0 ;"), [2]);
    }

    #[test]
    fn a_reused_register_is_free_in_the_same_position_only() {
        let sass = "/*0*/ FFMA R8, R1.reuse, R2, R8 ;\n\
                    /*1*/ FFMA R9, R1.reuse, R4, R9 ;\n\
                    /*2*/ LDS.128 R12, [R0] ;\n\
                    /*3*/ FFMA R10, R1.reuse, R6, R10 ;\n\
                    /*4*/ FFMA R11, R2, R1, R11 ;";
        assert_eq!(conflicts(sass), [1, 0, 1, 1]);
    }

    #[test]
    fn an_excerpt_marks_the_sums_that_share_a_bank_with_their_factor() {
        let fma =
            |i| format!("/*0*/ FFMA R0, R9.reuse, R{i}, R{} ;", 20 + 4 * i);
        let sass: Vec<_> = (0..8).map(fma).collect();
        let excerpt = excerpt(&sass.join("\n")).unwrap();
        let marks: Vec<_> =
            excerpt.lines().map(|line| line.ends_with("conflict")).collect();
        assert_eq!(marks, [false, true, false, true, false]);
    }

    /// An edit anywhere in a kernel can change how its registers are handed
    /// out, and cost a tenth of its speed with every answer still right.
    #[test]
    fn the_librarys_large_tiles_keep_few_conflicts() {
        const ARCH: u32 = 90;
        // A depth of 16 and a tile of 8×8. The epilogue's FFMAs come later.
        const IN_THE_MAIN_LOOP: usize = 16 * 8 * 8;
        const MAX_CONFLICTS: u64 = 160;
        Toolkit::find().expect("nvcc");
        if !SGEMM.archs.contains(&ARCH) {
            return eprintln!("not run: it needs MEASURED_ARCHS={ARCH}");
        }
        let count = |file: &kernels::KernelFile, kernel| -> u64 {
            let code = (file.machine_code.iter())
                .find(|code| code.kernel == kernel && code.arch == ARCH);
            let each = conflicts(code.expect("cuobjdump and nvdisasm").text);
            each[..IN_THE_MAIN_LOOP].iter().sum()
        };
        for kernel in
            ["sgemm_64x128", "sgemm_64x128_packed", "sgemm_64x128_padded"]
        {
            let found = count(&SGEMM, kernel);
            eprintln!("{kernel} has {found} conflicts");
            assert!(found <= MAX_CONFLICTS, "{kernel} has {found} conflicts");
        }
        // The limit does refuse a bad allocation.
        assert!(count(&PIPELINED, "matmul_unscaled") > MAX_CONFLICTS);
    }
}
