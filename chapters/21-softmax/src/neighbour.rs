//! What a softmax's hint does to the next kernel, if that one needs L2.

use cudarc::driver::sys::CUevent_flags::CU_EVENT_DEFAULT;
use cudarc::driver::{CudaEvent, CudaStream};
use lab::{Run, prelude::*};
use rayon::prelude::*;
use std::cell::RefCell;
use std::time::Duration;

use crate::built::{HINTED, NEIGHBOUR, neighbour::THREADS};
use crate::logits::{self, Logits, SHORT};
use crate::rungs::ladder;

/// The next kernel's working set, in hundredths of L2.
const SHARES: [usize; 8] = [15, 30, 40, 50, 55, 60, BARELY_FITS, 80];
const BARELY_FITS: usize = 65;
const TIMES: i32 = 8;
/// Enough for the library to use the hint.
const INPUT_IN_L2S: usize = 8;
const AFTERWARDS: Method =
    Method::Custom("events, after a softmax", afterwards);

thread_local! {
    /// Recorded between the softmax and the kernel that is timed.
    static BETWEEN: RefCell<Option<CudaEvent>> = const { RefCell::new(None) };
}

/// The softmax is long enough to act as the gate.
fn afterwards(stream: &CudaStream, run: Run) -> Result<Duration> {
    run()?;
    let stop = stream.record_event(Some(CU_EVENT_DEFAULT))?;
    let start = BETWEEN.take().context("the work recorded no event")?;
    Ok(Duration::from_secs_f32(start.elapsed_ms(&stop)? / 1e3))
}

pub fn run(lab: &Lab) -> Result<()> {
    lab.module(&HINTED)?;
    let ladder = ladder(lab, SHORT)?;
    let l2_bytes = lab::ops!(lab)?.card().l2_bytes;
    let bytes = if lab.checking() { 1 } else { INPUT_IN_L2S * l2_bytes };
    let rows = bytes.div_ceil(4 * SHORT);
    lab.require_memory(8 * rows * SHORT + l2_bytes)?;
    let input = logits::random(lab, rows * SHORT)?;
    let logits = Logits::new(lab, &input, [rows, SHORT]);
    let mut out = logits.output()?;

    // The library's two other users of the hint.
    let (ops, x) = (lab::ops!(lab)?, input.view());
    let barely_fits = l2_bytes * lab.pick(&[1], &[BARELY_FITS])[0] / 100;
    let case =
        |name| Case::new(format!("after/{name}"), format!("after {name}"));
    reread(lab, case("scan"), barely_fits, || {
        Ok(ops.scan(&x, &mut out.view_mut())?)
    })?;
    reread(lab, case("transpose"), barely_fits, || {
        Ok(ops.transpose(&x, &mut out.view_mut(), [rows, SHORT])?)
    })?;

    // A hint outlasts its kernel, so the series that leaves one behind is last.
    for name in ["held", "library", "hinted"] {
        let rung = ladder.iter().find(|rung| rung.name == name);
        let (id, softmax) = (format!("softmax/{name}"), logits.by(rung)?);
        logits.verify(&id, name, rung, &mut out)?.time()?;
        for share in lab.pick(&[1], &SHARES) {
            let id = format!("after/{name}/{share}");
            let case = Case::new(id, format!("after {name}"));
            let first = || softmax(&mut out.view_mut());
            reread(lab, case, l2_bytes * share / 100, first)?;
        }
    }
    Ok(())
}

/// Times a kernel that reads `bytes` several times over, after `first`.
fn reread(
    lab: &Lab,
    case: Case,
    bytes: usize,
    mut first: impl FnMut() -> Result<()>,
) -> Result<()> {
    let (kernel, blocks) = (lab.kernel(&NEIGHBOUR, "reread")?, lab.sms()?);
    let (threads, n) = (blocks * THREADS, bytes / 16);
    let x = lab.random_input::<u32>(4 * n)?;
    let sum_of = |thread: usize| {
        let words = x.host.chunks(4).skip(thread).step_by(threads).flatten();
        let sum = words.copied().fold(0, u32::wrapping_add);
        sum.wrapping_mul(TIMES as u32)
    };
    let sums: Vec<_> = (0..threads).into_par_iter().map(sum_of).collect();
    let expected = Expected::exactly(|i| sums[i].into());
    let (case, n) = (case.bytes(TIMES as usize * 16 * n), n as i32);
    lab.verify(case, &mut lab.output::<u32>(threads)?, &expected, |out| {
        first()?;
        BETWEEN.set(Some(lab.stream.record_event(Some(CU_EVENT_DEFAULT))?));
        let (x, config) = (x.view(), grid(blocks as u32, THREADS as u32));
        let mut launch = lab.stream.launch_builder(&kernel);
        // SAFETY: `x` holds n uint4s, and `out` a word for each thread.
        unsafe { launch.arg(&x).arg(&n).arg(&TIMES).arg(out).launch(config) }?;
        Ok(())
    })?
    .time_by(AFTERWARDS)?;
    BETWEEN.take();
    Ok(())
}
