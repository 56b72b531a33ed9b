"""Runs OpenCL kernels called `planted`. Start it under `oclgrind`, which supplies the OpenCL library.

Standard input is a JSON list of launches. Standard output is a JSON list of what Oclgrind said of each.
"""
import ctypes
import json
import os
import struct
import sys
from ctypes import byref, c_char_p, c_size_t, c_uint64, c_void_p

OPENCL = ctypes.CDLL(None)
DEVICE_TYPE_ALL = c_uint64(0xFFFFFFFF)
MEM_COPY_HOST_PTR = 32


def create(what, *arguments):
    function = getattr(OPENCL, f"clCreate{what}")
    function.restype = c_void_p
    return c_void_p(function(*arguments, None))


def size_and_value(context, argument):
    if "local" in argument:
        return argument["local"], None
    if "value" in argument:
        return argument["size"], argument["value"].to_bytes(argument["size"], sys.byteorder)
    contents = None
    for kind in argument.keys() & {"float", "int"}:
        contents = struct.pack(f"{len(argument[kind])}{kind[0]}", *argument[kind])
    flags = c_uint64(MEM_COPY_HOST_PTR if contents else 0)
    buffer = create("Buffer", context, flags, c_size_t(argument["size"]), contents)
    return ctypes.sizeof(buffer), bytes(buffer)


def run(launch):
    platform, device = c_void_p(), c_void_p()
    OPENCL.clGetPlatformIDs(1, byref(platform), None)
    OPENCL.clGetDeviceIDs(platform, DEVICE_TYPE_ALL, 1, byref(device), None)
    context = create("Context", None, 1, byref(device), None, None)
    queue = create("CommandQueue", context, device, c_uint64(0))
    program = create("ProgramWithSource", context, 1, byref(c_char_p(launch["source"].encode())), None)
    if OPENCL.clBuildProgram(program, 0, None, launch["options"].encode(), None, None):
        sys.exit("the kernel does not compile")
    kernel = create("Kernel", program, b"planted")
    for index, argument in enumerate(launch["arguments"]):
        if argument:
            size, value = size_and_value(context, argument)
            OPENCL.clSetKernelArg(kernel, index, c_size_t(size), value)
    grid, group = c_size_t(launch["groups"] * launch["threads"]), c_size_t(launch["threads"])
    OPENCL.clEnqueueNDRangeKernel(queue, kernel, 1, None, byref(grid), byref(group), 0, None, None)
    OPENCL.clFinish(queue)


def collect_messages(launch):
    """A child process gives the launch a fresh Oclgrind, without the time that loading one takes."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        os.dup2(writer, sys.stderr.fileno())
        run(launch)
        os._exit(0)
    os.close(writer)
    with open(reader) as pipe:
        messages = pipe.read()
    if os.waitpid(child, 0)[1] != 0:
        sys.exit(messages + launch["source"])
    return messages.strip()


if __name__ == "__main__":
    json.dump([collect_messages(launch) for launch in json.load(sys.stdin)], sys.stdout)
