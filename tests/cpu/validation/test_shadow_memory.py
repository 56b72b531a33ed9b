"""Shadow memory grows with what a kernel touches, not with the length of its buffers."""
import json
import os
import subprocess

import pytest
from support import PEWTER

LENGTH = 2 << 30

# The addresses depend on data, so every write is watched. They lie at both ends of the buffer.
SOURCE = """
kernel void scatter(device uint *big, device const uint *keys, uint at [[thread_position_in_grid]]) {
    big[(at ^ keys[at]) * 64] = at;
    big[(1u << 29) - 1 - (at ^ keys[at]) * 64] = at;
}
"""


def peak_bytes(job, option):
    process = subprocess.Popen([PEWTER, "run", option, job], env={**os.environ, "PEWTER_TIER": "interpret"})
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss * 1024


@pytest.mark.parametrize("is_private", [False, True], ids=["shared", "private heap"])
def test_a_large_buffer_that_is_hardly_touched_costs_little(is_private, tmp_path):
    big = {"type": "uint", "count": LENGTH // 4, **({"heap": "pool"} if is_private else {})}
    job = {"source": SOURCE, "heaps": {"pool": {"size": LENGTH if is_private else 65536}},
           "buffers": {"big": big, "keys": {"type": "uint", "count": 4096}},
           "steps": [{"compute": {"function": "scatter", "buffers": ["big", "keys"], "threads": [4096]}}]}
    (tmp_path / "job.json").write_text(json.dumps(job))
    plain, validated = (peak_bytes(tmp_path / "job.json", each) for each in ("--no-validate", "--validate"))
    assert validated - plain < LENGTH / 32
