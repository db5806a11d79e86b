"""The sorts, against PyTorch's stable sort."""

import re

import measured_ops as ops
import pytest
import torch
from support import capture, ints, randn

DTYPES = [torch.float32, torch.int32, torch.uint32]
# One block sorts up to 4,096, and the longer ones take each size of tile.
LENGTHS = [0, 1, 33, 4096, 4097, 1_000_003, 9_000_001]


def some_keys(n, dtype=torch.float32):
    """Keys that use all 32 bits, and of which most have an equal."""
    choices = n // 3 + 1
    if dtype == torch.float32:
        # The sum has no -0.0, which PyTorch would take to equal 0.0.
        pool = (randn(choices) + 0.0).view(torch.int32)
    else:
        pool = torch.randint(-(2**31), 2**31, (choices,), device="cuda").int()
    return pool[torch.randint(choices, (n,), device="cuda")].view(dtype)


def bits(x):
    return x.view(torch.int32)


def order_of(keys, descending=False):
    # PyTorch has few operations on uint32.
    if keys.dtype == torch.uint32:
        keys = bits(keys).long() & 0xFFFF_FFFF
    return keys.sort(stable=True, descending=descending).indices


def check_moved(result, x, order):
    assert result.dtype == x.dtype and result.is_contiguous()
    assert torch.equal(bits(result), bits(x)[order])


def run_all(keys, values, k, descending=False):
    return (
        ops.sort(keys, descending=descending),
        ops.sort_pairs(keys, values, descending=descending),
        ops.argsort(keys, descending=descending),
        ops.top_k(keys, k, largest=descending),
    )


def check_all(results, keys, values, k, descending=False):
    alone, pairs, indices, top = results
    order = order_of(keys, descending)
    check_moved(alone, keys, order)
    check_moved(pairs[0], keys, order)
    check_moved(pairs[1], values, order)
    check_moved(top[0], keys, order[:k])
    assert indices.dtype == top[1].dtype == torch.int64
    assert torch.equal(indices, order) and torch.equal(top[1], order[:k])


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("n", LENGTHS)
def test_results(n, dtype, descending):
    keys, values = some_keys(n, dtype), randn(n)
    before = bits(keys).clone()
    inputs = keys, values, min(n, 20), descending
    check_all(run_all(*inputs), *inputs)
    assert torch.equal(bits(keys), before)


def test_views():
    keys, values = some_keys(10_002), some_keys(10_002, torch.int32)
    for view in slice(1, None), slice(None, None, 2):
        inputs = keys[view], values[view], 7
        check_all(run_all(*inputs), *inputs)


def test_zeros_and_nans_go_by_their_signs():
    top, nan, infinity = -(2**31), 0x7FC0_0000, 0x7F80_0000
    right = ints([top + nan, top + infinity, top, 0, infinity, nan])
    keys = right[[3, 5, 2, 0, 4, 1]].view(torch.float32)
    assert torch.equal(bits(ops.sort(keys)), right)
    assert torch.equal(bits(ops.sort(keys, descending=True)), right.flip(0))


@pytest.mark.parametrize("k", [0, 10, 5000])
def test_top_k_and_its_gradient_are_pytorchs(k):
    keys = torch.randperm(5000, device="cuda").float().requires_grad_()
    ours, theirs, grad = ops.top_k(keys, k), keys.topk(k), randn(k)
    assert all(map(torch.equal, ours, theirs))
    grads = [torch.autograd.grad(it[0], keys, grad)[0] for it in (ours, theirs)]
    assert torch.equal(*grads)


def test_a_gradient_is_refused():
    x = randn(5).requires_grad_()
    for out in ops.sort(x), ops.sort_pairs(ints([3, 1, 2, 5, 4]), x)[1]:
        with pytest.raises(NotImplementedError, match="index with `argsort"):
            out.sum().backward()


def test_opcheck():
    keys, values = some_keys(5000), some_keys(5000, torch.int32)
    for operator, inputs in [
        (torch.ops.measured.sort, (keys, False)),
        (torch.ops.measured.sort_pairs, (keys, values, True)),
    ]:
        results = torch.library.opcheck(operator.default, inputs)
        assert set(results.values()) == {"SUCCESS"}


def test_one_compiled_graph_serves_every_length():
    # Triton would take seconds over the casts and the indexing.
    compiled = torch.compile(
        run_all, fullgraph=True, dynamic=True, backend="aot_eager"
    )
    with torch._dynamo.config.patch(error_on_recompile=True):
        for n, k in (5000, 7), (300, 12):
            inputs = some_keys(n).clone(), randn(n), k, True
            check_all(compiled(*inputs), *inputs)


def test_the_default_compiler_calls_the_sort():
    keys, values = some_keys(5000).clone(), randn(5000)
    pairs = torch.compile(ops.sort_pairs, fullgraph=True)(keys, values)
    check_moved(pairs[0], keys, order_of(keys))
    check_moved(pairs[1], values, order_of(keys))


@pytest.mark.parametrize("n", [1000, 100_003])
def test_replays_follow_their_inputs(n):
    inputs = some_keys(n), randn(n), 9, True
    graph, results = capture(run_all, *inputs)
    for _ in range(3):
        inputs[0].copy_(some_keys(n))
        graph.replay()
        check_all(results, *inputs)


def test_what_does_not_fit_is_named():
    x = randn(6)
    for function, inputs, error, words in [
        (ops.sort, [x.cpu()], ValueError, "pass `keys.cuda()`"),
        (ops.argsort, [x.cpu()], ValueError, "pass `keys.cuda()`"),
        (ops.sort_pairs, [x, x.cpu()], ValueError, "pass `values.cuda()`"),
        (ops.sort, [x.half()], TypeError, "pass `keys.float()`"),
        (ops.argsort, [x.long()], TypeError, "`keys` is torch.int64"),
        (ops.sort_pairs, [x, x.long()], TypeError, "pass `values.int()`"),
        (ops.sort, [x.view(2, 3)], ValueError, "[2, 3], but must be a vector"),
        (ops.top_k, [x[0], 1], ValueError, "[], but must be a vector"),
        (ops.sort_pairs, [x, x[1:]], ValueError, "must be [6], like `keys`"),
        (ops.top_k, [x, 7], ValueError, "`k` is 7, but must be from 0 to 6"),
        (ops.top_k, [x, -1], ValueError, "`k` is -1"),
    ]:
        with pytest.raises(error, match=re.escape(words)):
            function(*inputs)
