"""Times a chapter's PyTorch peers, on request, as `instruments.rs` does.

Requests and answers are lines of JSON. The working folder holds `peer.py`, the
chapter's script, and `lab.fatbin`, the gate and the eviction.
"""

import contextlib
import ctypes
import functools
import importlib
import importlib.metadata
import itertools
import json
import os
import subprocess
import sys
import time
import traceback
import types
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TextIO

import torch

Run = Callable[[], object]
Answer = dict[str, Any]
EVICTION_BLOCK = 1024
COPIES = itertools.count()
# A CUDA graph would copy the input first, and the gate hides the host anyway.
COMPILED = {"default": None, "max-autotune": "max-autotune-no-cudagraphs"}


class Instruments:
    def __init__(
        self, eviction_bytes: int, min_hold: int, max_hold: int
    ) -> None:
        self.zeros = torch.zeros(eviction_bytes, dtype=torch.uint8).cuda()
        self.clock_mhz = torch.zeros(1, dtype=torch.int32).cuda()
        self.min_hold, self.max_hold = min_hold, max_hold
        self.start = torch.cuda.Event(enable_timing=True)
        self.stop = torch.cuda.Event(enable_timing=True)
        self.driver = ctypes.CDLL(
            "nvcuda.dll" if os.name == "nt" else "libcuda.so.1"
        )
        self.module = ctypes.c_void_p()
        image = Path("lab.fatbin").read_bytes()
        self.call("cuModuleLoadData", ctypes.byref(self.module), image)

    def call(self, function: str, *arguments: object) -> None:
        if status := getattr(self.driver, function)(*arguments):
            raise RuntimeError(f"{function} failed with error {status}")

    def launch(self, name: bytes, blocks: int, block: int, *args: int) -> None:
        kernel = ctypes.c_void_p()
        self.call(
            "cuModuleGetFunction", ctypes.byref(kernel), self.module, name
        )
        values = [ctypes.c_uint64(arg) for arg in args]
        places = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
        shape = (blocks, 1, 1, block, 1, 1)
        self.call("cuLaunchKernel", kernel, *shape, 0, None, places, None)

    def sample(self, run: Run, hold_ns: int) -> float | None:
        """Seconds, or None if the gate opened before all was queued."""
        vectors = self.zeros.numel() // 16
        blocks = -(-vectors // EVICTION_BLOCK)
        zeros, clock = self.zeros.data_ptr(), self.clock_mhz.data_ptr()
        self.launch(b"evict", blocks, EVICTION_BLOCK, zeros, vectors, clock)
        self.launch(b"gate", 1, 1, hold_ns, clock)
        self.start.record()
        run()
        self.stop.record()
        gate_held = not self.start.query()
        torch.cuda.synchronize()
        milliseconds: float = self.start.elapsed_time(self.stop)
        return milliseconds / 1e3 if gate_held else None


class Peer:
    def __init__(self, instruments: Instruments, run: Run) -> None:
        self.instruments, self.run = instruments, run
        # Python is slow to queue work, so a hold that was needed is kept.
        self.hold_ns = instruments.min_hold

    def sample(self) -> Answer:
        while self.hold_ns <= self.instruments.max_hold:
            seconds = self.instruments.sample(self.run, self.hold_ns)
            if seconds is not None:
                clock_mhz = self.instruments.clock_mhz.item()
                return {"seconds": seconds, "clock_mhz": clock_mhz}
            self.hold_ns *= 2
        raise RuntimeError("this peer waits for the GPU, so no gate holds it")


def in_mode(mode: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """The function as it is, or compiled for exactly the shapes that it gets."""
    if mode == "eager":
        return function
    # After a few versions of one function, PyTorch stops compiling it.
    code = function.__code__.replace(co_name=f"peer_{next(COPIES)}")
    copy = types.FunctionType(code, function.__globals__)
    compiled: Callable[..., Any] = torch.compile(
        copy, mode=COMPILED[mode], dynamic=False, fullgraph=True
    )
    return compiled


def fill_cache(device: int, function: str, mode: str, args: list[Any]) -> None:
    """Compiles and tunes a peer, for the sake of PyTorch's cache on disk."""
    start = time.monotonic()
    torch.cuda.set_device(device)
    make = getattr(importlib.import_module("peer"), function)
    make(functools.partial(in_mode, mode), *args)[0]()
    seconds = time.monotonic() - start
    print(f"compiled {function}{args}, {mode}, in {seconds:.0f} s")


def versions() -> dict[str, str]:
    found = {"PyTorch": str(torch.__version__)}
    if cudnn := torch.backends.cudnn.version():
        major, rest = divmod(cudnn, 10_000 if cudnn >= 90_000 else 1_000)
        found["cuDNN"] = f"{major}.{rest // 100}.{rest % 100}"
    for triton in importlib.metadata.distributions(name="triton"):
        found["Triton"] = triton.version
    return found


class Server:
    def __init__(self) -> None:
        self.peers: dict[int, Peer] = {}

    def open(self, device: int, **instruments: int) -> Answer:
        if not torch.cuda.is_available():
            return {"absent": "PyTorch cannot use the GPU"}
        try:
            self.script = importlib.import_module("peer")
        except (ImportError, RuntimeError) as error:
            # A path, which a record must not hold, comes after a bracket.
            why = str(error).split("\n")[0].split(" (")[0]
            version = torch.__version__
            return {"absent": f"PyTorch {version} cannot run this peer: {why}"}
        torch.cuda.set_device(device)
        self.instruments = Instruments(**instruments)
        return {"versions": versions()}

    def compile_ahead(
        self, function: str, jobs: list[list[Any]], memory: int
    ) -> Answer:
        device = torch.cuda.current_device()

        def in_a_process(job: list[Any]) -> None:
            text = json.dumps([device, function, *job])
            # If this fails, `prepare` does the work itself, or says why not.
            command = [sys.executable, __file__, text]
            subprocess.run(command, stdin=subprocess.DEVNULL, check=False)

        room = torch.cuda.mem_get_info()[0] // memory
        workers = min(room, os.cpu_count() or 1, len(jobs))
        if workers > 1:
            with ThreadPoolExecutor(workers) as pool:
                pool.map(in_a_process, jobs)
                # The first use of the compiler takes seconds to load it.
                with contextlib.suppress(RuntimeError):
                    in_mode("default", lambda x: x + 1)(torch.zeros(1).cuda())
        return {}

    def prepare(
        self, peer: int, function: str, args: list[Any], mode: str | None
    ) -> Answer:
        make = getattr(self.script, function)
        if mode:
            args = [functools.partial(in_mode, mode), *args]
        torch.manual_seed(0)
        try:
            run, check = make(*args)
            result = run()
        except RuntimeError as error:
            # PyTorch's way of saying that this GPU or installation cannot.
            traceback.print_exc()
            return {"absent": f"PyTorch stopped with {type(error).__name__}"}
        check(result)
        self.peers[peer] = Peer(self.instruments, run)
        return {}

    def call(self, function: str, args: list[Any]) -> Answer:
        torch.manual_seed(0)
        answer: Answer = getattr(self.script, function)(*args)
        return answer

    def sample(self, peer: int) -> Answer:
        return self.peers[peer].sample()

    def forget(self, peer: int) -> Answer:
        del self.peers[peer]
        torch.cuda.empty_cache()
        return {}


def serve(answers: TextIO) -> None:
    server = Server()
    for line in sys.stdin:
        request = json.loads(line)
        with torch.no_grad():
            answer = getattr(server, request.pop("do"))(**request)
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__" and len(sys.argv) > 1:
    with torch.no_grad():
        fill_cache(*json.loads(sys.argv[1]))
elif __name__ == "__main__":
    # Whatever PyTorch prints must not be taken for an answer.
    private = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    serve(private)
