"""`pewter sdk` itself, and its C compilers."""
import os
import shutil
from pathlib import Path

import pytest
from support import BUILD, PEWTER, loads_the_library, run, sdk, write

MAIN = 'int value(void);\n#include <stdio.h>\nint main(void) { printf("%d", value()); }\n'
VALUE = "int value(void) { return 42; }\n"


def test_the_command_keeps_its_options_and_its_status():
    assert sdk("printf", "%s,", "--help", "-h", "a b").stdout == "--help,-h,a b,"
    sdk("sh", "-c", "exit 7", status=7)
    assert "no-such-command" in sdk("no-such-command", status=127).stderr
    assert "Usage: pewter sdk" in sdk("--help").stdout
    sdk(status=2)


def test_xcrun_answers_questions():
    root = sdk("xcrun", "--sdk", "macosx", "--show-sdk-path").stdout.strip()
    assert sdk("xcrun", "-sdk", "macosx", "--find", "metal").stdout == root + "/bin/metal\n"
    assert sdk("xcrun", "--show-sdk-version").stdout == sdk("sw_vers", "-productVersion").stdout
    assert sdk("xcrun", "echo", "--find").stdout == "--find\n"
    assert "no tool 'actool'" in sdk("xcrun", "actool", status=1).stderr
    assert "--what" in sdk("xcrun", "--what", status=2).stderr


@loads_the_library
def test_a_macs_flags_give_a_program_that_runs_by_itself():
    write({"main.c": "#include <math.h>\n#include <stdio.h>\n"
                     "int main(int n, char **v) { (void)v; int (^f)(int) = ^(int x) "
                     '{ return x + n; }; printf("%d %.2f", f(2), cos(M_PI * n)); }\n'})
    result = sdk("cc", "-std=c11", "-Wall", "-Werror", "-arch", "arm64", "-isysroot", "/nowhere",
                 "-mmacosx-version-min=13.0", "-target", "arm64-apple-macos13", "-fobjc-arc",
                 "-fmodules", "main.c", "-framework", "Metal", "-Wl,-framework,Foundation",
                 "-Xlinker", "-framework", "-Xlinker", "Cocoa", "-weak_framework", "MetalFX",
                 "-Wl,-dead_strip,-search_paths_first", "-lobjc", "-o", "main")
    assert result.stderr == ""
    assert run("./main", env={}).stdout == "3 -1.00"


@pytest.mark.parametrize("flags, status, message", [
    (["-framework", "AVFoundation"], 3, "no framework 'AVFoundation'"),
    (["-Wl,-framework,Met"], 3, "no framework 'Met'"),
    (["-sectcreate", "__TEXT", "__a", "b"], 3, "-sectcreate is not supported"),
    (["-framework"], 2, "-framework needs a value"),
    (["@loop"], 1, "nested"),
])
def test_what_cannot_be_done_is_refused(flags, status, message):
    write({"value.c": VALUE, "loop": "@loop"})
    assert message in sdk("clang", "value.c", *flags, status=status).stderr


@loads_the_library
def test_dynamic_libraries_and_response_files():
    write({"main.c": MAIN, "a b/value.c": VALUE, "inner": r"'a b'/value.c -o a\ b/libvalue.dylib",
           "outer": '-dynamiclib "-DUNUSED=\\"x\\"" @inner -install_name @rpath/libvalue.dylib'})
    sdk("clang", "@outer")
    sdk("clang", "main.c", "a b/libvalue.dylib", "-Wl,-rpath,@executable_path/a b", "-o", "main")
    assert run(Path("main").resolve(), cwd="/", env={}).stdout == "42"


@loads_the_library
def test_archives_are_searched_in_any_order_or_loaded_whole():
    write({"main.c": MAIN, "value.c": VALUE,
           "extra.c": '#include <stdio.h>\n'
                      '__attribute__((constructor)) static void f(void) { printf("x"); }\n'})
    sdk("cc", "-c", "value.c", "extra.c")
    run("ar", "rcs", "liball.a", "value.o", "extra.o")
    for flags, expected in [(["-L.", "-lall"], "42"), (["-force_load", "liball.a"], "x42"),
                            (["-Wl,-ObjC", "liball.a"], "x42")]:
        sdk("cc", *flags, "main.c", "-o", "main")
        assert run("./main").stdout == expected


@loads_the_library
@pytest.mark.parametrize("name", ["embed.s", "embed.S"])
def test_assembly_for_mach_o_embeds_a_file(name):
    write({"text": "hello",
           name: '.section __DATA, __text_file\n.globl _start_of\n_start_of:\n.incbin "text"\n'
                 ".globl _end_of\n_end_of:\n",
           "main.c": "#include <stdio.h>\nextern char start_of[], end_of[];\n"
                     "int main(void) { fwrite(start_of, 1, end_of - start_of, stdout); }\n"})
    assert sdk("cc", "-c", name).stderr == ""
    assert sdk("cc", "embed.o", "main.c", "-o", "apart").stderr == ""
    assert sdk("cc", name, "main.c", "-o", "together").stderr == ""
    assert run("./apart").stdout == run("./together").stdout == "hello"


@pytest.mark.parametrize("standard, header", [("11", "vector"), ("17", "string"), ("20", "memory")])
def test_headers_bring_what_they_bring_in_libcxx(standard, header):
    write({"a.cpp": f"#include <{header}>\nstd::array<uint8_t, 2> a;\n"
                    "void f() { std::sort(a.begin(), a.end()); memset(&a, 0, 2); }\n"
                    + ("std::unique_ptr<std::atomic<int>> p;\n" if header != "string" else "")})
    result = sdk("c++", "-stdlib=libc++", f"-std=c++{standard}", "-fsyntax-only", "a.cpp")
    assert result.stderr == ""


@loads_the_library
def test_frameworks_are_modules():
    write({"a.m": "@import Foundation;\n@import Metal;\n#import <Metal/Metal.h>\n"
                  "int main(void) { return @[ @1, @2 ].count + MTLSizeMake(1, 2, 3).depth; }\n"})
    sdk("clang", "-fmodules", "-fmodules-cache-path=cache", "-fobjc-arc", "a.m", "-o", "a")
    run("./a", status=5)


def test_commands_that_link_nothing():
    write({"a.h": VALUE})
    assert "clang version" in sdk("clang", "--version").stdout
    assert sdk("clang", "-x", "c-header", "a.h", "-o", "a.pch").stderr == ""
    macros = sdk("clang", "-dM", "-E", "-", input="").stdout
    assert "__PEWTER_SDK__" in macros and "__APPLE__" not in macros


def test_a_missing_or_old_clang_says_what_to_install():
    environment = {"PATH": os.getcwd()}
    message = sdk("cc", "a.c", env=environment, status=1).stderr
    assert "no Clang" in message and "install clang-19" in message
    write({"clang": "#!/bin/sh\necho 14.0.6\n"})
    os.chmod("clang", 0o755)
    message = sdk("cc", "a.c", env=environment, status=1).stderr
    assert "is version 14" in message and "install clang-19" in message
    environment["PEWTER_CLANG"] = str(BUILD / "sdk/bin/clang")
    assert "is not Clang" in sdk("cc", "a.c", env=environment, status=1).stderr


def test_a_program_without_its_folder_says_so():
    shutil.copy(PEWTER, "pewter")
    assert "the SDK is missing" in run("./pewter", "sdk", "true", status=1).stderr
