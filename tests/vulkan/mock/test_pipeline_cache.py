"""What a driver compiles goes to the disk cache, and comes back to the same driver undamaged."""
import json
import os
import subprocess

import pytest
from support import CHECKER_MESSAGE, PEWTER

JOB = {
    "source": """
        kernel void mark(device uint *out) { *out = 7; }
        vertex float4 place() { return 0; }
        fragment float4 white() { return 1; }
    """,
    "buffers": {"out": {"type": "uint", "count": 1}},
    "textures": {"picture": {"width": 1}},
    "steps": [
        {"compute": {"function": "mark", "buffers": ["out"], "threads": [1]}},
        {"render": {"colorAttachments": [{"texture": "picture"}], "draws": [
            {"vertexFunction": "place", "fragmentFunction": "white", "vertexCount": 3}]}},
        {"expect": {"buffer": "out", "values": [7]}},
    ],
}


class Cache:
    def __init__(self, folder):
        self.folder = folder
        (folder / "job.json").write_text(json.dumps(JOB))

    def start(self, claims="caches=1", setting="on"):
        environment = {"PEWTER_MOCK": claims, "PEWTER_CACHE": setting, "XDG_CACHE_HOME": str(self.folder)}
        return subprocess.Popen([PEWTER, "run", "--device", "vulkan", self.folder / "job.json"], text=True,
                                env=os.environ | environment,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def hits(self, **options):
        return count_hits(self.start(**options))

    def entries(self):
        return list(self.folder.glob("pewter/vulkan/*/*"))


def count_hits(process):
    output = process.communicate()[0]
    assert process.returncode == 0 and not CHECKER_MESSAGE.search(output), output
    return output.count("found in a cache")


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path)


def test_only_the_same_device_finds_the_pipelines(cache):
    assert cache.hits() == 0
    assert cache.hits() == 2
    assert cache.hits(claims="caches=1 deviceID=5") == 0
    assert cache.hits(setting="off") == 0


def test_nothing_is_written_if_it_is_off_or_the_driver_keeps_nothing(cache):
    cache.hits(setting="off")
    cache.hits(claims="")
    assert cache.entries() == []


def test_processes_share_it_and_damaged_entries_are_replaced(cache):
    for process in [cache.start() for _ in range(3)]:
        count_hits(process)
    changed, cut = cache.entries()
    changed.write_bytes(changed.read_bytes().replace(b"driver", b"drivel"))
    cut.write_bytes(cut.read_bytes()[:20])
    assert cache.hits() == 0
    assert cache.hits() == 2
