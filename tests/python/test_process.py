"""Pewter inside a Python process that forks, is interrupted, exits, or has another locale."""
import os
import subprocess
import sys

import pytest

PRELUDE = """
import multiprocessing, os, signal, sys, threading, time
import numpy as np, pewter
library = pewter.compile('''
kernel void twice(device float *x, uint i [[thread_position_in_grid]]) { x[i] *= 2; }
kernel void spin(volatile device uint *x) { while (x[0] == 0) x[1] = 1; }''')
device = pewter.Device(threads=2, timeout=0)
twice, spin = (library.kernel(name, device=device) for name in ("twice", "spin"))
flags = np.zeros(2, np.uint32)

def double(value):
    values = np.full(256, value, np.float32)
    twice(values, threads=256)
    return float(values[-1])

def wait_for_spin():
    while not flags[1]:
        time.sleep(0.01)
"""

ENDLESS_JOB = """
source: "kernel void spin(volatile device uint *x) { while (x[0] == 0) {} }"
buffers: {x: {type: uint, count: 1}}
steps: [compute: {function: spin, buffers: {x: x}, threads: [1]}]
"""


def run(script, *arguments, **environment):
    return subprocess.run([sys.executable, "-c", PRELUDE + script, *arguments], text=True,
                          check=True, stdout=subprocess.PIPE, timeout=300,
                          env=os.environ | environment).stdout.split()


def test_a_pool_of_forks_uses_the_parents_kernel_while_it_is_busy():
    assert run("""
busy = threading.Thread(target=lambda: spin(flags, threads=1))
busy.start()
wait_for_spin()
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(*pool.map(double, [1, 2, 3]))
flags[0] = 1
busy.join()
""") == ["2.0", "4.0", "6.0"]


def test_ctrl_c_stops_a_kernel_and_the_device_goes_on():
    assert run("""
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background jobs ignore it.
threading.Thread(target=lambda: (wait_for_spin(), os.kill(os.getpid(), signal.SIGINT))).start()
try:
    spin(flags, threads=1)
except KeyboardInterrupt:
    print(double(4))
""") == ["8.0"]


def test_ctrl_c_stops_a_job_and_the_device_goes_on(tmp_path):
    (tmp_path / "endless.yaml").write_text(ENDLESS_JOB)
    (tmp_path / "brief.yaml").write_text(ENDLESS_JOB.replace("==", "!="))
    assert run("""
signal.signal(signal.SIGALRM, signal.default_int_handler)
try:
    signal.alarm(1)
    pewter.run_job(sys.argv[1] + "/endless.yaml", device=device)
except KeyboardInterrupt:
    print(double(4), *pewter.run_job(sys.argv[1] + "/brief.yaml", device=device))
for thread in threading.enumerate()[1:]:
    thread.join()
""", tmp_path) == ["8.0", "x"]


def test_an_exit_with_a_kernel_running():
    assert run("""
threading.Thread(target=lambda: spin(flags, threads=1), daemon=True).start()
wait_for_spin()
print("done")
""") == ["done"]


@pytest.fixture(scope="module")
def turkish(tmp_path_factory):
    """A locale with a decimal comma, in which I is not the capital of i."""
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["env", "-u", "LD_PRELOAD", "localedef", "-i", "tr_TR", "-f", "ISO-8859-9",
                    folder / "tr_TR"], check=True)
    return str(folder)


def test_the_locale_changes_nothing(tmp_path, turkish):
    (tmp_path / "job.yaml").write_text("""
source: |
  #include <metal_stdlib>
  kernel void k(device float *x) { x[0] += 0.25; metal::os_log_default.log("%.2f", x[0]); }
buffers: {x: {data: [1.5, .INF]}}
steps: [compute: {function: k, buffers: {x: x}, threads: [1]}, expect: {buffer: x, values: [0.5, .INF]}]
""")
    words = run("""
import locale
locale.setlocale(locale.LC_ALL, "tr_TR")
try:
    pewter.run_job(sys.argv[1])
except pewter.JobError as error:
    print(error)
print(locale.format_string("%.1f", 0.5))
""", tmp_path / "job.yaml", LOCPATH=turkish)
    assert words[0] == "1.75"
    assert "is 1.75, expected 0.5" in " ".join(words)
    assert words[-1] == "0,5"
