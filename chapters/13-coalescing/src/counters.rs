//! Every trial once more, with ncu counting what its loads move.

use lab::Counted;
use lab::Unit::{Bytes, Count};
use lab::prelude::*;

use crate::patterns;
use crate::requests::{self, Request};
use crate::trial::{SPARE, Trial, full_size};

// ANCHOR: metrics
const REQUESTS: &str = "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum";
const SECTORS: &str = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum";
const SECTORS_FROM_L2: &str = "lts__t_sectors_srcunit_tex_op_read.sum";
const BYTES_FROM_MEMORY: &str = "dram__bytes_read.sum";
// ANCHOR_END: metrics

pub fn run(lab: &Lab) -> Result<()> {
    let metrics = [REQUESTS, SECTORS, SECTORS_FROM_L2, BYTES_FROM_MEMORY];
    let metrics = metrics.map(|metric| (metric, metric, Count));
    let launches = lab.count_launches(&metrics, || launch_all(lab))?;
    if launches.is_empty() {
        return Ok(()); // This is the run that ncu watches.
    }
    launches.iter().try_for_each(|launch| note_traffic(lab, launch))?;
    // With one counter ncu runs each launch once, where with four it replays it.
    let flags = ["--check", "--only", "requests"];
    note_singles(lab, &lab.count(&requests::KERNELS, &[SECTORS], &flags)?)
}

fn launch_all(lab: &Lab) -> Result<()> {
    lab.require_gpu("ncu reads its counters")?;
    // These are for a reader's own profiler. We count them in another run.
    requests::check(lab)?;
    let floats = full_size(lab)?;
    let input = lab.stream.alloc_zeros(floats + SPARE)?;
    let watch = |name: &str, trial: Trial| {
        let (kernel, mut sums) = (trial.load(lab)?, lab.output(trial.threads)?);
        let (input, mut sums) = (input.as_view(), sums.view_mut());
        lab.watch(name, || trial.launch(lab, &kernel, &input, &mut sums))
    };
    for (experiment, pattern) in patterns::ALL {
        for trial in pattern(floats) {
            watch(&format!("{experiment}/{}", trial.name), trial)?;
        }
    }
    Ok(())
}

fn note_traffic(lab: &Lab, launch: &Counted) -> Result<()> {
    let (name, count) = (&launch.name, |metric| launch.value(metric));
    let bytes = |metric| Ok(32.0 * count(metric)?);
    let each = count(SECTORS).and_then(|all| Ok(all / count(REQUESTS)?));
    for (what, label, value, unit) in [
        ("requests", "requests", count(REQUESTS), Count),
        ("each", "sectors a request", each, Count),
        ("l1", "asked of L1", bytes(SECTORS), Bytes),
        ("l2", "asked of L2", bytes(SECTORS_FROM_L2), Bytes),
        ("memory", "read from memory", count(BYTES_FROM_MEMORY), Bytes),
    ] {
        let id = format!("{what}/{name}");
        let Some(value) = lab.part(&id, || value)? else { continue };
        lab.note(&id, &format!("{name}: {label}"), value.round() as u64, unit);
    }
    Ok(())
}

/// A column for each part of a request, and one for what ncu counted.
fn note_singles(lab: &Lab, launches: &[Counted]) -> Result<()> {
    let all = requests::all();
    let (counted, made) = (launches.len(), all.len());
    let uneven = format!("ncu counted {counted} single requests of {made}");
    ensure!(counted == made, Skip::optional(uneven));
    let sectors = launches.iter().map(|launch| launch.value(SECTORS));
    let sectors = sectors.collect::<Result<Vec<_>>>()?;
    let column = |of: fn(Request) -> usize| -> Vec<f64> {
        all.iter().map(|&request| of(request) as f64).collect()
    };
    let predicted = column(Request::sectors);
    let right = predicted.iter().zip(&sectors).filter(|(a, b)| a == b).count();
    lab.note("tried", "Single requests", all.len() as u64, Count);
    lab.note("right", "Of those, as predicted", right as u64, Count);
    for (name, values) in [
        ("width", column(|request| request.width)),
        ("shuffle", column(|request| request.shuffle)),
        ("stride", column(|request| request.stride)),
        ("offset", column(|request| request.offset)),
        ("sectors", sectors),
    ] {
        let label = format!("Each single request's {name}");
        lab.note_trace(&format!("single/{name}"), &label, Count, values);
    }
    Ok(())
}
