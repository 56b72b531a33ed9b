"""Python programs that reach Metal through ctypes."""
import os
import sys

from support import loads_the_library, sdk, write


def python(program, **options):
    return sdk(sys.executable, "-B", "-c", program, **options).stdout.split()


@loads_the_library
def test_a_macs_names_and_paths_lead_to_one_library():
    assert python("""
import ctypes, ctypes.util, platform
print(repr(platform.mac_ver()[0]))
names = [ctypes.util.find_library("objc"), ctypes.util.find_library("Metal"), "libMetal.so",
         "/usr/lib/libSystem.dylib", "/usr/lib/libobjc.A.dylib",
         "/System/Library/Frameworks/Metal.framework/Metal"]
print(len({ctypes.cast(ctypes.CDLL(name).objc_msgSend, ctypes.c_void_p).value for name in names}))
print(platform.mac_ver()[0], ctypes.CDLL(ctypes.util.find_library("c")).abs(-3))
print(ctypes.CDLL(None).abs(-4))
""") == ["''", "1", "15.0", "3", "4"]


def test_the_users_own_startup_file_still_runs():
    write({"own/sitecustomize.py": "print('own')\n"})
    assert python("pass", env={**os.environ, "PYTHONPATH": "own"}) == ["own"]


@loads_the_library
def test_the_compiler_service_gives_a_library_or_a_message():
    assert python(r"""
import ctypes, struct
service = ctypes.CDLL("libMTLCompiler.so")

@ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int32, ctypes.c_void_p, ctypes.c_size_t,
                  ctypes.c_char_p)
def answer(block, failure, data, size, message):
    if failure:
        print(message.decode().splitlines()[0].split()[-1])
    else:
        reply = ctypes.string_at(data, size)
        open("a.metallib", "wb").write(reply[sum(struct.unpack_from("<LL", reply, 8)):])

def build(source, options, cut=0):
    request = struct.pack("<QQ", len(source) + 1, len(options) + 1) + source + b"\0" + options + b"\0"
    block = struct.pack("PPP", 0, 0, ctypes.cast(answer, ctypes.c_void_p).value)
    service.MTLCodeGenServiceBuildRequest(None, None, 13, request,
                                          ctypes.c_size_t(len(request) - cut), block)

build(b"#if __METAL_VERSION__ == 310 && !__FAST_MATH__\nkernel void k() {}\n#endif",
      b'-fno-fast-math -std=metal3.1 -x metal -fmodules-cache-path="/a b"')
build(b"#error wrong", b"")
build(b"", b"-fwhat")
build(b"", b"", cut=1)
import pewter
print(*pewter.load("a.metallib").function_names)
""") == ["wrong", "-fwhat", "supported", "k"]
