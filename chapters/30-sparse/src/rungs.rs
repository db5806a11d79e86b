//! How each product is launched.

use lab::prelude::*;

use crate::built::merge::THREAD_STEPS;
use crate::built::rows::BLOCK;
use crate::built::spmv_plain::THREADS;
use crate::built::{MERGE, ROWS, SPMV_PLAIN};
use crate::problem::{Problem, Product, address};

pub const RUNGS: [&str; 4] = ["thread", "warp", "merge", "tiles"];

/// One of the `RUNGS`, or else the library's product.
pub fn prepare<'a>(problem: &'a Problem, rung: &str) -> Result<Product<'a>> {
    match rung {
        "thread" => by_rows(problem, "spmv_thread", 1),
        "warp" => by_rows(problem, "spmv_warp", WARP),
        "merge" => by_steps(problem),
        "tiles" => by_tiles(problem),
        _ => library(problem),
    }
}

fn by_rows<'a>(
    Problem { lab, host, a, x, .. }: &'a Problem,
    name: &str,
    threads_each: usize,
) -> Result<Product<'a>> {
    let (kernel, x) = (lab.kernel(&ROWS, name)?, x.view());
    let config = grid_of(host.rows * threads_each, BLOCK as u32);
    Ok(Box::new(move |y| {
        let mut launch = lab.stream.launch_builder(&kernel);
        // SAFETY: the arguments match the kernel's, and it guards its row.
        unsafe { launch.arg(&a.csr).arg(&x).arg(y).launch(config) }?;
        Ok(())
    }))
}

fn by_steps<'a>(problem: &'a Problem) -> Result<Product<'a>> {
    let Problem { lab, host, a, x, .. } = problem;
    // ANCHOR: launch
    let (kernel, x) = (lab.kernel(&MERGE, "spmv_merge")?, x.view());
    let steps = host.nonzeros() + host.rows;
    let config = grid_of(steps.div_ceil(THREAD_STEPS), BLOCK as u32);
    Ok(Box::new(move |y| {
        lab.stream.memset_zeros(y)?;
        let mut launch = lab.stream.launch_builder(&kernel);
        // SAFETY: the arguments match the kernel's, and no thread goes past
        // the last step.
        unsafe { launch.arg(&a.csr).arg(&x).arg(y).launch(config) }?;
        Ok(())
    }))
    // ANCHOR_END: launch
}

/// The library's two kernels, in ordinary launches.
fn by_tiles<'a>(Problem { lab, a, x, .. }: &'a Problem) -> Result<Product<'a>> {
    let plan = lab::ops!(lab)?.plan_spmv(a.views())?;
    let carries = lab.output::<f32>(plan.tiles())?;
    let launches = [
        (lab.kernel(&SPMV_PLAIN, "spmv_even_plain")?, plan.tiles() * THREADS),
        (lab.kernel(&SPMV_PLAIN, "add_carries_plain")?, plan.tiles()),
    ];
    Ok(Box::new(move |y| {
        let [x, carries] =
            [x.view(), carries.view()].map(|it| address(lab, &it));
        let product = plan.arguments(x, address(lab, y), carries, [1.0, 0.0]);
        for (kernel, threads) in &launches {
            let config = grid_of(*threads, THREADS as u32);
            let mut launch = lab.stream.launch_builder(kernel);
            // SAFETY: the plan has checked the matrix, which has a row and so
            // a tile. Each tile has a block and a carry.
            unsafe { launch.arg(&product).launch(config) }?;
        }
        Ok(())
    }))
}

fn library<'a>(Problem { lab, a, x, .. }: &'a Problem) -> Result<Product<'a>> {
    let ops = lab::ops!(lab)?;
    let plan = ops.plan_spmv(a.views())?;
    Ok(Box::new(move |y| Ok(ops.spmv(&plan, &x.view(), y, [1.0, 0.0])?)))
}
