//! The chapter's own flags: all of its kernels, on one matrix.

use emulator_driver::Counts;
use lab::{prelude::*, say};
use record::Quantity;
use std::fmt::Display;
use std::path::PathBuf;

use crate::bfs::{self, Search};
use crate::cusparse::Cusparse;
use crate::market;
use crate::matrix::Matrix;
use crate::pagerank::{self, STEPS};
use crate::patterns::{self, Pattern};
use crate::problem::Problem;
use crate::race::race;
use crate::rungs::{RUNGS, prepare};

/// What the CPU device gets through in half a minute. A row costs it a warp.
const MAX_LANES_ON_CPU: usize = 1 << 22;
/// It checks this many steps of PageRank, and the host takes the rest.
const STEPS_ON_CPU: usize = 2;
const TOP_PAGES: usize = 5;

/// The flags that would be ignored beside these.
const OTHERS: [&str; 4] = ["json", "only", "exercise", "shape"];

#[derive(clap::Args)]
pub struct Flags {
    /// Try every kernel on the matrix in a Matrix Market file
    #[arg(long, value_name = "FILE", conflicts_with_all = OTHERS)]
    matrix: Option<PathBuf>,
    /// The same for one of the chapter's matrices, small if it is not timed
    #[arg(long, value_name = "NAME", conflicts_with_all = OTHERS)]
    #[arg(conflicts_with = "matrix")]
    pattern: Option<Pattern>,
}

pub fn run(lab: &Lab, flags: Flags) -> Result<()> {
    let matrix = match (flags.matrix, flags.pattern) {
        (Some(path), _) => market::read(&path)?,
        (_, Some(it)) => it.generate(lab, patterns::size(lab, 1 << 17)?),
        _ => bail!("give --matrix or --pattern"),
    };
    ensure!(
        matrix.nonzeros() > 0,
        "the matrix has no non-zeros, so there is nothing to multiply"
    );
    describe(&matrix);
    admit(lab, &matrix)?;
    multiply(lab, &matrix)?;
    if matrix.rows != matrix.cols {
        say!("\nIt is not square, so it is not a graph to search or rank.");
        return Ok(());
    }
    say!("\nAs a graph, with an edge from each entry's row to its column,");
    say!("and the vertices counted from 1:");
    search(lab, &matrix)?;
    rank(lab, &matrix)
}

fn count(n: usize) -> String {
    grouped(n as u64)
}

fn time(micros: f64) -> String {
    Quantity::exact(micros / 1e6, Unit::Seconds).to_string()
}

fn outcome(micros: Option<f64>) -> String {
    micros.map_or("verified".into(), |it| format!("verified, {}", time(it)))
}

fn has_gpu(lab: &Lab) -> bool {
    lab.require_gpu("").is_ok()
}

fn describe(a: &Matrix) {
    let mut lengths = Vec::from_iter((0..a.rows).map(|row| a.span(row).len()));
    lengths.sort_unstable();
    let [rows, cols, nonzeros] = [a.rows, a.cols, a.nonzeros()].map(count);
    say!("Rows: {rows}. Columns: {cols}. Non-zeros: {nonzeros}.");
    let at = |percent: usize| {
        count(lengths[(a.rows * percent).div_ceil(100).saturating_sub(1)])
    };
    let mean = a.nonzeros() as f64 / a.rows as f64;
    say!(
        "A row's length: least {}, median {}, mean {mean:.1}, 99th percentile \
         {}, most {}.",
        at(0),
        at(50),
        at(99),
        at(100)
    );
}

fn admit(lab: &Lab, a: &Matrix) -> Result<()> {
    let lanes = a.nonzeros() + a.cols + WARP * a.rows;
    ensure!(
        has_gpu(lab) || lanes <= MAX_LANES_ON_CPU,
        "this matrix would take the CPU device too long: its non-zeros, its \
         columns and 32 for each row must come to no more than {}",
        count(MAX_LANES_ON_CPU)
    );
    // No element of x is larger than 1.
    let size = |row| a.row(row).map(|it| f64::from(it.1.abs())).sum::<f64>();
    if let Some(row) = (0..a.rows).find(|&row| size(row) > f32::MAX.into()) {
        bail!("row {}'s sum could overflow a float: scale the matrix", row + 1);
    }
    // There are six outputs in a race, and a peer's buffers.
    let fits = lab.require_memory(a.bytes() + 32 * a.rows + a.nonzeros());
    fits.context("this matrix is too large")
}

fn multiply(lab: &Lab, matrix: &Matrix) -> Result<()> {
    let problem = Problem::new(lab, matrix)?;
    let mut y = problem.output()?;
    let row = |name: &str, cells: &[String]| {
        let cells =
            String::from_iter(cells.iter().map(|it| format!(" {it:>13}")));
        say!("  {name:8}{cells}")
    };
    let timed = |micros: f64| {
        let rate = matrix.bytes() as f64 * 1e6 / micros;
        [time(micros), Quantity::exact(rate, Unit::BytesPerSecond).to_string()]
    };
    if has_gpu(lab) {
        say!("\nProducts, each verified:");
    } else {
        say!("\nProducts, each verified and counted:");
        counts_row("", ["issued", "lanes", "sectors", "busiest"]);
    }
    for rung in RUNGS {
        let product = prepare(&problem, rung)?;
        // Neither the plan nor the rung before is to be counted.
        emulator_driver::take_profiles();
        let mut verified = problem.verify((rung, rung), product, &mut y)?;
        verified.time()?;
        match verified.median_us() {
            Some(micros) => row(rung, &timed(micros)),
            None if has_gpu(lab) => row(rung, &[]),
            None => counts_row(rung, counted()),
        }
    }
    if !has_gpu(lab) {
        say!(
            "Those are the instructions issued, the lanes active in one, the \
             sectors\ntouched, and the instructions of the busiest warp."
        );
    }

    let cusparse = Cusparse::open(lab);
    match race(&problem, cusparse.as_ref().ok(), "matrix", "")? {
        [Some(ours), Some(peer)] => {
            row("library", &timed(ours));
            row("cuSPARSE", &timed(peer));
            let (ratio, version) = (peer / ours, cusparse?.version);
            say!(
                "The library has {ratio:.3}× the speed of cuSPARSE {version}."
            );
        }
        [ours, _] => {
            ours.inspect(|&ours| row("library", &timed(ours)));
            let why = match cusparse {
                Err(why) => format!("{why:#}"),
                Ok(_) if lab.checking() => "--check times nothing".into(),
                Ok(_) => "no algorithm of cuSPARSE's passed the check".into(),
            };
            say!("No race: {why}.");
        }
    }
    Ok(())
}

fn counts_row(name: &str, [issued, lanes, sectors, most]: [impl Display; 4]) {
    say!("{name:6} {issued:>10} {lanes:>5} {sectors:>9} {most:>7}");
}

/// What the CPU device has counted, over a rung's kernels.
fn counted() -> [String; 4] {
    let profiles = emulator_driver::take_profiles();
    let lines = profiles.values().flat_map(|kernel| kernel.largest.values());
    let Counts { instructions, lanes, sectors, .. } = lines.copied().sum();
    let busiest = profiles.values().map(|kernel| kernel.busiest_warp).max();
    [
        grouped(instructions),
        format!("{:.1}", lanes as f64 / instructions as f64),
        grouped(sectors),
        grouped(busiest.unwrap_or(0)),
    ]
}

fn search(lab: &Lab, graph: &Matrix) -> Result<()> {
    let search = Search::new(lab, graph)?;
    say!(
        "\nA search from vertex {}, which has the most edges, reaches {}.",
        search.source + 1,
        count(search.sizes.iter().sum())
    );
    let [levels, widest] = [search.sizes.len(), search.widest()].map(count);
    say!("Levels: {levels}. Vertices in the widest: {widest}.");
    for rung in bfs::RUNGS {
        say!("  bfs_{rung}  {}", outcome(search.measure("bfs", rung)?));
    }
    Ok(())
}

fn rank(lab: &Lab, graph: &Matrix) -> Result<()> {
    let a = pagerank::transitions(graph.transposed());
    let steps = if has_gpu(lab) { STEPS } else { STEPS_ON_CPU };
    let (mut ranks, micros) = pagerank::rank(lab, &a, steps)?;
    say!("\nPageRank, {steps} steps: {}.", outcome(micros));
    if steps < STEPS {
        say!(
            "That checks the kernel. These ranks are the host's, after {STEPS}."
        );
        ranks = pagerank::on_host(&a, STEPS);
    }
    say!("  {:>10}{:>12}{:>12}", "vertex", "rank", "links in");
    for &(page, share) in pagerank::shares(&ranks).iter().take(TOP_PAGES) {
        let (percent, links) = (100.0 * share, count(a.span(page).len()));
        say!("  {:>10}{percent:>11.5}%{links:>12}", page + 1);
    }
    Ok(())
}
