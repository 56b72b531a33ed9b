"""Python programs that reach Metal through ctypes."""
import os
import sys

from conftest import loads_the_library, sdk, write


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
