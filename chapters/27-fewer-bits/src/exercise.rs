//! How a reader's `quantize_int8` is tried.

use lab::Wrong;
use lab::prelude::*;

pub const QUANTIZE_INT8: Exercise = Exercise {
    signature: "void quantize_int8(const float* x, signed char* codes, \
                float* scales, int groups)",
    try_kernel: |lab, kernel| match *lab.budget_size() {
        [groups] => try_once(lab, kernel, groups, false),
        _ => (lab.pick(&[7, 1, 33], &[1 << 18]).into_iter())
            .try_for_each(|it| try_once(lab, kernel, it, lab.checking())),
    },
};

const GROUP: usize = 128;
const BLOCK: usize = 128;

/// Each x / scale, and each scale. No quotient is near a tie, so that any sound
/// arithmetic gives the same codes.
fn groups_of(lab: &Lab, groups: usize) -> (Vec<f32>, Vec<f32>) {
    let off_ties = |r: f32| (100.0 * r).round() + 0.4 * (1e3 * r).sin();
    let random = lab.random(groups * GROUP).into_iter();
    let mut quotients = Vec::from_iter(random.map(off_ties));
    let mut scales = lab.random::<f32>(groups);
    for (group, scale) in scales.iter_mut().enumerate() {
        let values = &mut quotients[group * GROUP..][..GROUP];
        values[(37 * group + 90) % GROUP] = [127.0, -127.0][group % 2];
        *scale = 1.0 / 64.0 + scale.abs();
        if group % 16 == 5 {
            values.fill(0.0);
            *scale = 0.0;
        }
    }
    (quotients, scales)
}

fn try_once(
    lab: &Lab,
    kernel: &CudaFunction,
    groups: usize,
    checks_scales: bool,
) -> Result<()> {
    let (quotients, right) = groups_of(lab, groups);
    let x = (0..quotients.len()).map(|i| quotients[i] * right[i / GROUP]);
    let x = lab.input(x.collect())?;
    let config = grid((groups * WARP).div_ceil(BLOCK) as u32, BLOCK as u32);
    let launch = |codes: &mut CudaViewMut<u8>,
                  scales: &mut CudaViewMut<f32>| {
        let (x, groups) = (x.view(), groups as i32);
        let mut launch = lab.stream.launch_builder(kernel);
        launch.arg(&x).arg(codes).arg(scales).arg(&groups);
        // SAFETY: the arguments match the signature, and a reader's kernel
        // runs in a child process.
        unsafe { launch.launch(config) }?;
        Ok(())
    };
    let (mut codes, mut scales) =
        (lab.output::<u8>(groups * GROUP)?, lab.output::<f32>(groups)?);

    if checks_scales {
        let is_low =
            |w: Wrong| w.got.is_some_and(|x| x < right[w.index].into());
        let expected = Expected::exactly(|i| right[i].into())
            .relative(1e-6)
            .suspect("no scale is stored for this group", |w| w.got.is_none())
            .suspect(
                "the scale must come from the largest magnitude in the whole \
                 group, of either sign, over 127",
                is_low,
            );
        let case =
            Case::new("scales", format!("the scales of {groups} groups"));
        lab.verify(case, &mut scales, &expected, |scales| {
            launch(&mut codes.view_mut(), scales)
        })?;
    }
    let byte = |whole: f32| f64::from(whole as i8 as u8);
    let is = |w: Wrong, whole: f32| w.got.unwrap_or(255.0) == byte(whole);
    let expected = Expected::exactly(|i| byte(quotients[i].round()))
        .suspect("a cast cuts towards zero: round with `__float2int_rn`", |w| {
            w.got.is_some() && is(w, quotients[w.index].trunc())
        })
        .suspect(
            "adding 0.5 rounds a negative number the wrong way: round with \
             `__float2int_rn`",
            |w| w.got.is_some() && is(w, (quotients[w.index] + 0.5).trunc()),
        )
        .suspect("zero was divided by zero", |w| right[w.index / GROUP] == 0.0)
        .suspect(
            "this code was not stored, or a negative one's sign bits spread \
             over it: keep only 8 bits of each",
            |w| is(w, -1.0),
        );
    let label = format!("the codes of {groups} groups, as unsigned bytes");
    let case = Case::new("codes", label).bytes(groups * (5 * GROUP + 4));
    lab.verify(case, &mut codes, &expected, |codes| {
        launch(codes, &mut scales.view_mut())
    })?
    .time()
}
