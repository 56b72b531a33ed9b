"""Pewter reports each bug of planted_bugs.txt and none of the repairs. Oclgrind runs them as OpenCL C."""
import json
import re
import shutil
import sys
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import ROOT, pewter, run

HERE = Path(__file__).parent

# The buffers, in order: the parameter, the type of its elements, and its contents.
BUFFERS = {
    "in": ("device const float *", "float", list(range(1, 257))),
    "keys": ("device const int *", "int", [i * 37 % 101 for i in range(256)]),
    "out": ("device float *", "float", [0] * 256),
    "few": ("device float *", "float", [0] * 200),
    "totals": ("device atomic_int *", "int", [0] * 16),
}
PARAMETERS = "".join(f"{declared}{name}, " for name, (declared, _, _) in BUFFERS.items())
PARAMETERS += "device float *fresh, threadgroup float *scratch"  # Nothing has written `fresh`.

METAL = """#include <metal_stdlib>
using namespace metal;
#define barrier(memory) threadgroup_barrier(mem_flags::mem_##memory)
#define atomic_add(to, value) atomic_fetch_add_explicit(to, value, memory_order_relaxed)
{helpers}
kernel void planted({parameters}, constant uint &n, uint gid [[thread_position_in_grid]],
        uint lid [[thread_position_in_threadgroup]], uint group [[threadgroup_position_in_grid]]) {{
{body}
}}
"""

OPENCL = """#define device global
#define threadgroup local
#define thread private
#define atomic_int int
{helpers}
kernel void planted({parameters}, uint n) {{
uint gid = get_global_id(0), lid = get_local_id(0), group = get_group_id(0);
{body}
}}
"""


@dataclass(frozen=True)
class Bug:
    name: str
    rule: str
    oclgrind: str
    options: str
    code: str

    def source(self, template, is_repaired):
        helpers, _, body = self.code.rpartition("--\n")
        choice = f"#define BUG(wrong, right) {'right' if is_repaired else 'wrong'}\n"
        return choice + template.format(helpers=helpers, parameters=PARAMETERS, body=body)

    def option(self, is_repaired, name, default):
        given = re.search(rf"{name}=(?:BUG\((\d+), )?(\d+)", self.options)
        return int(given[2] if is_repaired else given[1] or given[2]) if given else default


def read_bugs():
    for entry in (HERE / "planted_bugs.txt").read_text().split("\n== ")[1:]:
        heading, code = entry.split("\n", 1)
        name, rule, oclgrind, *options = heading.split(" | ")
        yield Bug(name, rule, oclgrind, "".join(options), code)


def pewter_job(bug, is_repaired):
    rule, _, refusal = bug.rule.partition(": ")
    expected = "none" if is_repaired or refusal else rule
    option = partial(bug.option, is_repaired)
    buffers = {name: {"type": kind, "data": data} for name, (_, kind, data) in BUFFERS.items()}
    buffers["fresh"] = {"count": 256, "heap": "private", "storageMode": "private"}
    bound = {name: name for name in buffers if option(f"binds_{name}", 1)}
    bound["n"] = {"type": "uint" if option("size_of_n", 4) == 4 else "ushort", "data": [200]}
    dispatch = {"function": "planted", "buffers": bound, "threadgroups": [4],
                "threadsPerThreadgroup": [option("threads", 64)],
                "threadgroupMemoryLength": {"scratch": option("scratch", 256)}}
    return {"source": bug.source(METAL, is_repaired), "heaps": {"private": {"size": 65536}},
            "buffers": buffers, "steps": [{"compute": dispatch}, {"expect": {"report": expected}}]}


def opencl_launch(bug, is_repaired):
    """Optimisation is off, since it would remove some of the bugs before Oclgrind sees them."""
    option = partial(bug.option, is_repaired)
    source = bug.source(OPENCL, is_repaired).replace("barrier(threadgroup)", "barrier(CLK_LOCAL_MEM_FENCE)")
    arguments = [{"size": 4 * len(data), kind: data} if option(f"binds_{name}", 1) else None
                 for name, (_, kind, data) in BUFFERS.items()]
    arguments += [{"size": 1024}, {"local": option("scratch", 256)},
                  {"size": option("size_of_n", 4), "value": 200}]
    return {"source": source.replace("barrier(device)", "barrier(CLK_GLOBAL_MEM_FENCE)"),
            "options": "-w" if option("optimizes", 0) else "-w -cl-opt-disable",
            "arguments": arguments, "groups": 4, "threads": option("threads", 64)}


BUGS = list(read_bugs())
TWINNED_BUGS = [bug for bug in BUGS if bug.oclgrind != "no twin"]


# Each tool runs all the kernels in one process, since starting it takes longer than a kernel does.
@pytest.fixture(scope="module")
def failures(tmp_path_factory):
    """Maps each bug, and whether it is repaired, to the messages of its job, or to None if that passed."""
    folder = tmp_path_factory.mktemp("jobs")
    cases = list(product(BUGS, [False, True]))
    jobs = [folder / f"{number}.json" for number in range(len(cases))]
    for job, case in zip(jobs, cases):
        job.write_text(json.dumps(pewter_job(*case)))
    pewter("run", "--junit", folder / "results.xml", *jobs, status=1)  # Some jobs are refused.
    results = ElementTree.parse(folder / "results.xml").iter("testcase")
    return {case: None if result.find("failure") is None else "".join(result.itertext())
            for case, result in zip(cases, results, strict=True)}


@pytest.fixture(scope="module")
def oclgrind_messages():
    """Maps each bug, and whether it is repaired, to what Oclgrind says."""
    cases = list(product(TWINNED_BUGS, [False, True]))
    checks = ["--data-races", "--uniform-writes", "--uninitialized", "--check-api"]
    done = run("oclgrind", *checks, sys.executable, "-BS", HERE / "opencl_host.py",
               input=json.dumps([opencl_launch(*case) for case in cases]))
    return dict(zip(cases, json.loads(done.stdout), strict=True))


def for_each(bugs):
    return pytest.mark.parametrize("bug", bugs, ids=lambda bug: bug.name)


@for_each(BUGS)
def test_pewter_reports_the_bug_and_not_its_repair(bug, failures):
    assert failures[bug, True] is None
    if refusal := bug.rule.partition(": ")[2]:
        assert refusal in failures[bug, False]
    else:
        assert failures[bug, False] is None  # The job expects the report.


@pytest.mark.skipif(not shutil.which("oclgrind"), reason="Oclgrind is missing, as it is from Debian 13")
@for_each(TWINNED_BUGS)
def test_oclgrind_says_what_the_table_has(bug, oclgrind_messages):
    assert oclgrind_messages[bug, True] == ""
    said = oclgrind_messages[bug, False]
    assert said == "" if bug.oclgrind == "nothing" else bug.oclgrind.lower() in said.lower()


def test_the_manual_has_every_row():
    manual = (ROOT / "docs/planted-bugs.md").read_text()
    assert [bug.name for bug in BUGS if f"| {bug.name} |" not in manual] == []
