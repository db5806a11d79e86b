"""The radix sort, and what is made from it: chapter 29."""

import torch
from torch import Tensor

from ._abi import KeyType
from ._checks import bad_shape, check_device
from ._launch import launch, library
from ._register import no_backward, register

KEY_TYPES = {
    torch.uint32: KeyType.U32,
    torch.int32: KeyType.I32,
    torch.float32: KeyType.F32,
}
NO_BACKWARD = no_backward(
    "`sort` and `sort_pairs` have no gradient: index with `argsort(keys)`, as "
    "in `keys[argsort(keys)]`"
)


def sort(keys: Tensor, *, descending: bool = False) -> Tensor:
    """A float32, int32 or uint32 vector in order, like `keys.sort().values`.

    Unlike in PyTorch, -0.0 is less than 0.0, and a NaN whose sign bit is set is
    less than everything. It has no gradient.
    """
    return SORT(keys, descending)


def sort_pairs(
    keys: Tensor, values: Tensor, *, descending: bool = False
) -> tuple[Tensor, Tensor]:
    """`sort(keys)`, and the values in the order of their keys.

    `values` may have any of the keys' three types. Equal keys keep their order,
    in both directions. It has no gradient.
    """
    keys, values = SORT_PAIRS(keys, values, descending)
    return keys, values


def argsort(keys: Tensor, *, descending: bool = False) -> Tensor:
    """The int64 indices that `sort` the keys, like `argsort(stable=True)`."""
    return sort_with_indices(keys, descending)[1].long()


def top_k(
    keys: Tensor, k: int, *, largest: bool = True
) -> tuple[Tensor, Tensor]:
    """A vector's first `k` keys in order, and their int64 indices, like `topk`.

    Of equal keys, the earliest come first. It sorts the whole vector, so a
    small `k` saves no time.
    """
    check_vectors(keys=keys)
    if not 0 <= k <= keys.shape[0]:
        raise ValueError(
            f"`k` is {k}, but must be from 0 to {keys.shape[0]}, the number of "
            "keys"
        )
    in_order, indices = sort_with_indices(keys, largest)
    indices = indices[:k].long()
    # Indexing gives floats their gradient, but PyTorch cannot index uint32.
    top = keys[indices] if keys.is_floating_point() else in_order[:k].clone()
    return top, indices


def sort_with_indices(keys: Tensor, descending: bool) -> tuple[Tensor, Tensor]:
    indices = torch.arange(keys.numel(), dtype=torch.int32, device=keys.device)
    return sort_pairs(keys.detach(), indices, descending=descending)


def check_vectors(**tensors: Tensor) -> None:
    check_device(**tensors)
    for name, tensor in tensors.items():
        if tensor.dtype not in KEY_TYPES:
            cast = "float" if tensor.is_floating_point() else "int"
            raise TypeError(
                f"`{name}` is {tensor.dtype}, but must be float32, int32 or "
                f"uint32: pass `{name}.{cast}()`, if 32 bits can hold them"
            )
        if tensor.ndim != 1:
            wanted = "a vector: flatten it, or use `torch.sort` for a batch"
            raise bad_shape(name, tensor, wanted)


def empty_sort(keys: Tensor, descending: bool) -> Tensor:
    check_vectors(keys=keys)
    return keys.new_empty(keys.shape)


def run_sort(keys: Tensor, descending: bool) -> Tensor:
    out, keys = empty_sort(keys, descending), keys.contiguous()
    addresses = keys.data_ptr(), 0, out.data_ptr(), 0
    rest = keys.numel(), KEY_TYPES[keys.dtype], descending
    launch(library.measured_sort, keys, *addresses, *rest)
    return out


SORT = register(
    "sort(Tensor keys, bool descending) -> Tensor",
    run_sort,
    empty_sort,
    NO_BACKWARD,
)


def empty_pairs(
    keys: Tensor, values: Tensor, descending: bool
) -> tuple[Tensor, Tensor]:
    check_vectors(keys=keys, values=values)
    if values.shape != keys.shape:
        raise bad_shape("values", values, f"{list(keys.shape)}, like `keys`")
    return keys.new_empty(keys.shape), values.new_empty(keys.shape)


def run_sort_pairs(
    keys: Tensor, values: Tensor, descending: bool
) -> tuple[Tensor, Tensor]:
    outputs = empty_pairs(keys, values, descending)
    inputs = keys.contiguous(), values.contiguous()
    addresses = [tensor.data_ptr() for tensor in inputs + outputs]
    rest = keys.numel(), KEY_TYPES[keys.dtype], descending
    launch(library.measured_sort, keys, *addresses, *rest)
    return outputs


SORT_PAIRS = register(
    "sort_pairs(Tensor keys, Tensor values, bool descending) "
    "-> (Tensor, Tensor)",
    run_sort_pairs,
    empty_pairs,
    NO_BACKWARD,
)
