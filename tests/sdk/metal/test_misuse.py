"""What a program sees when it asks for what Pewter lacks, or breaks a rule."""
import os
import signal
import subprocess

import pytest
from support import BUILD

PROGRAM = BUILD / "tests/sdk/metal/misuse"


def run(case, **variables):
    return subprocess.run([PROGRAM, case], env={**os.environ, **variables}, capture_output=True, text=True)


@pytest.mark.parametrize("case, name", [
    ("format", "MTLPixelFormatPVRTC_RGB_4BPP"), ("method", "resourceStateCommandEncoder"),
    ("selector", "sparseTileSizeInBytes"), ("class", "MTLIOCommandQueueDescriptor"),
    ("property", "storeActionOptions")])
def test_what_is_missing_is_named_with_status_3(case, name):
    done = run(case)
    assert done.returncode == 3 and name in done.stderr


@pytest.mark.parametrize("case, words", [
    ("size", "texture-size"), ("enum", "9999 is not a value of MTLPixelFormat"), ("index", "index 8"),
    ("twice", "committed twice")])
def test_misuse_aborts_with_the_reason(case, words):
    done = run(case)
    assert done.returncode == -signal.SIGABRT and words in done.stderr


def test_a_rule_of_the_debug_layer_warns_once_and_goes_on():
    done = run("short")
    assert done.stdout == "status 4, error 0\n" and done.stderr.count("buffer-too-short") == 1


def test_the_debug_layer_makes_it_an_error():
    done = run("short", MTL_DEBUG_LAYER="1")
    assert done.stdout == "status 5, error 9\n" and "buffer-too-short" in done.stderr


@pytest.mark.parametrize("case, words", [("empty", "no threads"), ("instances", "no instances")])
def test_only_the_debug_layer_stops_a_call_that_does_nothing(case, words):
    assert run(case).returncode == 0
    done = run(case, MTL_DEBUG_LAYER="1")
    assert done.returncode == -signal.SIGABRT and words in done.stderr


def test_shader_validation_reports_the_line():
    assert run("bounds").stdout == "status 4, error 0\n"
    done = run("bounds", MTL_SHADER_VALIDATION="1")
    assert "line 3\n" in done.stdout and "status 5, error 3" in done.stdout
    assert "program_source:3" in done.stderr


def test_a_log_state_hears_the_shader():
    assert run("log").stdout.startswith("heard x is 0\nheard x is 1\n")


@pytest.mark.parametrize("variable", ["PEWTER_DEVICE", "PEWTER_THREADS"])
def test_a_bad_variable_is_named(variable):
    done = run("short", **{variable: "many"})
    assert done.returncode == 2 and f"{variable} is 'many'" in done.stderr
