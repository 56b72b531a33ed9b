"""Usage, exit statuses, and the check, reflect, compile and devices commands."""
import json
import signal
import subprocess
from pathlib import Path

import pytest
from support import PEWTER, pewter

GOOD = "kernel void k(device int *out) { *out = 1; }\n"
BAD = "kernel void j(device int *out) {\n    *out = missing;\n}\n"
UNSUPPORTED = "#include <metal_stdlib>\nkernel void k(constant metal::rasterization_rate_map_data &map) {}\n"


@pytest.mark.parametrize("arguments, message", [
    ([], "Usage"), (["chekc"], "did you mean 'check'"), (["check"], "missing"),
    (["run", "a", "--repaet=2"], "did you mean '--repeat'"), (["run", "a", "--out"], "needs a value"),
    (["run", "a", "--repeat", "-1"], "whole number"), (["run", "a", "--strict=1"], "no value"),
    (["run", "a", "--device", "gpu"], "'gpu'"), (["run", "a", "--timeout", "soon"], "'soon'"),
    (["run", "a", "--trace", "1,,2"], "X,Y"), (["check", "a", "-std=c++14"], "metal3.0"),
    (["devices", "all"], "unexpected"), (["compile", "a"], "-o FILE"),
])
def test_wrong_usage(arguments: list[str], message: str) -> None:
    assert message in pewter(*arguments, status=2).stderr


def test_help_and_devices() -> None:
    assert "--junit FILE" in pewter("run", "--help").stdout
    assert pewter("help", "run").stdout == pewter("run", "-h").stdout
    assert pewter("devices").stdout.startswith("cpu: ")


def test_bash_completes_commands_options_and_choices() -> None:
    script = pewter("generate", "bash").stdout
    for words, expected in [("pewter ref", "reflect"), ("pewter run --ju", "--junit"),
                            ("pewter run --device v", "vulkan")]:
        call = f"COMP_WORDS=({words}); COMP_CWORD={words.count(' ')}; _pewter; echo $COMPREPLY"
        assert subprocess.check_output(["bash", "-c", script + call], text=True).split() == [expected]


def test_check_shows_the_place_and_counts_files() -> None:
    Path("all/deep").mkdir(parents=True)
    Path("all/good.metal").write_text(GOOD)
    Path("all/deep/rates.metal").write_text(UNSUPPORTED)
    assert "1 accepted, 0 invalid, 1 unsupported" in pewter("check", "all", status=3).stdout
    Path("all/bad.metal").write_text(BAD)
    assert "1 accepted, 1 invalid, 1 unsupported" in pewter("check", "all", status=1).stdout
    lines = pewter("check", "all/bad.metal", status=1).stderr.splitlines()
    assert lines[0].startswith("all/bad.metal:2:12: error: ")
    assert lines[1].index("missing") == lines[2].index("^")
    first = json.loads(pewter("check", "--json", "all", status=1).stdout)["diagnostics"][0]
    assert (first["file"], first["line"], first["column"]) == ("all/bad.metal", 2, 12)


def test_check_names_what_is_not_there() -> None:
    Path("empty").mkdir()
    assert pewter("check", "absent.metal", status=1).stderr.count("absent.metal") == 1
    assert "no .metal file" in pewter("check", "empty", status=1).stderr


def test_check_takes_the_options_of_a_compiler() -> None:
    Path("headers").mkdir()
    Path("headers/a.h").write_text("#define A 1\n")
    Path("b.h").write_text("#define B 2\n")
    Path("k.metal").write_text('#include "a.h"\nstatic_assert(A + B + C + D == 7, "");\n'
                               'static_assert(__METAL_VERSION__ == 310, "");\n')
    pewter("check", "k.metal", "-Iheaders", "-include", "b.h", "-D", "C=3", "-DD", "-std=metal3.1")


def test_codegen_links_the_files() -> None:
    Path("a.metal").write_text("int f();\nkernel void k(device int *out) { *out = f(); }\n")
    Path("b.metal").write_text("int f() { return 1; }\n")
    pewter("check", "a.metal")
    assert "'f" in pewter("check", "--codegen", "a.metal", status=1).stderr
    assert "Entry points: 1 accepted" in pewter("check", "--codegen", ".").stdout


def test_a_duplicate_from_a_header_names_the_files_that_include_it() -> None:
    Path("shared.h").write_text("int f() { return 1; }\n")
    for name in ("a.metal", "b.metal"):
        Path(name).write_text('#include "shared.h"\n')
    message = pewter("check", "--codegen", "a.metal", "b.metal", status=1).stderr
    assert "defined in a.metal and b.metal" in message
    assert "'inline' or 'static'" in message


def test_reflect() -> None:
    Path("k.metal").write_text(
        "struct P { float3 a; float b; };\nconstant bool on [[function_constant(4)]];\n"
        "kernel void k(constant P &p [[buffer(2)]], device int *out) { *out = on ? p.b : 0; }\n")
    found = json.loads(pewter("reflect", "k.metal").stdout)
    bindings = found["functions"][0]["bindings"]
    assert [(each["name"], each["index"]) for each in bindings] == [("p", 2), ("out", 0)]
    assert found["functionConstants"] == [{"name": "on", "index": 4, "type": "bool"}]
    assert (found["structs"][0]["size"], found["structs"][0]["members"][1]["offset"]) == (32, 16)


def test_compile_keeps_the_old_output_when_it_fails() -> None:
    Path("k.metal").write_text(GOOD)
    Path("bad.metal").write_text(BAD)
    pewter("compile", "k.metal", "--function", "k", "--ir", "-o", "k.txt")
    pewter("compile", "bad.metal", "--ir", "-o", "k.txt", status=1)
    assert Path("k.txt").read_text() == pewter("compile", "k.metal", "--ir").stdout != ""
    listed = pewter("compile", "k.metal", "--after", "nothing", status=1).stderr
    passes = listed.split("there are ")[1].split(" [")[0].strip().split(", ")
    assert passes[0] == "front-end" and "fuse-multiply-add" in passes
    for name in passes:
        assert "kernel k" in pewter("compile", "k.metal", "--after", name).stdout


def test_an_endless_shader_ends_by_timeout_or_interrupt() -> None:
    Path("first.yaml").write_text("steps: []")
    Path("job.yaml").write_text(
        "source: |\n  kernel void k(volatile device int *p) {\n    while (*p == 0) {}\n  }\n"
        "buffers: {p: {count: 1}}\nsteps: [compute: {function: k, buffers: [p], threads: 1}]")
    assert "timeout of 0.2" in pewter("run", "job.yaml", "--timeout", "0.2", status=1).stderr
    command = [PEWTER, "run", "first.yaml", "job.yaml", "--timeout", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout and process.stdout.readline().startswith(b"passed")
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == -signal.SIGINT


def test_language_version_and_warning_options():
    Path("k.metal").write_text("kernel void k(device int *p) { int idle; *p = [] { return 1; }(); }")
    assert "[-Wunused-variable]" in pewter("check", "k.metal").stderr
    assert pewter("check", "-w", "k.metal").stderr == ""
    assert "[-Werror,-Wunused-variable]" in pewter("check", "-Werror", "k.metal", status=1).stderr
    pewter("check", "-Werror", "-Wno-unused-variable", "k.metal")
    assert "a lambda needs Metal 3.2" in pewter("check", "-std=metal3.1", "k.metal", status=1).stderr
    for name in ["metal2.4", "macos-metal3.0", "metal3.3", "tvos-metal2.0"]:
        assert "-std takes" in pewter("check", f"-std={name}", "k.metal", status=2).stderr


@pytest.mark.parametrize("body, is_noted", [
    ("sin(1.0f); cos(1.0f); metal::tan(1.0f);", True),
    ("mine(); simd_sum(1);", True),
    ("texture2d<float> t;", True),
    ("int order = memory_order_relaxed;", True),
    ("assert(true);", True),
    ("mine(); metal::mine();", False),
    ("return data + x;", False),  # The library has parameters of these names.
    ("bool same = is_same_v<int, int>;", False),  # It lacks only `metal::`.
])
def test_the_missing_include_is_noted_once_and_only_if_it_would_help(body, is_noted):
    Path("bare.metal").write_text(f"int f() {{ {body} }}\n")
    messages = pewter("check", "bare.metal", status=1).stderr
    assert messages.count("does not #include <metal_stdlib>") == is_noted
