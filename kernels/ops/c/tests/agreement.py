"""Holds `_abi.py` and the header to the crate's source and its library."""

import ctypes
import re
import runpy
import sys
from pathlib import Path

CRATE = Path(__file__).parents[1]
PACKAGE = CRATE.parent / "python/src/measured_ops"
ABI = runpy.run_path(str(PACKAGE / "_abi.py"))
TYPES = {
    "usize": ctypes.c_size_t,
    "u64": ctypes.c_uint64,
    "u32": ctypes.c_uint32,
    "f32": ctypes.c_float,
    "bool": ctypes.c_bool,
    "Option<&Llama>": ctypes.c_uint64,
    "Option<&SpmvPlan>": ctypes.c_uint64,
    "*mut SpmvPlan": ctypes.c_uint64,
    "*mut *mut SpmvPlan": ctypes.c_uint64,
}
C_TYPES = {
    "size_t": ctypes.c_size_t,
    "measured_stream": ctypes.c_size_t,
    "uint64_t": ctypes.c_uint64,
    "uint32_t": ctypes.c_uint32,
    "float": ctypes.c_float,
    "bool": ctypes.c_bool,
}


def text_of(folder, pattern):
    return "".join(file.read_text() for file in folder.glob(pattern))


def in_rust(declarations):
    pairs = re.findall(r"(\w+): ([^,]+)", declarations)
    return [(name, TYPES[kind]) for name, kind in pairs]


def in_c(declarations):
    pairs = [it.strip().rsplit(" ", 1) for it in declarations]
    return [
        (name, ctypes.c_uint64 if kind.endswith("*") else C_TYPES[kind])
        for kind, name in pairs
    ]


def check_signatures(rust):
    found = re.findall(
        r'unsafe extern "C" fn (\w+)\((.*?)\) -> (\w+)', rust, re.S
    )
    assert {name for name, _, _ in found} == set(ABI["OPERATIONS"])
    for name, parameters, result in found:
        theirs = in_rust(parameters)
        assert theirs == list(ABI["OPERATIONS"][name].items()), name
        assert result == "Status", name


def check_header(header):
    found = dict(re.findall(r"int32_t (\w+)\(\s*(size_t.*?)\);", header, re.S))
    assert set(found) == set(ABI["OPERATIONS"])
    for name, parameters in found.items():
        theirs = in_c(parameters.split(","))
        assert theirs == list(ABI["OPERATIONS"][name].items()), name
    statuses = re.findall(r"MEASURED_(?!KEY_)(\w+) = (\d+)", header)
    assert statuses == [(it.name, str(it.value)) for it in ABI["Status"]]


def check_statuses(rust):
    body = re.search(r"enum Status \{(.*?)\}", rust, re.S)[1]
    theirs = {n.upper(): int(v) for n, v in re.findall(r"(\w+) = (\d+)", body)}
    assert theirs == {it.name.replace("_", ""): it for it in ABI["Status"]}


def check_key_types(rust, header):
    ours = [(it.name, str(it.value)) for it in ABI["KeyType"]]
    assert re.findall(r"const KEY_(\w+): u32 = (\d+)", rust) == ours
    assert re.findall(r"MEASURED_KEY_(\w+) = (\d+)", header) == ours


def check_model(rust, header):
    fields = ABI["LlamaStruct"]._fields_
    assert (
        in_rust(re.search(r"struct Llama \{(.*?)\}", rust, re.S)[1]) == fields
    )
    body = re.search(r"\{([^{]*)\} measured_llama;", header)[1]
    assert in_c(re.findall(r"^(.*?);", body, re.M)) == fields


def check_int4_words(library):
    words = library.measured_int4_words
    words.argtypes, words.restype = 2 * [ctypes.c_size_t], ctypes.c_size_t
    for n, k in [
        (0, 128),
        (5, 0),
        (1, 128),
        (16, 384),
        (17, 256),
        (9001, 8192),
    ]:
        assert words(n, k) == ABI["int4_words"](n, k), (n, k)
    assert words(16, ABI["GROUP"] // 2) == 0


def check_each_is_called(python):
    called = set(re.findall(r"library\.(measured_\w+)", python))
    assert called == {*ABI["OPERATIONS"], "measured_last_error"}


def check_failures(library):
    """No machine has this GPU, so each call returns with a reason."""
    for name, parameters in ABI["OPERATIONS"].items():
        arguments = [1 << 40] + [0] * (len(parameters) - 1)
        assert getattr(library, name)(*arguments) == ABI["Status"].FAILURE, name
        why = library.measured_last_error().decode()
        assert "NVIDIA" in why or f"no GPU {1 << 40}" in why, why


if __name__ == "__main__":
    check_signatures(text_of(CRATE / "src", "*.rs"))
    check_statuses(text_of(CRATE / "src", "*.rs"))
    check_header(text_of(CRATE, "*.h"))
    check_model(text_of(CRATE / "src", "*.rs"), text_of(CRATE, "*.h"))
    check_key_types(text_of(CRATE / "src", "*.rs"), text_of(CRATE, "*.h"))
    check_each_is_called(text_of(PACKAGE, "*.py"))
    library = ABI["load"](Path(sys.argv[1], ABI["FILE"]))
    check_int4_words(library)
    check_failures(library)
