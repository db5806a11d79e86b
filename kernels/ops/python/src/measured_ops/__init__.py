"""The fastest kernels of *CUDA, Measured*, as PyTorch operators.

Each function but `plan_spmv` calls an operator in `torch.ops.measured`. It
takes CUDA tensors with any strides, runs in the current stream of their device,
and returns new contiguous tensors. Only `llama_step` and `sample` write to an
argument, and only `llama_step` needs its tensors to be contiguous.
"""

from ._arrays import scan, softmax, sum, transpose
from ._decode import decode
from ._generation import llama_step, sample
from ._model import Llama
from ._prefill import prefill
from ._products import gemm, sgemm
from ._quantized import gemm_fp8, gemm_int4, quantize_fp8, quantize_int4
from ._sort import argsort, sort, sort_pairs, top_k
from ._spmv import SpmvPlan, plan_spmv, spmv
from ._swiglu import swiglu

__all__ = [
    "Llama",
    "SpmvPlan",
    "argsort",
    "decode",
    "gemm",
    "gemm_fp8",
    "gemm_int4",
    "llama_step",
    "plan_spmv",
    "prefill",
    "quantize_fp8",
    "quantize_int4",
    "sample",
    "scan",
    "sgemm",
    "softmax",
    "sort",
    "sort_pairs",
    "spmv",
    "sum",
    "swiglu",
    "top_k",
    "transpose",
]
