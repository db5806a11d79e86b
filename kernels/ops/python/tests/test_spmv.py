"""The sparse product, on whole numbers whose sums are exact in any order."""

import copy
import re

import measured_ops as ops
import pytest
import torch
from measured_ops import _spmv
from support import capture, ints, randn, whole


def matrix(lengths, cols):
    """`plan_spmv`'s arguments. A row's columns are in no order, and repeat."""
    offsets, n = ints([0, *lengths]).cumsum(0).int(), sum(lengths)
    columns = torch.randint(max(cols, 1), (n,), device="cuda").int()
    return offsets, columns, whole(n), (len(lengths), cols)


def uneven(rows=3000, cols=700):
    """Short rows, empty ones, and one that spans several tiles."""
    lengths = [row * row % 11 for row in range(rows)]
    lengths[rows // 2] = 10_000
    return matrix(lengths, cols)


def product(a, x):
    offsets, columns, values, (rows, _) = a
    nonzeros = torch.arange(len(values), device="cuda")
    row_of = torch.searchsorted(offsets.long(), nonzeros, right=True) - 1
    return x.new_zeros(rows).index_add(0, row_of, values * x[columns.long()])


@pytest.mark.parametrize(
    ("lengths", "cols"),
    [
        ([], 5),
        ([0, 0, 0], 0),
        ([0] * 5000, 4),
        ([1], 1),
        ([3, 0, 2], 4),
        ([0, 100_000, 1], 999),
        ([7] * 50_000, 60_001),
    ],
)
def test_results(lengths, cols):
    a, x, y = matrix(lengths, cols), whole(cols), whole(len(lengths))
    plan, right, before = ops.plan_spmv(*a), product(a, x), y.clone()
    assert (plan.shape, plan.device) == (a[3], x.device)
    assert torch.equal(ops.spmv(plan, x), right)
    assert torch.equal(ops.spmv(plan, x, y), right + y)
    scaled = ops.spmv(plan, x, y, alpha=0.5, beta=-2)
    assert torch.equal(scaled, 0.5 * right - 2 * y)
    assert torch.equal(ops.spmv(plan, x, y * torch.nan, beta=0), right)
    assert torch.equal(y, before)


@pytest.mark.filterwarnings("ignore:Sparse CSR")
def test_a_sparse_tensor_of_pytorchs():
    dense, x = randn(300, 200) * (randn(300, 200) > 1), randn(200)
    a = dense.to_sparse_csr()
    offsets, columns = a.crow_indices().int(), a.col_indices().int()
    plan = ops.plan_spmv(offsets, columns, a.values(), a.shape)
    right = (dense.double() * x.double()).sum(1).float()
    torch.testing.assert_close(ops.spmv(plan, x), right, rtol=0, atol=1e-4)


def test_views():
    a, x, y = uneven(), whole(1400)[::2], whole(6000)[1::2]
    strided = [torch.stack([it, it], 1)[:, 1] for it in a[:3]]
    out = ops.spmv(ops.plan_spmv(*strided, a[3]), x, y)
    assert out.is_contiguous() and torch.equal(out, product(a, x) + y)


def test_a_plan_has_a_matrix_of_its_own():
    a, x = uneven(), whole(700)
    plan, right = ops.plan_spmv(*a), product(a, x)
    for array in a[:3]:
        array.zero_()
    assert torch.equal(ops.spmv(plan, x), right)
    with pytest.raises(TypeError, match="call `plan_spmv` again"):
        copy.deepcopy(plan)


def test_a_plan_serves_another_stream():
    a, x = uneven(), whole(700)
    plan, right = ops.plan_spmv(*a), product(a, x)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        assert torch.equal(ops.spmv(plan, x), right)


def test_a_plan_may_be_dropped_while_another_stream_uses_it():
    a, x = uneven(), whole(700)
    plan, right = ops.plan_spmv(*a), product(a, x)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        ops.spmv(plan, x)  # Loads the kernels, which may wait for the GPU.
        torch.cuda._sleep(10**8)
        out = ops.spmv(plan, x)
    del plan
    zeros = [torch.zeros_like(array) for array in 8 * list(a[:3])]
    torch.cuda.synchronize()
    assert torch.equal(out, right) and not any(it.any() for it in zeros)


def test_opcheck():
    plan = ops.plan_spmv(*uneven())
    inputs = whole(700), whole(3000), plan._number, *plan.shape, 0.5, -2.0
    results = torch.library.opcheck(torch.ops.measured.spmv.default, inputs)
    assert set(results.values()) == {"SUCCESS"}


def test_a_compiled_function_follows_its_plan():
    compiled = torch.compile(ops.spmv, fullgraph=True)
    # More plans than PyTorch would compile a function for.
    for rows in 10 * [3000] + [50, 60]:
        a, x = uneven(rows), whole(700)
        assert torch.equal(compiled(ops.plan_spmv(*a), x), product(a, x))


def test_replays_follow_their_inputs():
    a, x, y = uneven(), whole(700), whole(3000)
    plan = ops.plan_spmv(*a)
    graph, out = capture(ops.spmv, plan, x, y)
    for _ in range(3):
        x.copy_(whole(700)), y.copy_(whole(3000))
        graph.replay()
        assert torch.equal(out, product(a, x) + y)


def test_a_capture_outlasts_a_refused_plan_and_a_dropped_one():
    a, x = uneven(), whole(700)
    plans = [ops.plan_spmv(*a), ops.plan_spmv(*a)]

    def work():
        with pytest.raises(RuntimeError, match="before the capture"):
            ops.plan_spmv(*a)
        plans.pop()
        return ops.spmv(plans[0], x)

    graph, out = capture(work)
    assert _spmv.ORPHANS
    plans.append(ops.plan_spmv(*a))
    assert not _spmv.ORPHANS
    graph.replay()
    assert torch.equal(out, product(a, x))


def test_a_wrong_matrix_is_named():
    offsets, columns, values = ints([0, 2, 3]), ints([0, 3, 1]), whole(3)
    right = dict(offsets=offsets, columns=columns, values=values, shape=(2, 4))
    for name, wrong, error, words in [
        ("columns", columns.cpu(), ValueError, "pass `columns.cuda()`"),
        ("offsets", offsets.long(), TypeError, "`offsets.to(torch.int32)`"),
        ("columns", columns.long(), TypeError, "`columns.to(torch.int32)`"),
        ("values", values.double(), TypeError, "`values.to(torch.float32)`"),
        ("values", whole(3).requires_grad_(), ValueError, "`values.detach()`"),
        ("shape", (2, 4, 1), ValueError, "`shape` is [2, 4, 1]"),
        ("shape", (2, -4), ValueError, "`shape` is [2, -4]"),
        ("shape", (4, 2), ValueError, "[3], but must be [5]"),
        ("values", values[None], ValueError, "must be a vector"),
        ("columns", columns[1:], ValueError, "must be [3], like `values`"),
        # The library itself refuses the rest.
        ("offsets", ints([0, 2, 4]), ValueError, "`offsets[2]` is 4"),
        ("columns", ints([0, 4, 1]), ValueError, "`columns[1]` is 4"),
        ("shape", (2, 2**31), ValueError, "the limit is"),
    ]:
        with pytest.raises(error, match=re.escape(words)):
            ops.plan_spmv(**right | {name: wrong})


def test_a_wrong_product_is_named():
    plan, x = ops.plan_spmv(*matrix([2, 1], 4)), whole(4)
    for inputs, error, words in [
        ((whole(2, 4), x), TypeError, "`plan` is a Tensor"),
        ((plan, x.cpu()), ValueError, "pass `x.cuda()`"),
        ((plan, x, x[:2].half()), TypeError, "`y` is torch.float16"),
        ((plan, x[:2]), ValueError, "`x` has the shape [2], but must be [4]"),
        ((plan, x, x), ValueError, "`y` has the shape [4], but must be [2]"),
    ]:
        with pytest.raises(error, match=re.escape(words)):
            ops.spmv(*inputs)
    with pytest.raises(NotImplementedError, match="`spmv` has no gradient"):
        ops.spmv(plan, whole(4).requires_grad_()).sum().backward()
    dropped = ops.plan_spmv(*matrix([2, 1], 4))._number
    with pytest.raises(ValueError, match="there is no plan"):
        torch.ops.measured.spmv(x, None, dropped, 2, 4, 1.0, 0.0)
