"""PyTorch's products with 4-bit weights, in groups of 128, and with bf16."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

if torch.__version__ < (2, 5):
    raise ImportError("packing bytes needs 2.5: pip install --upgrade torch")

GROUP = 128


def quantize(weights: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Codes, scales and offsets. A weight is scale * (code - 8) + offset."""
    groups = weights.float().view(len(weights), -1, GROUP)
    low, high = groups.aminmax(dim=-1, keepdim=True)
    scales = (high - low).clamp(min=1e-6) / 15
    codes = (groups - low).div_(scales).round_().clamp_(0, 15)
    return codes.byte(), scales.bfloat16(), (low + 8 * scales).bfloat16()


def multiplier(
    x: Tensor, quantized: tuple[Tensor, Tensor, Tensor], inner_k_tiles: int
) -> Callable[[], Tensor]:
    codes, scales, offsets = quantized
    codes = codes.flatten(1)
    pairs = codes[:, ::2] << 4 | codes[:, 1::2]
    packed = torch._convert_weight_to_int4pack(pairs, inner_k_tiles)
    by_group = torch.cat([scales, offsets], -1).transpose(0, 1).contiguous()
    return lambda: torch._weight_int4pack_mm(x, packed, GROUP, by_group)


def uniform(*shape: int) -> Tensor:
    empty = torch.empty(*shape, device="cuda", dtype=torch.bfloat16)
    return empty.uniform_(-1, 1)


def check(out: Tensor, x: Tensor, weights: Tensor) -> None:
    # Each weight is rounded to bf16. A typical sum is the root of k, over 3.
    right, atol = x.float() @ weights.T, 0.02 * x.shape[1] ** 0.5 / 3
    torch.testing.assert_close(out.float(), right, atol=atol, rtol=2**-7)


def int4(
    m: int, n: int, k: int, inner_k_tiles: int
) -> tuple[Callable[[], Tensor], Callable[[Tensor], None]]:
    x, quantized = uniform(m, k), quantize(uniform(n, k))

    def weights() -> Tensor:
        codes, scales, offsets = quantized
        return codes.float().sub_(8).mul_(scales).add_(offsets).flatten(1)

    return (
        multiplier(x, quantized, inner_k_tiles),
        lambda out: check(out, x, weights()),
    )


def bf16(
    m: int, n: int, k: int
) -> tuple[Callable[[], Tensor], Callable[[Tensor], None]]:
    x, weights = uniform(m, k), uniform(n, k)
    return (
        lambda: torch.nn.functional.linear(x, weights),
        lambda out: check(out, x, weights.float()),
    )


def product(x: list[float], weights: list[float], k: int) -> dict[str, Any]:
    def matrix(values: list[float]) -> Tensor:
        return torch.tensor(values, device="cuda").bfloat16().view(-1, k)

    try:
        out = multiplier(matrix(x), quantize(matrix(weights)), 8)()
    except RuntimeError as error:
        return {"absent": f"PyTorch stopped with {type(error).__name__}"}
    return {"out": out.float().flatten().tolist()}
