"""<simd/simd.h> in each language."""
import pytest
from support import ROOT, loads_the_library, run, sdk, write

SOURCE = ROOT / "tests/sdk/tools/simd.m"


@loads_the_library
@pytest.mark.parametrize("flags", ["-xc -std=c11", "-xobjective-c -O1", "-xc++ -std=c++11"])
def test_against_arithmetic(flags):
    sdk("c++", "-Wall", "-Wextra", "-Werror", *flags.split(), SOURCE, "-o", "simd")
    run("./simd")


@pytest.mark.parametrize("language", ["c", "c++"])
def test_pewters_own_header_gives_way(language):
    write({"a": "#include <pewter/simd.h>\n#include <simd/simd.h>\n"
                "float f(simd_float3 v, pw_half h) { return simd_length(v) + h; }\n"})
    include = ROOT / "include"
    sdk("cc", "-fsyntax-only", "-I", include, "-I", include / "pewter/compat", "-x", language, "a")
