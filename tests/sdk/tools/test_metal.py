"""`metal` and `metallib`, and the libraries that they store."""
import json
import os
import shutil
import struct
from pathlib import Path

import pytest
from support import ROOT, loads_the_library, pewter, sdk, write

STORE = "kernel void {name}(device int *out) {{ *out = {value}; }}\n"


def metal(*arguments, **options):
    return sdk("xcrun", "-sdk", "macosx", "metal", *arguments, **options)


def expect(library, **values):
    """Runs each kernel, and compares the number that it stores."""
    for name, value in values.items():
        write({"job.yaml": json.dumps({
            "version": 1, "library": str(library),
            "buffers": {"out": {"type": "int", "count": 1}},
            "steps": [{"compute": {"function": name, "threads": [1], "buffers": {"out": "out"}}},
                      {"expect": {"buffer": "out", "values": [value]}}]})})
        pewter("run", "job.yaml")


def test_a_library_needs_none_of_the_files_that_it_was_made_from():
    write({"s/a.metal": '#include <one.h>\n#include "../s/Local.h"\n#include "local.h"\n'
                        '#if __has_include("asked.h") && !__has_include("absent.h")\n'
                        + STORE.format(name="a", value="ONE + local + FORCED + GIVEN") + "#endif\n",
           "s/local.h": "#pragma once\nconstant int local = 20;\n", "s/asked.h": "",
           "s/first/one.h": "#include_next <one.h>\n", "s/second/one.h": "#define ONE 1\n",
           "s/forced.h": "#define FORCED 300\n"})
    metal("-c", "s/a.metal", "-I", "s/first", "-Is/second", "-include", "s/forced.h",
          "-DGIVEN=1", "-UGIVEN", "-D", "GIVEN=4000")
    sdk("metallib", "a.air")
    shutil.rmtree("s")
    write({"s/absent.h": "", "s/local.h": "#error read from the disk\n"})
    expect("default.metallib", a=4321)


def test_each_file_keeps_its_own_options_and_files_call_each_other():
    write({"a.metal": "int twice(int);\nextern constant int shared;\n"
                      + STORE.format(name="a", value="twice(N) + shared"),
           "b.metal": "int twice(int x) { return N * x; }\nextern constant int shared = 100;\n",
           "c.metal": "#ifndef __FAST_MATH__\n"
                      + STORE.format(name="c", value="__METAL_VERSION__") + "#endif\n"})
    metal("-c", "-DN=7", "a.metal")
    metal("-c", "-DN=2", "b.metal")
    metal("a.air", "b.air", "c.metal", "-fno-fast-math", "-mmacosx-version-min=14.0", "-o", "all")
    expect("all", a=114, c=310)


def test_a_dynamic_library_is_found_by_its_install_name_when_a_pipeline_is_made():
    write({"a.metal": "int value();\n" + STORE.format(name="a", value="value()"),
           "value.metal": "int value() { return N; }\n", "lib/.keep": ""})
    dynamic = ["-dynamiclib", "-install_name", "@loader_path/libvalue.metallib", "value.metal"]
    metal(*dynamic, "-DN=1", "-o", "lib/libvalue.metallib")
    metal("a.metal", "-L", "lib", "-lvalue", "-o", "lib/a.metallib")
    expect("lib/a.metallib", a=1)
    metal(*dynamic, "-DN=2", "-o", "lib/libvalue.metallib")
    expect("lib/a.metallib", a=2)
    metal("value.metal", "-DN=3", "-o", "lib/libvalue.metallib")
    assert "is not a dynamic library" in pewter("run", "job.yaml", status=1).stderr
    os.remove("lib/libvalue.metallib")
    assert "is not preloaded" in pewter("run", "job.yaml", status=1).stderr


def test_libraries_pass_through_pipes():
    write({"a.metal": STORE.format(name="a", value=5)})
    sdk("sh", "-c", "metal -x metal -c - -o - < a.metal | xcrun metallib - -o a.metallib")
    expect("a.metallib", a=5)


@loads_the_library
def test_the_other_faces_take_a_stored_library():
    import pewter as package  # Only here, since importing it loads the library.

    write({"a.metal": STORE.format(name="a", value=5)})
    metal("a.metal", "-o", "a.metallib")
    pewter("check", "--codegen", "a.metallib")
    assert package.load("a.metallib").function_names == ["a"]


def test_errors_are_reported_when_compiling_and_leave_the_old_output():
    write({"a.air": "old",
           "a.metal": "template <typename T> kernel void k(device T *p) { p->missing = 1; }\n"
                      'template [[host_name("k_int")]] kernel void k<int>(device int *);\n'})
    assert metal("-c", "a.metal", status=1).stderr.count("a.metal:1:") == 1
    assert Path("a.air").read_text() == "old"


def test_a_name_in_two_files_is_a_link_error():
    write({"a.metal": STORE.format(name="k", value=1), "b.metal": STORE.format(name="k", value=2)})
    metal("-c", "a.metal", "b.metal")
    assert "duplicate symbol 'k'" in sdk("metallib", "a.air", "b.air", status=1).stderr


def test_warnings():
    write({"a.metal": "#warning careful\n"})
    assert "careful" in metal("-c", "-Wall", "a.metal").stderr
    assert metal("-c", "-w", "a.metal").stderr == ""
    metal("-c", "-Werror", "a.metal", status=1)


@pytest.mark.parametrize("flags, status, message", [
    (["-fwhat"], 2, "unknown option '-fwhat'"),
    (["-S"], 3, "-S is not supported"),
    (["-o"], 2, "-o needs a value"),
    (["-o", "a.h"], 2, "also an input"),
    (["-E", "-o", "a.metal"], 2, "also an input"),
    (["-c", "a.metal", "-o", "x"], 2, "each input has an output"),
    (["missing.air"], 1, "cannot read 'missing.air'"),
])
def test_wrong_usage(flags, status, message):
    write({"a.metal": '#include "a.h"\n', "a.h": ""})
    assert message in metal("a.metal", *flags, status=status).stderr


def test_preprocessed_text_compiles_to_the_same_thing():
    write({"a.metal": "#include <metal_stdlib>\n#define MINUS -\n#define ID(x) x\n"
                      "#pragma pack(1)\nstruct S { char c; int i; };\n"
                      + STORE.format(name="a", value="metal::abs(9 -MINUS 1) + ID(1)+ID(+sizeof(S))")})
    text = metal("-E", "-P", "a.metal").stdout
    assert "MINUS" not in text and len(text) < 300
    write({"b.metal": text})
    expect("b.metal", a=16)
    assert metal("-E", "-x", "metal", "-", input="__METAL_VERSION__\n").stdout == "320\n"


def test_headers_are_listed():
    write({"a.metal": '#include <metal_stdlib>\n#include "b c.h"\n',
           "b c.h": '#include "d.h"\n', "d.h": ""})
    assert metal("-E", "-H", "a.metal").stderr == ". b c.h\n.. d.h\n"
    assert metal("-MM", "a.metal").stdout == "a.air: a.metal b\\ c.h d.h\n"
    os.mkdir("out")
    metal("-c", "-MMD", "-MP", "a.metal", "-o", "out/x.air")
    assert Path("out/x.d").read_text() == "out/x.air: a.metal b\\ c.h d.h\nb\\ c.h:\nd.h:\n"


def test_version_1_opens_whole():
    """Never regenerate this file: it stands for the libraries that users already have."""
    library = ROOT / "tests/fuzz/cases/library/version-1.metallib"
    assert struct.unpack_from("<8sI", library.read_bytes()) == (b"MTLB\0PWT", 1)
    expect(library, linked=114, alone=4321, instance=8)


@pytest.mark.parametrize("start", [b"MTLB\x01\x80\x02\x00\x07\x00", b"\xde\xc0\x17\x0b"])
def test_apples_files_are_named_as_such(start):
    Path("a.metallib").write_bytes(start + bytes(100))
    assert "Apple's format" in sdk("metallib", "a.metallib", status=3).stderr
