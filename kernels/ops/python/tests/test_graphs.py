"""Calls that are captured once, and replayed on other data."""

import subprocess
import sys
import time
from pathlib import Path

import measured_ops as ops
import pytest
import torch
from support import (
    BF16,
    OPERATORS,
    batch,
    capture,
    check_all,
    inputs_for_all,
    ints,
    refill,
    run_all,
    whole,
)


def test_replays_follow_their_inputs():
    inputs = inputs_for_all(5)
    graph, results = capture(run_all, inputs)
    for _ in range(3):
        refill(inputs, inputs_for_all(5))
        graph.replay()
        check_all(results, inputs)
        # These may grow the stream's scratch memory, but not move the graph's.
        run_all(inputs_for_all(40))


def test_a_capture_can_be_the_first_call_in_a_process():
    code = "import test_graphs as t; t.test_replays_follow_their_inputs()"
    seeded = f"import torch; torch.manual_seed(0); {code}"
    paths = [str(Path(__file__).parent), *sys.path]
    command = [
        sys.executable,
        "-c",
        f"import sys; sys.path = {paths}; {seeded}",
    ]
    child = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert child.returncode == 0, child.stderr


@pytest.mark.parametrize("sequences", [1, 3])
def test_a_replay_follows_the_lengths_as_they_grow(sequences):
    inputs = batch(sequences, tokens=2000)
    inputs[3].fill_(1)
    graph, out = capture(ops.decode, *inputs)
    for lengths in [[2, 0, 1], [129, 17, 640], [2000, 1999, 1025]]:
        inputs[3].copy_(ints(lengths[:sequences]))
        graph.replay()
        OPERATORS["decode"].check(out, inputs)


def test_two_graphs_can_be_replayed_at_once():
    inputs = [inputs_for_all(30), inputs_for_all(30)]
    graphs, results = zip(*(capture(run_all, it) for it in inputs), strict=True)
    streams = [torch.cuda.Stream(), torch.cuda.Stream()]
    for _ in range(5):
        torch.cuda.synchronize()
        for stream in streams:
            with torch.cuda.stream(stream):
                # Both queues fill meanwhile, so that they then overlap.
                torch.cuda._sleep(2_000_000)
        for graph, stream in 10 * list(zip(graphs, streams, strict=True)):
            with torch.cuda.stream(stream):
                graph.replay()
        torch.cuda.synchronize()
        for its_results, its_inputs in zip(results, inputs, strict=True):
            check_all(its_results, its_inputs)


def test_a_graphs_scratch_memory_is_returned():
    def used_outside_pytorch():
        torch.cuda.synchronize()
        free, total = torch.cuda.mem_get_info()
        return total - free - torch.cuda.memory_reserved()

    # Rows of an odd length are copied into scratch memory.
    a, b = whole(32_768, 4097, dtype=BF16), whole(8, 4097, dtype=BF16)
    small = whole(100_000)
    ops.gemm(a[:8], b), ops.sum(small)
    before = used_outside_pytorch()
    graph, out = capture(ops.gemm, a, b)
    graph.replay()
    OPERATORS["gemm"].check(out[-64:], [a[-64:], b])
    held = used_outside_pytorch()
    # Only from sm_80 on does the product need aligned rows.
    scratch = a.nbytes if torch.cuda.get_device_capability() >= (8, 0) else 0
    assert held - before >= scratch // 2

    del graph
    # The driver reports a graph's end from a thread of its own.
    deadline = time.monotonic() + 3
    while held - used_outside_pytorch() < scratch // 2:
        assert time.monotonic() < deadline
        ops.sum(small)
