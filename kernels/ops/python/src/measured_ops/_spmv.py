"""A sparse matrix's product with a vector: chapter 30."""

import ctypes
import itertools
import weakref
from collections.abc import Sequence
from typing import NoReturn

import torch
from torch import Tensor

from ._checks import bad_shape, check_device, check_dtype
from ._launch import launch, library
from ._register import no_backward, register


class SpmvPlan:
    """What `plan_spmv` makes. It has its matrix's `shape` and `device`."""

    def __init__(
        self, handle: int, arrays: list[Tensor], shape: tuple[int, int]
    ) -> None:
        self.shape, self.device = shape, arrays[0].device
        self._handle, self._arrays = handle, arrays
        self._number = next(NUMBERS)
        PLANS[self._number] = self
        weakref.finalize(self, ORPHANS.append, (self.device, handle))

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a plan cannot be copied or saved: keep its arrays, and call "
            "`plan_spmv` again"
        )


# An operator cannot take an object, so it takes a number that is never reused.
NUMBERS = itertools.count()
PLANS: weakref.WeakValueDictionary[int, SpmvPlan]
PLANS = weakref.WeakValueDictionary()
# A plan may be collected during a capture, which freeing its handle would
# break. So the next `plan_spmv` does that.
ORPHANS: list[tuple[torch.device, int]] = []


def plan_spmv(
    offsets: Tensor, columns: Tensor, values: Tensor, shape: Sequence[int]
) -> SpmvPlan:
    """Copies a CSR matrix, checks it, and splits it evenly for `spmv`.

    Row r's non-zeros are those from `offsets[r]` up to `offsets[r + 1]`.
    `offsets` and `columns` are int32, and `values` is float32. A row's columns
    may be in any order, and may repeat. `shape` is (rows, columns).

    It waits for the GPU, so call it outside a graph and `torch.compile`. Keep
    the plan for as long as any graph that uses it.
    """
    rows, cols = check_csr(offsets, columns, values, shape)
    if torch.cuda.is_current_stream_capturing():
        raise RuntimeError(
            "`plan_spmv` waits for the GPU, so a graph cannot capture it: make "
            "the plan before the capture"
        )
    free_orphans()
    # The kernels trust the indices that were checked, and `torch.compile` takes
    # a plan's number to stand for one matrix. So nobody else may write to it.
    arrays = [
        tensor.detach().clone(memory_format=torch.contiguous_format)
        for tensor in (offsets, columns, values)
    ]
    handle = ctypes.c_uint64()
    addresses = *(it.data_ptr() for it in arrays), ctypes.addressof(handle)
    sizes = rows, cols, values.numel()
    launch(library.measured_plan_spmv, values, *addresses, *sizes)
    return SpmvPlan(handle.value, arrays, (rows, cols))


def spmv(
    plan: SpmvPlan,
    x: Tensor,
    y: Tensor | None = None,
    *,
    alpha: float = 1.0,
    beta: float = 1.0,
) -> Tensor:
    """`alpha * a @ x + beta * y` for the plan's matrix, like `torch.addmv`.

    `x` and `y` are float32 vectors. If `beta` is 0, `y` is not read. The same
    arguments always give the same bits. It has no gradient.
    """
    if not isinstance(plan, SpmvPlan):
        raise TypeError(
            f"`plan` is a {type(plan).__name__}, but must be what "
            "`plan_spmv(offsets, columns, values, shape)` returns"
        )
    return SPMV(x, y, plan._number, *plan.shape, alpha, beta)


def check_csr(
    offsets: Tensor, columns: Tensor, values: Tensor, shape: Sequence[int]
) -> tuple[int, int]:
    check_device(offsets=offsets, columns=columns, values=values)
    if values.is_meta:
        raise ValueError(
            "the matrix is on meta, but a plan is made from its data: pass "
            "tensors on a GPU"
        )
    check_dtype(torch.int32, offsets=offsets, columns=columns)
    check_dtype(torch.float32, values=values)
    if values.requires_grad and torch.is_grad_enabled():
        raise ValueError(
            "`values` requires a gradient, but `spmv` has none: pass "
            "`values.detach()`"
        )
    if len(shape) != 2 or min(shape) < 0:
        raise ValueError(
            f"`shape` is {list(shape)}, but must be the numbers of rows and "
            "columns"
        )
    rows, cols = map(int, shape)
    if offsets.shape != (rows + 1,):
        wanted = f"[{rows + 1}], one more than the number of rows"
        raise bad_shape("offsets", offsets, wanted)
    if values.ndim != 1:
        raise bad_shape("values", values, "a vector of the non-zeros")
    if columns.shape != values.shape:
        wanted = f"{list(values.shape)}, like `values`"
        raise bad_shape("columns", columns, wanted)
    return rows, cols


def free_orphans() -> None:
    while True:
        # Another thread may take the last between a test and a `pop`.
        try:
            device, handle = ORPHANS.pop()
        except IndexError:
            return
        on = torch.empty(0, device=device)
        launch(library.measured_free_spmv_plan, on, handle)


def empty_spmv(
    x: Tensor, y: Tensor | None, number: int, rows: int, cols: int, *_: float
) -> Tensor:
    check_device(x=x, y=y)
    check_dtype(torch.float32, x=x, y=y)
    if x.shape != (cols,):
        raise bad_shape("x", x, f"[{cols}], the matrix's number of columns")
    if y is not None and y.shape != (rows,):
        raise bad_shape("y", y, f"[{rows}], the matrix's number of rows")
    return x.new_empty((rows,))


def run_spmv(
    x: Tensor,
    y: Tensor | None,
    number: int,
    rows: int,
    cols: int,
    alpha: float,
    beta: float,
) -> Tensor:
    out, x = empty_spmv(x, y, number, rows, cols), x.contiguous()
    plan = PLANS.get(number)
    if plan is None or plan.shape != (rows, cols):
        raise ValueError(
            f"there is no plan {number} of {rows}×{cols}: keep what "
            "`plan_spmv` returns for as long as it is used"
        )
    if x.device != plan.device:
        raise ValueError(
            f"`x` is on {x.device}, but `plan` is on {plan.device}: pass "
            "`x.to(plan.device)`"
        )
    if y is None:
        beta = 0.0
    elif beta != 0:
        out.copy_(y)
    # If the plan is dropped, its memory must wait for this stream's work.
    for array in plan._arrays:
        array.record_stream(torch.cuda.current_stream(x.device))
    addresses = plan._handle, x.data_ptr(), out.data_ptr()
    launch(library.measured_spmv, x, *addresses, alpha, beta)
    return out


SPMV = register(
    "spmv(Tensor x, Tensor? y, SymInt plan, SymInt rows, SymInt cols, "
    "float alpha, float beta) -> Tensor",
    run_spmv,
    empty_spmv,
    no_backward(
        "`spmv` has no gradient: call it under `torch.no_grad()`, and train "
        "with PyTorch's sparse tensors"
    ),
)
