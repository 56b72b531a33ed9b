"""Pewter's two engines, PoCL, lavapipe and native code, each on one thread."""

import ctypes
import functools
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Callable, NamedTuple

import numpy as np

import pewter
from workloads import SOURCES, Array, Workload, as_job

sys.path.append(str(Path(__file__).resolve().parents[1]))
from timed_jobs import Runner, Unsupported, lavapipes  # noqa: E402


class Contender(NamedTuple):
    runs: list[Callable[[], object]]  # Ways to do the work once, of which the fastest counts.
    output: Callable[[], Array]
    time: Callable[[], float] | None = None  # In place of `runs`, if another process does the work.


def _own_arguments(workload: Workload) -> tuple[list[Any], Array]:
    """Copies of the arrays, each at the start of a cache line, and the one that is the output."""
    def copy(array: Array) -> Array:
        room = np.empty(array.nbytes + 64, np.uint8)
        aligned = room[-room.ctypes.data % 64:][:array.nbytes].view(array.dtype)
        aligned[:] = array.ravel()
        return aligned

    arguments = [copy(value) if value.ndim else value for value in workload.arguments]
    return arguments, [value for value in arguments if value.ndim][-1]


def on_pewter(name: str, workload: Workload, tier: str, validate: bool = False) -> Contender:
    os.environ["PEWTER_TIER"] = tier
    device = pewter.Device(threads=1, validate=validate, timeout=0)
    kernel = pewter.compile((SOURCES / f"{name}.metal").read_text()).kernel(name, device=device)
    arguments, output = _own_arguments(workload)
    plain = [value if value.ndim else value.item() for value in arguments]
    return Contender(
        [lambda: kernel(*plain, threads=workload.grid, threads_per_threadgroup=workload.threadgroup)],
        lambda: output)


def on_lavapipe(name: str, workload: Workload) -> Contender | None:
    """Conda's lavapipe, or else the system's. A job keeps its buffers on the device, as PoCL does."""
    manifests = list(lavapipes().values())
    if not manifests:
        return None
    runner = Runner(os.path.join(os.environ.get("PEWTER_LIBRARY_DIR", ""), "pewter"), "vulkan", manifests[-1])
    try:
        output = runner.first_result(as_job(name, workload))
    except Unsupported:
        return None
    return Contender([], lambda: output, runner.shortest_run)


def on_native_code(name: str, workload: Workload) -> Contender | None:
    """The same result, computed as one would on a processor: in C, or in ISPC if it is installed."""
    in_c, in_ispc = SOURCES / f"{name}.c", SOURCES / f"{name}.ispc"
    is_held_to_avx2 = os.environ.get("PEWTER_ISA") == "avx2"
    if in_c.exists():
        processor = "x86-64-v3" if is_held_to_avx2 else "native"
        commands = [["clang-19", "-O3", f"-march={processor}", "-ffast-math", "-fPIC", "-c", str(in_c)]]
    elif in_ispc.exists():
        has_avx512 = "avx512bw" in Path("/proc/cpuinfo").read_text() and not is_held_to_avx2
        isa = "avx512skx" if has_avx512 else "avx2"
        commands = [["ispc", "-O3", "--pic", "--woff", "--opt=fast-math", f"--target={isa}-i32x{lanes}",
                     str(in_ispc)] for lanes in (8, 16)]
    else:
        return None
    if not shutil.which(commands[0][0]):
        return None
    arguments, output = _own_arguments(workload)
    passed = [value.ctypes.data_as(ctypes.c_void_p) if value.ndim
              else np.ctypeslib.as_ctypes_type(value.dtype)(value.item()) for value in arguments]
    runs: list[Callable[[], object]] = []
    for command in commands:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([*command, "-o", "native.o"], cwd=folder, check=True)
            subprocess.run(["cc", "-shared", "native.o", "-o", "native.so"], cwd=folder, check=True)
            runs.append(functools.partial(ctypes.CDLL(f"{folder}/native.so").run, *passed))
    return Contender(runs, lambda: output)


class _OpenCL:
    """The first platform's CPU device."""
    DEVICE_TYPE_CPU = 2
    MEM_COPY_HOST_PTR = 32

    def __init__(self) -> None:
        os.environ["POCL_CPU_MAX_CU_COUNT"] = os.environ["POCL_MAX_PTHREAD_COUNT"] = "1"
        self.library = ctypes.CDLL("libOpenCL.so.1")
        platform, device = ctypes.c_void_p(), ctypes.c_void_p()
        self.call("GetPlatformIDs", 1, ctypes.byref(platform), None)
        self.call("GetDeviceIDs", platform, ctypes.c_uint64(self.DEVICE_TYPE_CPU), 1,
                  ctypes.byref(device), None)
        self.context = self.create("Context", None, 1, ctypes.byref(device), None, None)
        self.queue = self.create("CommandQueue", self.context, device, ctypes.c_uint64(0))

    def call(self, name: str, *arguments: object) -> None:
        if status := getattr(self.library, "cl" + name)(*arguments):
            raise OSError(f"cl{name} gave {status}")

    def create(self, name: str, *arguments: object) -> ctypes.c_void_p:
        function, status = getattr(self.library, "clCreate" + name), ctypes.c_int()
        function.restype = ctypes.c_void_p
        made = ctypes.c_void_p(function(*arguments, ctypes.byref(status)))
        if status.value:
            raise OSError(f"clCreate{name} gave {status.value}")
        return made


@functools.cache
def _open_pocl() -> _OpenCL | None:
    try:
        return _OpenCL()
    except OSError:
        return None


def on_pocl(name: str, workload: Workload) -> Contender | None:
    """A run sets the arguments too, as Pewter's does. Its buffers stay on the device."""
    opened = _open_pocl()
    if not opened:
        return None
    opencl = opened
    source = ctypes.c_char_p((SOURCES / f"{name}.cl").read_bytes())
    program = opencl.create("ProgramWithSource", opencl.context, 1, ctypes.byref(source), None)
    opencl.call("BuildProgram", program, 0, None, b"-cl-std=CL3.0 -cl-fast-relaxed-math", None, None)
    kernel = opencl.create("Kernel", program, name.encode())
    arguments, output = _own_arguments(workload)
    buffers = {index: opencl.create("Buffer", opencl.context, ctypes.c_uint64(opencl.MEM_COPY_HOST_PTR),
                                    ctypes.c_size_t(value.nbytes), value.tobytes())
               for index, value in enumerate(arguments) if value.ndim}
    passed = [bytes(buffers[index]) if value.ndim else value.tobytes()
              for index, value in enumerate(arguments)]
    sizes = ctypes.c_size_t * len(workload.grid)
    grid, group = sizes(*workload.grid), sizes(*workload.threadgroup)

    def run() -> None:
        for index, data in enumerate(passed):
            opencl.call("SetKernelArg", kernel, index, ctypes.c_size_t(len(data)), data)
        opencl.call("EnqueueNDRangeKernel", opencl.queue, kernel, len(grid), None, grid, group, 0,
                    None, None)
        opencl.call("Finish", opencl.queue)

    def read() -> Array:
        opencl.call("EnqueueReadBuffer", opencl.queue, buffers[max(buffers)], 1, ctypes.c_size_t(0),
                    ctypes.c_size_t(output.nbytes), output.ctypes.data_as(ctypes.c_void_p), 0, None,
                    None)
        return output

    return Contender([run], read)
