"""Each operator gives PyTorch's result, at awkward shapes and on views."""

import measured_ops as ops
import pytest
import torch
from support import (
    BF16,
    OPERATORS,
    PRODUCTS,
    attention,
    batch,
    ints,
    randn,
    whole,
)

LENGTHS = [0, 1, 3, 33, 2049, 16_385, 1_000_003]


@pytest.mark.parametrize("n", LENGTHS)
@pytest.mark.parametrize("name", ["sum", "scan"])
def test_any_length(name, n):
    OPERATORS[name].run_and_check(whole(n))


@pytest.mark.parametrize("shape", [(), (3, 0), (5, 7, 11)])
def test_a_sum_takes_any_rank(shape):
    OPERATORS["sum"].run_and_check(whole(*shape))


@pytest.mark.parametrize(
    "shape", [(0, 4), (4, 0), (1, 1), (33, 65), (132, 260), (3, 100_001)]
)
def test_transpose(shape):
    OPERATORS["transpose"].run_and_check(randn(*shape))


@pytest.mark.parametrize("rows", [(), (0,), (3, 5)])
@pytest.mark.parametrize(
    "cols", [0, 1, 7, 128, 513, 4096, 16_388, 50_257, 262_145]
)
def test_softmax(rows, cols):
    OPERATORS["softmax"].run_and_check(3 * randn(*rows, cols))


def test_softmax_of_large_and_masked_logits():
    x = randn(4, 1000) + 5000
    x[:, 1::3] = -torch.inf
    OPERATORS["softmax"]._replace(rtol=1e-3).run_and_check(x)


@pytest.mark.parametrize(("m", "n", "k"), PRODUCTS)
def test_sgemm(m, n, k):
    a, b, c = whole(m, k), whole(k, n), whole(m, n)
    before = c.clone()
    OPERATORS["sgemm"].run_and_check(a, b, c)
    assert torch.equal(c, before)
    assert torch.equal(ops.sgemm(a, b), a @ b)


@pytest.mark.parametrize("shape", [(), (6,), (3, 1), (2, 1, 6)])
def test_sgemm_broadcasts_c(shape):
    OPERATORS["sgemm"].run_and_check(whole(2, 3, 4), whole(4, 6), whole(*shape))


def test_sgemm_does_not_read_what_is_scaled_by_zero():
    x, nans = whole(9, 9), torch.nan * whole(9, 9)
    assert torch.equal(ops.sgemm(x, x, nans, beta=0), x @ x)
    assert torch.equal(ops.sgemm(nans, nans, x, alpha=0), x)


def test_sgemm_keeps_the_bits_that_tf32_drops():
    a = randn(300, 300)
    assert torch.equal(ops.sgemm(a, torch.eye(300, device="cuda")), a)


@pytest.mark.parametrize(("m", "n", "k"), PRODUCTS)
def test_gemm(m, n, k):
    a, b = whole(m, k, dtype=BF16), whole(n, k, dtype=BF16)
    OPERATORS["gemm"].run_and_check(a, b)


def test_a_product_takes_a_vector():
    OPERATORS["sgemm"].run_and_check(whole(8), whole(8, 5), whole(5))
    OPERATORS["gemm"].run_and_check(whole(8).to(BF16), whole(5, 8).to(BF16))


@pytest.mark.parametrize(
    ("sequences", "heads", "head_size", "tokens"),
    [
        (1, (32, 8), 128, 4099),
        (1, (16, 2), 64, 40_001),
        (4, (32, 8), 128, 1009),
        (17, (8, 8), 128, 300),
        (70, (9, 1), 64, 130),
        (3, (6, 2), 80, 50),
    ],
)
def test_decode(sequences, heads, head_size, tokens):
    *inputs, lengths = batch(sequences, heads, head_size, tokens)
    lengths[1:2] = 0
    OPERATORS["decode"].run_and_check(*inputs, lengths)
    OPERATORS["decode"].run_and_check(*inputs)


@pytest.mark.parametrize("page_size", [16, 10])
def test_decode_through_a_page_table_with_a_scale(page_size):
    queries, (_, keys, values, _) = batch(3)[0], batch(40, tokens=page_size)
    table = torch.randperm(40, device="cuda")[:36].view(3, 12).int()
    lengths = ints([1, 12 * page_size, 77])
    scaled = OPERATORS["decode"]._replace(
        ours=lambda *inputs: ops.decode(*inputs, scale=0.2),
        theirs=lambda *inputs: attention(*inputs, scale=0.2),
    )
    scaled.run_and_check(queries, keys, values, lengths, table)


def test_decode_with_no_sequences_or_no_tokens():
    queries, keys, values, lengths = batch(2)
    table = ints([[0, 1], [1, 0]])
    assert ops.decode(*batch(0)).shape == (0, 8, 128)
    no_sequences = queries[:0], keys, values, lengths[:0], table[:0]
    assert ops.decode(*no_sequences).shape == (0, 8, 128)
    assert not ops.decode(*batch(2, tokens=0)).any()
    assert not ops.decode(queries, keys, values, lengths, table[:, :0]).any()


@pytest.mark.parametrize("shape", [(), (0, 3), (7,), (3, 5, 1001)])
@pytest.mark.parametrize(
    ("dtype", "rtol"),
    [(BF16, 2**-7), (torch.float32, 1e-5), (torch.float64, 1e-13)],
)
def test_swiglu(shape, dtype, rtol):
    gate, up = 4 * randn(*shape, dtype=dtype), randn(*shape, dtype=dtype)
    OPERATORS["swiglu"]._replace(rtol=rtol).run_and_check(gate, up)


def shifted(x):
    """Contiguous, but not aligned."""
    return x.new_empty(x.numel() + 1)[1:].view(x.shape).copy_(x)


def gapped(x):
    return x.new_empty((*x.shape, 2))[..., 1].copy_(x)


def reversed_axes(x):
    axes = list(reversed(range(x.ndim)))
    return x.permute(axes).contiguous().permute(axes)


def expanded(x):
    return x[:1].expand(x.shape)


@pytest.mark.parametrize("view", [shifted, gapped, reversed_axes, expanded])
@pytest.mark.parametrize("name", OPERATORS)
def test_views(name, view):
    OPERATORS[name].run_and_check(*map(view, OPERATORS[name].inputs(4)))
