"""--coverage and --counts. Each expected count is worked out in its line's comment."""
import csv
import re
import subprocess
from pathlib import Path

import pytest
from support import pewter, run_job

# 64 threads. After "//" come the line's runs, and how often each of its conditions is true and false.
FLOW = """#include <metal_stdlib>
using namespace metal;
constant bool is_on [[function_constant(0)]];
#define TWICE(x) x += 1; x += 2
static int unused(int x) {                       // 0
    return x > 0 ? x : -x;                       // 0 -,-
}
template <typename T> T never_instantiated(T x) {
    return x;
}
template <typename T> T half_of(T x) {           // 128
    return x / 2;                                // 128
}
struct Counter {
    int get() const { return 1; }                // 64
    int get(int) const { return 2; }             // 0
};
kernel void idle(device int *out) {              // 0
    out[0] = 1;                                  // 0
}
kernel void flow(device int *out, uint at [[thread_position_in_grid]]) { // 64
    int sum;
    sum = Counter().get();                       // 64
    if (at >= 48) {                              // 64 16,48
        sum += 1;                                // 16
    } else if (at >= 64) {                       // 48 0,48
        sum += 2;                                // 0
    }
    if (is_on) {                                 // 64 0,64
        sum += 3;                                // 0
    }
    for (uint i = 0; i < at % 4; i++) {          // 160 96,64
        sum += 4;                                // 96
    }
    do {                                         // 64
        TWICE(sum);                              // 64
    } while (false);
    switch (at % 4) {                            // 64
    case 0:                                      // 64 16,48
        sum += 5;                                // 16
    case 1:                                      // 64 16,48
        sum += 6;                                // 32
        break;                                   // 32
    default:
        sum += 7;                                // 32
    }
    bool low = at < 8, odd = at % 2, far = at > 3; // 64
    bool all = low && (odd && far);              // 64 8,56 4,4
    auto add = [&](int x) { sum += x; };         // 64
    add(half_of(sum) + int(half_of(1.0f)));      // 64
    if (at == 0) return;                         // 64 1,63
    out[at] = sum + all;                         // 63
}
"""

# One threadgroup of two SIMD-groups. After "//" come the counts that are not zero.
MEMORY = """#include <metal_stdlib>
using namespace metal;
kernel void memory(device float *in, device float4 *wide, device float *out, device atomic_uint *total,
                   texture2d<float> image, uint at [[thread_position_in_grid]]) {
    threadgroup float tile[33 * 64];
    threadgroup float4 vectors[64];
    float sum = in[at];                  // bufferBytesRead=64*4
    sum += in[at + 3];                   // bufferBytesRead=64*4
    sum += in[63 - at];                  // bufferBytesRead=64*4
    sum += in[at / 32];                  // bufferBytesRead=64*4
    sum += in[2 * at];                   // bufferBytesRead=64*4 uncoalescedAccesses=2
    sum += in[32 * at];                  // bufferBytesRead=64*4 uncoalescedAccesses=2
    vectors[at] = wide[at];              // bufferBytesRead=64*16 threadgroupBytesWritten=64*16
    tile[at] = sum;                      // threadgroupBytesWritten=64*4
    tile[2 * at] = sum;                  // threadgroupBytesWritten=64*4 bankConflicts=2*1
    tile[32 * at] = sum;                 // threadgroupBytesWritten=64*4 bankConflicts=2*31
    tile[33 * at] = sum;                 // threadgroupBytesWritten=64*4
    threadgroup_barrier(mem_flags::mem_threadgroup);
    sum += tile[at / 32];                // threadgroupBytesRead=64*4
    sum += vectors[at].y;                // threadgroupBytesRead=64*4 bankConflicts=2*3
    sum += image.read(uint2(0)).x;       // textureAccesses=64
    if (at < 32) {
        constexpr auto order = memory_order_relaxed;
        atomic_fetch_add_explicit(total, 1, order); // bufferBytesRead=32*4 bufferBytesWritten=32*4
    }
    if (at < 40) {                       // divergent=1
        out[at] = sum;                   // bufferBytesWritten=40*4
    }
}
"""


@pytest.fixture(params=["interpret", "compile"])
def each_engine(request, monkeypatch):
    monkeypatch.setenv("PEWTER_TIER", request.param)


def comments(source):
    return {
        number: line.split("//")[1].split()
        for number, line in enumerate(source.splitlines(), 1)
        if "//" in line
    }


def run_flow(*options):
    Path("flow.metal").write_text(FLOW)
    run_job(
        """{library: flow.metal, buffers: {out: {count: 64}}, steps: [compute: {function: flow,
            buffers: [out], constants: {is_on: false}, threads: [64], threadsPerThreadgroup: [32]}]}""",
        "--coverage",
        "info",
        *options,
    )
    return Path("info").read_text()


def read_lcov(text):
    lines = {int(line): [runs] for line, runs in re.findall(r"^DA:(\d+),(\d+)$", text, re.M)}
    for line, holds, fails in re.findall(r"^BRDA:(\d+),\d+,0,(.*)\nBRDA:\d+,\d+,1,(.*)$", text, re.M):
        lines[int(line)].append(f"{holds},{fails}")
    return lines


@pytest.mark.parametrize("options", [[], ["--no-validate"]])
def test_lines_branches_and_functions(each_engine, options):
    text = run_flow(*options)
    assert read_lcov(text) == comments(FLOW)
    assert f"SF:{Path('flow.metal').resolve()}\n" in text
    functions = {
        name.split(":")[0] + " " + runs for runs, name in re.findall(r"^FNDA:(\d+),(.*)$", text, re.M)
    }
    assert functions == {"unused 0", "half_of 128", "get 64", "get 0", "idle 0", "flow 64", "operator() 64"}


def test_lcov_and_genhtml_read_it():
    run_flow()
    lines = comments(FLOW).values()
    ways = [count for line in lines for pair in line[1:] for count in pair.split(",")]
    result = subprocess.run(
        ["genhtml", "--branch-coverage", "-o", "html", "info"], capture_output=True, text=True
    )
    assert result.returncode == 0 and "WARNING" not in result.stderr, result.stderr
    assert f"({sum(line[0] != '0' for line in lines)} of {len(lines)} lines)" in result.stdout
    assert f"({sum(count not in '0-' for count in ways)} of {len(ways)} branches)" in result.stdout
    assert "(4 of 7 functions)" in result.stdout


def test_jobs_add_up_by_file_whatever_its_name_and_repeats_do_not_count():
    run_flow()
    Path("other").mkdir()
    Path("other/job.yaml").write_text(Path("job.yaml").read_text().replace("flow.metal", "../flow.metal"))
    Path("broken.yaml").write_text("{library: flow.metal, steps: [compute: {function: absent}]}")
    pewter(
        "run", "job.yaml", "other/job.yaml", "broken.yaml", "--repeat", "1", "--coverage", "info", status=1
    )
    text = Path("info").read_text()
    assert text.count("SF:") == 1
    assert {line: int(counts[0]) for line, counts in read_lcov(text).items()} == {
        line: 2 * int(counts[0]) for line, counts in comments(FLOW).items()}


def test_memory_and_divergence(each_engine):
    Path("memory.metal").write_text(MEMORY)
    run_job(
        """{library: memory.metal, textures: {t: {}},
            buffers: {a: {count: 2048}, b: {count: 64}, c: {count: 1}},
            steps: [compute: {function: memory, buffers: [a, a, b, c], textures: [t], threads: [64]}]}""",
        "--counts",
        "counts.tsv",
        "--no-validate",
    )
    rows = {int(row.pop("line")): row for row in csv.DictReader(Path("counts.tsv").open(), delimiter="\t")}
    found = {line: {name: int(count) for name, count in list(row.items())[3:] if count != "0"}
             for line, row in rows.items()}
    assert {line: counts for line, counts in found.items() if counts} == {
        line: {name: eval(formula) for name, formula in (word.split("=") for word in words)}
        for line, words in comments(MEMORY).items()}
    assert [(rows[line]["runs"], rows[line]["simdgroupRuns"]) for line in (7, 23, 27)] == [
        ("64", "2"), ("32", "1"), ("40", "2")]


def test_a_threadgroup_that_changes_engine_is_counted_once(monkeypatch):
    monkeypatch.setenv("PEWTER_CACHE", "off")
    monkeypatch.setenv("PEWTER_TIER", "auto")
    run_job("""
source: |
  kernel void spin(device uint *out, uint at [[thread_position_in_grid]]) {
      for (uint i = 0; i < 600000; i++) {
          out[at] = out[at] * 3 + i;
      }
  }
buffers: {out: {count: 4}}
steps: [compute: {function: spin, buffers: [out], threads: [4], threadsPerThreadgroup: [2]}]
""", "--coverage", "info", "--threads", "1", "--no-validate")
    assert read_lcov(Path("info").read_text())[5] == [str(4 * 600000)]
