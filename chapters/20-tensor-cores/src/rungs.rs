//! The products, and how each is launched.

use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES as MAX_SHARED;
use cudarc::driver::{DevicePtr, DevicePtrMut};
use kernels::KernelFile;
use lab::{bf16, prelude::*};
use ops::Shape;
use ops::gemm::{Arguments, Plan, TILINGS};

use crate::built::{self, DIRECT, GEMM, PIPELINED, STAGED, WARPGROUPS};

/// The rows and columns of a block's tile, its threads and its shared bytes.
type Block = [usize; 4];

/// Only `plain` and the library take an N or a K that is no multiple of eight.
#[derive(Clone, Copy)]
pub enum Kind {
    /// Takes pointers, and has a block for each tile.
    Pointers(Block),
    /// Takes tensor maps, and has a block for each tile.
    Mapped(Block),
    /// The library's kernel, under this plan.
    Persistent(fn(Shape) -> Plan),
}

type Row = (&'static str, &'static KernelFile, Kind);

/// A file's kernels have the block that its constants describe.
macro_rules! block_of {
    ($file:ident) => {{
        use built::$file::*;
        [ROWS, COLS, THREADS, SHARED_BYTES]
    }};
}

const LADDER: [Row; 10] = [
    ("plain", &built::PLAIN, Kind::Pointers(block_of!(plain))),
    ("direct", &DIRECT, Kind::Pointers(block_of!(direct))),
    ("staged", &STAGED, Kind::Pointers(block_of!(staged))),
    ("swizzled", &STAGED, Kind::Pointers(block_of!(staged))),
    ("warpgroups", &WARPGROUPS, Kind::Mapped(block_of!(warpgroups))),
    ("pipelined", &PIPELINED, Kind::Mapped(block_of!(pipelined))),
    ("boxed", &PIPELINED, Kind::Mapped(block_of!(pipelined))),
    ("persistent", &GEMM, Kind::Persistent(|it| in_bands(it, 1, false))),
    ("banded", &GEMM, Kind::Persistent(|it| in_bands(it, 16, false))),
    ("paired", &GEMM, Kind::Persistent(|it| in_bands(it, 8, true))),
];

fn load(lab: &Lab, (name, file, plan): Row) -> Result<Rung<Kind>> {
    let (Kind::Pointers(block) | Kind::Mapped(block)) = plan else {
        let kernel = lab.kernel(file, "gemm_128x256")?;
        return Ok(Rung { name, kernel, plan });
    };
    let kernel = lab.kernel(file, &format!("product_{name}"))?;
    let [.., shared_bytes] = block;
    lab.require_shared_memory(shared_bytes)?;
    kernel.set_attribute(MAX_SHARED, shared_bytes as i32)?;
    Ok(Rung { name, kernel, plan })
}

/// The product on the FP32 units, which any device can run.
pub fn plain(lab: &Lab) -> Result<Rung<Kind>> {
    load(lab, LADDER[0])
}

/// The rungs that this device can run, in the book's order.
pub fn ladder(lab: &Lab) -> Result<Vec<Rung<Kind>>> {
    let mut rungs = vec![plain(lab)?];
    for &row in &LADDER[1..] {
        rungs.extend(lab.part(row.0, || load(lab, row))?);
    }
    Ok(rungs)
}

/// The last rung but for `paired`, which gains nothing on aligned rows.
pub fn best(ladder: &[Rung<Kind>]) -> &Rung<Kind> {
    ladder.iter().rfind(|rung| rung.name != "paired").unwrap_or(&ladder[0])
}

/// Skips an experiment that would take too long on the FP32 units.
pub fn require_tensor_cores(lab: &Lab) -> Result<()> {
    lab.kernel(&DIRECT, "product_direct").map(drop)
}

/// On Hopper, every rung has the library's largest tile.
fn in_bands(shape: Shape, band: usize, is_paired: bool) -> Plan {
    Plan::new(shape, TILINGS[0], is_paired).in_bands_of(band)
}

/// A block for each tile.
pub fn config(block: Block, [m, n, _]: Shape) -> LaunchConfig {
    let [rows, cols, threads, shared_bytes] = block;
    let blocks = m.div_ceil(rows) * n.div_ceil(cols);
    let config = grid(blocks as u32, threads as u32);
    LaunchConfig { shared_mem_bytes: shared_bytes as u32, ..config }
}

/// None of the matrices may be empty.
pub fn launch(
    lab: &Lab,
    &Rung { ref kernel, plan: kind, .. }: &Rung<Kind>,
    shape: Shape,
    [a, b]: &[CudaView<bf16>; 2],
    c: &mut CudaViewMut<bf16>,
) -> Result<()> {
    let block = match kind {
        Kind::Pointers(block) | Kind::Mapped(block) => block,
        Kind::Persistent(plan) => {
            return Ok(lab::ops!(lab)?.gemm_by(plan, a, b, c, shape)?);
        }
    };
    let (stream, [m, n, k]) = (&lab.stream, shape.map(|side| side as i32));
    let mut launch = stream.launch_builder(kernel);
    let arguments;
    if let Kind::Mapped(_) = kind {
        let [a, b] = [a, b].map(|it| it.device_ptr(stream).0);
        let matrices = [a, b, c.device_ptr_mut(stream).0];
        let plan = Plan::new(shape, TILINGS[0], false);
        arguments = Arguments::new(&plan, matrices, 0)?;
        launch.arg(&arguments);
    } else {
        launch.arg(a).arg(b).arg(c).arg(&m).arg(&n).arg(&k);
    }
    // SAFETY: the arguments match the kernel's kind, the buffers have this
    // shape, and the launch follows the kernel's own constants.
    unsafe { launch.launch(config(block, shape)) }?;
    Ok(())
}
