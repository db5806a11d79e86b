//! What the hardware counts in the first pass's scatter.

use lab::Unit::{Bytes, Count};
use lab::prelude::*;

use crate::inputs::{PUZZLE, keys_of};
use crate::problem::full_length;
use crate::radix::Pass;

const METRICS: [Metric; 6] = [
    ("instructions", "smsp__inst_executed.sum", Count),
    ("requests", "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum", Count),
    ("sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", Count),
    ("passes", "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum", Count),
    ("read", "dram__bytes_read.sum", Bytes),
    ("written", "dram__bytes_write.sum", Bytes),
];

pub fn run(lab: &Lab) -> Result<()> {
    for it in lab.count_launches(&METRICS, || launch_all(lab))? {
        if it.kernel.starts_with("scatter") {
            lab.note_counters(&it.name, &it, &METRICS)?;
        }
    }
    Ok(())
}

fn launch_all(lab: &Lab) -> Result<()> {
    lab.require_gpu("there is nothing to profile without one")?;
    let n = full_length(lab)?;
    let mut out = lab.output(n)?;
    for pattern in PUZZLE {
        let keys = lab.input(keys_of(lab, pattern, n))?;
        for (name, is_staged) in [("direct", false), ("staged", true)] {
            let mut pass = Pass::new(lab, n, is_staged)?;
            lab.watch(&format!("{name}/{pattern}"), || {
                pass.queue(&keys.view(), &mut out.view_mut(), 0)
            })?;
        }
    }
    Ok(())
}
