"""--schedule, and threads that wait for others."""
import re

import numpy as np
import pytest
from support import run_job


SOURCE = """source: |
  #include <metal_stdlib>
  using namespace metal;
  #define RELAXED memory_order_relaxed
  #define FENCE atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst)
  kernel void tickets(device atomic_uint &next, device uint *out, uint i [[thread_position_in_grid]]) {
      out[i] = atomic_fetch_add_explicit(&next, 1, RELAXED);
  }
  // It counts on the threadgroup before it having ended.
  kernel void hasty_scan(device atomic_uint *out, uint group [[threadgroup_position_in_grid]]) {
      uint before = group ? atomic_load_explicit(&out[group - 1], RELAXED) : 0;
      atomic_store_explicit(&out[group], before + 1, RELAXED);
  }
  kernel void chain(device atomic_uint *ready, coherent(device) device uint *out, constant int &step,
                    uint group [[threadgroup_position_in_grid]], uint count [[threadgroups_per_grid]],
                    uint i [[thread_index_in_threadgroup]]) {
      uint other = group + step;
      if (i != 40) return;
      while (other < count && !atomic_load_explicit(&ready[other], RELAXED)) {}
      FENCE;
      out[group] = (other < count ? out[other] : 0) + 1;
      FENCE;
      atomic_store_explicit(&ready[group], 1, RELAXED);
  }
  // One thread polls, and tells the rest through threadgroup memory.
  kernel void meet(device atomic_uint &arrived, device uint *out, uint group [[threadgroup_position_in_grid]],
                   uint count [[threadgroups_per_grid]], uint i [[thread_index_in_threadgroup]]) {
      threadgroup uint seen;
      if (i == 0) atomic_fetch_add_explicit(&arrived, 1, RELAXED);
      do {
          threadgroup_barrier(mem_flags::mem_threadgroup);
          if (i == 0) seen = atomic_fetch_add_explicit(&arrived, 0, RELAXED);
          threadgroup_barrier(mem_flags::mem_threadgroup);
      } while (seen < count);
      if (i == 33) out[group] = seen;
  }
  kernel void locked(device atomic_uint &lock, coherent(device) device uint *out,
                     uint lane [[thread_index_in_simdgroup]]) {
      if (lane) return;
      for (uint was = 0; !atomic_compare_exchange_weak_explicit(&lock, &was, 1, RELAXED, RELAXED);) was = 0;
      FENCE;
      out[0] += 1;
      FENCE;
      atomic_store_explicit(&lock, 0, RELAXED);
  }
buffers: {flags: {type: uint, count: 200}, out: {type: uint, count: 200}}
"""
SCHEDULES = ["forward", "reverse", "random:1"]


def results(step, *options):
    run_job(f"{SOURCE}steps: [compute: {{{step}}}]", "--strict", "--out", "out", *options)
    return np.load("out/out.npy").tolist()


def tickets(schedule, *options):
    return results("function: tickets, buffers: [flags, out], threads: 200", "--schedule", schedule, *options)


def test_reverse_turns_threadgroups_simdgroups_and_lanes_round():
    assert tickets("forward") == list(range(200))
    assert tickets("reverse") == list(range(199, -1, -1))


def test_a_seed_gives_one_order_on_any_engine_and_any_number_of_threads(monkeypatch):
    order = tickets("random:7", "--threads", "1")
    assert sorted(order) == list(range(200)) and order[:32] != sorted(order[:32])
    assert tickets("random:8") != order
    monkeypatch.setenv("PEWTER_TIER", "interpret")
    assert tickets("random:7", "--threads", "5", "--no-validate") == order
    job = f"{SOURCE}steps: [compute: {{function: tickets, buffers: [flags, out], threads: 200}}]"
    note = run_job(job, "--schedule", "random", "--out", "first").stderr
    assert tickets(re.search(r"--schedule (random:\d+)", note)[1]) == np.load("first/out.npy").tolist()


def test_a_scan_that_relies_on_order_fails_under_the_other_schedules():
    step = "function: hasty_scan, buffers: [out], threadgroups: 200, threadsPerThreadgroup: 1"
    assert [results(step, "--schedule", name)[-1] == 200 for name in SCHEDULES] == [True, False, False]


@pytest.mark.parametrize("options", [["--threads", "1"], ["--threads", "3", "--no-validate"],
                                     ["--schedule", "reverse"], ["--schedule", "random:1"]], ids=" ".join)
def test_threads_that_wait_for_others_make_progress(options):
    def run(function, extra=""):
        return results(f"function: {function}, buffers: [flags, out{extra}], threadgroups: 20, "
                       "threadsPerThreadgroup: 64", *options)[:20]

    assert run("chain", ", {fields: -1}") == list(range(1, 21))
    assert run("chain", ", {fields: 1}") == list(range(20, 0, -1))
    assert run("meet") == [20] * 20
    assert run("locked")[0] == 40


def test_a_wait_for_what_never_comes_is_named():
    step = "function: chain, buffers: [flags, out, {fields: 0}], threadgroups: 9, threadsPerThreadgroup: 64"
    result = run_job(f"{SOURCE}steps: [compute: {{{step}}}]", "--timeout", "0.3", status=1)
    assert "job.yaml:19 in 'chain'" in result.stderr


@pytest.mark.parametrize("name", ["sideways", "random:", "random:x", "random:4294967296"])
def test_a_bad_schedule_is_refused(name):
    assert "--schedule takes" in run_job("steps: []", "--schedule", name, status=2).stderr
