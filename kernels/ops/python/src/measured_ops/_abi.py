"""The functions of the crate `measured-ops-c`. This needs no PyTorch."""

import ctypes
import enum
import sys
from ctypes import c_bool, c_float, c_size_t, c_uint32, c_uint64
from pathlib import Path
from typing import Any

FILE = {
    "win32": "measured_ops_c.dll",
    "darwin": "libmeasured_ops_c.dylib",
}.get(sys.platform, "libmeasured_ops_c.so")


class Status(enum.IntEnum):
    SUCCESS = 0
    BAD_ARGUMENT = 1
    OUT_OF_MEMORY = 2
    FAILURE = 3


class KeyType(enum.IntEnum):
    U32 = 0
    I32 = 1
    F32 = 2


def typed(addresses: str, sizes: str, floats: str) -> dict[str, Any]:
    return {
        **dict.fromkeys(addresses.split(), c_uint64),
        **dict.fromkeys(sizes.split(), c_size_t),
        **dict.fromkeys(floats.split(), c_float),
    }


def parameters(
    addresses: str, sizes: str = "", floats: str = "", **others: type
) -> dict[str, type]:
    where = dict.fromkeys(["device", "stream"], c_size_t)
    return where | typed(addresses, sizes, floats) | others


class LlamaStruct(ctypes.Structure):
    _fields_ = list(
        typed(
            "embedding attention_norm qkv out mlp_norm gate_up down final_norm "
            "head rotations",
            "layers width mlp_width query_heads kv_heads head_size vocabulary "
            "room",
            "epsilon",
        ).items()
    )


OPERATIONS = {
    "measured_sum": parameters("x total", "n"),
    "measured_scan": parameters("x out", "n"),
    "measured_transpose": parameters("x out", "rows cols"),
    "measured_softmax": parameters("x out", "rows cols"),
    "measured_sgemm": parameters("a b c", "m n k", "alpha beta"),
    "measured_gemm": parameters("a b c", "m n k"),
    "measured_decode": parameters(
        "queries keys values lengths table out",
        "sequences query_heads kv_heads head_size pages page_size pages_each",
        "scale",
    ),
    "measured_swiglu": parameters("gate up out", "n element_bytes"),
    "measured_swiglu_backward": parameters(
        "grad gate up grad_gate grad_up", "n element_bytes"
    ),
    "measured_prefill": parameters(
        "queries keys values out",
        "sequences tokens query_heads kv_heads head_size context room",
        "scale",
        is_causal=c_bool,
    ),
    "measured_quantize_fp8": parameters("x values scale", "n"),
    "measured_gemm_fp8": parameters(
        "a a_scale b b_scale c", "m n k", use_fast_accum=c_bool
    ),
    "measured_quantize_int4": parameters("weights packed", "words n k"),
    "measured_gemm_int4": parameters("x packed out", "words m n k"),
    "measured_llama_step": parameters(
        "model keys values token position logits"
    ),
    "measured_sample": parameters(
        "logits token position", "n", "temperature", seed=c_uint64
    ),
    "measured_sort": parameters(
        "keys values sorted_keys sorted_values",
        "n",
        key_type=c_uint32,
        is_descending=c_bool,
    ),
    "measured_plan_spmv": parameters(
        "offsets columns values plan", "rows cols nonzeros"
    ),
    "measured_spmv": parameters("plan x y", floats="alpha beta"),
    "measured_free_spmv_plan": parameters("plan"),
}

# The 4-bit weights that share a scale, and the rows that are packed together.
GROUP, TILE_ROWS = 128, 16


def int4_words(n: int, k: int) -> int:
    """`measured_int4_words`, for sizes that `torch.compile` keeps symbolic."""
    rows = (n + TILE_ROWS - 1) // TILE_ROWS * TILE_ROWS
    return rows * (k // GROUP) * (GROUP // 8 + 1)


def load(path: Path) -> ctypes.CDLL:
    library = ctypes.CDLL(str(path))
    for name, types in OPERATIONS.items():
        getattr(library, name).argtypes = list(types.values())
    library.measured_last_error.restype = ctypes.c_char_p
    return library
