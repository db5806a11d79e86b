//! Weights from safetensors files, stacked by layer as the library takes them.

use half::f16;
use lab::bf16;
use lab::prelude::*;
use ops::llama::Config;
use rayon::prelude::*;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::config::Architecture;
use super::files::{Files, INDEX, WEIGHTS, damaged, read, read_json};
use crate::model::{Model, arrays};

/// Where a tensor belongs.
struct Place {
    array: usize,
    start: usize,
    shape: Vec<usize>,
}

pub fn load(
    lab: &Lab,
    files: &Files,
    architecture: &Architecture,
) -> Result<Model> {
    let &Architecture { config, rope, is_tied, .. } = architecture;
    let shards = shards(files)?;
    let mut model = Model::new(lab, config, (rope, is_tied), |_, _| Ok(()))?;
    let mut wanted = places(config, is_tied);
    let extra_layer = format!("model.layers.{}.", config.layers);
    for path in shards {
        let bytes = read(&path)?;
        let tensors = SafeTensors::deserialize(&bytes).map_err(|why| {
            damaged(&path, format!("{why}. Delete it, and fetch it again"))
        })?;
        for (name, tensor) in tensors.iter() {
            ensure!(
                !name.ends_with(".bias"),
                "this model is not supported: it has a bias, {name}"
            );
            ensure!(
                !name.starts_with(&extra_layer),
                "the weights have {name}, but num_hidden_layers in config.json \
                 is {}: raise it",
                config.layers
            );
            let Some(Place { array, start, shape }) = wanted.remove(name)
            else {
                continue;
            };
            ensure!(
                tensor.shape() == shape,
                "{name} has the shape {:?}, but config.json implies {shape:?}",
                tensor.shape()
            );
            let numbers = in_bf16(name, &tensor)?;
            if !numbers.par_iter().all(|it| it.is_finite()) {
                return Err(damaged(
                    &path,
                    format!("{name} holds an infinity or a NaN"),
                ));
            }
            let mut place =
                model.arrays[array].slice_mut(start..start + numbers.len());
            lab.stream.memcpy_htod(&numbers, &mut place)?;
        }
    }
    match wanted.keys().next() {
        Some(name) => bail!("the model's weights lack {name}"),
        None => Ok(model),
    }
}

fn shards(files: &Files) -> Result<Vec<PathBuf>> {
    #[derive(Deserialize)]
    struct Index {
        weight_map: BTreeMap<String, String>,
    }
    if files.at_hand(INDEX).is_none()
        && let Some(single) = files.find(WEIGHTS)?
    {
        return Ok(vec![single]);
    }
    let path = files.find(INDEX)?;
    let path =
        path.with_context(|| format!("the model has no {WEIGHTS} or {INDEX}"))?;
    let names = read_json::<Index>(&path)?.weight_map.into_values();
    let shard = |name: String| match name.contains(['/', '\\']) {
        true => Err(damaged(&path, format!("{name} is in another folder"))),
        false => files.get(&name),
    };
    BTreeSet::from_iter(names).into_iter().map(shard).collect()
}

/// The tensors that make up one layer of an array, and the rows of each.
fn tensors(config: Config, array: &str, layer: usize) -> Vec<(String, usize)> {
    let Config { width, mlp_width, vocabulary, .. } = config;
    let kv_width = config.kv_heads * config.head_size;
    let of_layer = |name, rows| (format!("model.layers.{layer}.{name}"), rows);
    match array {
        "embedding" => vec![("model.embed_tokens".into(), vocabulary)],
        "attention_norm" => vec![of_layer("input_layernorm", 1)],
        "qkv" => vec![
            of_layer("self_attn.q_proj", config.query_width()),
            of_layer("self_attn.k_proj", kv_width),
            of_layer("self_attn.v_proj", kv_width),
        ],
        "out" => vec![of_layer("self_attn.o_proj", width)],
        "mlp_norm" => vec![of_layer("post_attention_layernorm", 1)],
        "gate_up" => vec![
            of_layer("mlp.gate_proj", mlp_width),
            of_layer("mlp.up_proj", mlp_width),
        ],
        "down" => vec![of_layer("mlp.down_proj", width)],
        "final_norm" => vec![("model.norm".into(), 1)],
        "head" => vec![("lm_head".into(), vocabulary)],
        _ => unreachable!("a model has no array named {array}"),
    }
}

fn places(config: Config, is_tied: bool) -> BTreeMap<String, Place> {
    let mut places = BTreeMap::new();
    let arrays = arrays(config, is_tied).into_iter().enumerate();
    for (array, (name, [layers, _, cols])) in arrays {
        let mut start = 0;
        for (tensor, rows) in
            (0..layers).flat_map(|it| tensors(config, name, it))
        {
            let is_vector = name.ends_with("norm");
            let shape = if is_vector { vec![cols] } else { vec![rows, cols] };
            places.insert(tensor + ".weight", Place { array, start, shape });
            start += rows * cols;
        }
    }
    places
}

fn in_bf16(name: &str, tensor: &TensorView) -> Result<Vec<bf16>> {
    fn each<const N: usize>(
        bytes: &[u8],
        read: impl Fn([u8; N]) -> bf16 + Sync,
    ) -> Vec<bf16> {
        bytes.as_chunks().0.par_iter().map(|&it| read(it)).collect()
    }
    let bytes = tensor.data();
    Ok(match tensor.dtype() {
        Dtype::BF16 => each(bytes, bf16::from_le_bytes),
        Dtype::F16 => {
            each(bytes, |it| bf16::from_f32(f16::from_le_bytes(it).into()))
        }
        Dtype::F32 => each(bytes, |it| bf16::from_f32(f32::from_le_bytes(it))),
        other => bail!(
            "this model is not supported: {name} is of type {other}, and only \
             BF16, F16 and F32 are"
        ),
    })
}
