//! The library's step against `torch.compile`, each in a graph.

use lab::prelude::*;
use lab::{Family, Needs, PyTorch};
use ops::llama::Config;
use serde_json::{Value, json};

use crate::graph::Graph;
use crate::model::{arrays, step_bytes};
use crate::reference::{self, FUSED, near, rms};
use crate::seeded::{
    AWKWARD, CONTEXT, Numbers, REAL, ROPE, Shape, TINY, TOKEN,
};

pub static FAMILY: Family = Family {
    name: "model",
    job: "One token of a model",
    sides: &["context"],
    usual_last: None,
    // Each model is skipped by itself if there is no room for it.
    needs: |shape| Needs { bytes: 0.0, steps: 256.0 * shape[0] },
};

/// A name, a label, a mode, and whether attention is left to the compiler.
const PEERS: [(&str, &str, &str, bool); 3] = [
    ("default", "torch.compile, default", "default", false),
    ("tuned", "torch.compile, max-autotune", "max-autotune", false),
    (
        "plain",
        "torch.compile, max-autotune, plain attention",
        "max-autotune",
        true,
    ),
];

pub fn run(lab: &Lab) -> Result<()> {
    let contexts = lab.shapes(&FAMILY, &[[0]], &[[CONTEXT]])?;
    let torch = lab.part("pytorch", || lab.pytorch(include_str!("peer.py")))?;
    for [room] in contexts {
        let with_room =
            |it: Shape| Shape { config: Config { room, ..it.config }, ..it };
        let shapes = match room {
            0 => AWKWARD.to_vec(),
            _ => lab.pick(&[TINY], &REAL).into_iter().map(with_room).collect(),
        };
        for shape in &shapes {
            shape.config.check()?;
        }
        if let Some(torch) = &torch {
            for shape in &shapes {
                torch.call(
                    "describe",
                    &[shape.id.into(), described(shape.config)],
                )?;
            }
            let jobs = shapes.iter().flat_map(|it| {
                PEERS.map(|(.., mode, is_plain)| {
                    (mode, vec![it.id.into(), is_plain.into()])
                })
            });
            let bytes = shapes.iter().map(|it| 4 * step_bytes(it.config)).max();
            torch.compile_ahead("in_a_graph", jobs, bytes.unwrap_or(0))?;
        }
        for shape in shapes {
            let id = format!("{}x{}", shape.id, shape.config.room);
            lab.part(&format!("ours/{id}"), || {
                race(lab, torch.as_ref(), shape, &id)
            })?;
        }
    }
    Ok(())
}

fn race(
    lab: &Lab,
    torch: Option<&PyTorch>,
    shape: Shape,
    id: &str,
) -> Result<()> {
    let (ops, model) = (lab::ops!(lab)?, shape.model(lab)?);
    let (mut sequence, mut graph) = (shape.sequence(lab)?, Graph::default());
    let right = reference::logits(shape.config);
    let (mut logits, expected) =
        (lab.output(right.len())?, near(&right, FUSED, shape.config));
    let mut step = |logits: &mut CudaViewMut<f32>| {
        graph.replay(lab, || sequence.step(&ops, &model, logits))
    };
    let case = shape.case(&format!("ours/{id}"), "ours");

    let (args, mut peers) = ([Value::from(shape.id)], Vec::new());
    let has_room = || lab.require_memory(3 * step_bytes(shape.config));
    if let Some(torch) = torch
        && lab.part(&format!("pytorch/{id}"), has_room)?.is_some()
    {
        let theirs = torch.call("in_floats", &args)?["logits"].take();
        let theirs: Vec<f64> = serde_json::from_value(theirs)?;
        lab.verify(
            case.clone(),
            &mut logits,
            &near(&theirs, FUSED, shape.config),
            &mut step,
        )?;
        let ours = lab.stream.clone_dtoh(&logits.view())?;
        let errors =
            ours.iter().zip(&theirs).map(|(&a, b)| (f64::from(a) - b).abs());
        let worst = errors.fold(0.0, f64::max) / rms(&theirs);
        let label = format!("{id}: worst logit's error, over their RMS");
        lab.note_trace(
            &format!("error/{id}"),
            &label,
            Unit::Share,
            vec![worst],
        );

        for (name, label, mode, is_plain) in PEERS {
            let id = format!("pytorch/{name}/{id}");
            let (case, args) =
                (shape.case(&id, label), [args[0].clone(), is_plain.into()]);
            let prepare =
                || torch.prepare_in(Some(mode), case, "in_a_graph", &args);
            peers.extend(lab.part(&id, prepare)?);
        }
    }
    // A new graph runs slowly until the GPU has changed hands, so ours comes
    // between the peers' capture and their trial.
    let mut ours = lab.verify(case, &mut logits, &expected, step)?;
    let mut peer = lab.fastest(&format!("peer/{id}"), peers)?;
    let context = grouped(shape.config.room as u64);
    let about = format!("{}: {}, context {context}", FAMILY.job, shape.name);
    let contest = Contest::new(&format!("{}/{id}", FAMILY.name), about);
    ours.race_or_time(contest, peer.as_mut())
}

/// All that `peer.py` needs to make the same model and take the same step.
fn described(config: Config) -> Value {
    let array = |name, shape: &[usize]| {
        let numbers = Numbers::of(config, name);
        (name.to_string(), json!({ "shape": shape, "numbers": numbers }))
    };
    let weights = arrays(config, true).into_iter().map(|it| array(it.0, &it.1));
    let cache = ["keys", "values"].map(|it| array(it, &config.cache_shape()));
    json!({
        "arrays": serde_json::Map::from_iter(weights.chain(cache)),
        "rotations": ROPE.rotations(config.head_size, config.room - 1),
        "epsilon": config.epsilon,
        "token": TOKEN,
    })
}
