"""CMake projects that were written for a Mac."""
import os
from pathlib import Path

import pytest
from support import BUILD, loads_the_library, run, sdk, write

PROJECT = {
    "source/CMakeLists.txt": """
cmake_minimum_required(VERSION 3.24)
project(Sample C)
find_library(METAL Metal REQUIRED)
add_executable(sample main.m)
target_link_libraries(sample ${METAL} "-framework Foundation" $<LINK_LIBRARY:FRAMEWORK,QuartzCore>)
add_custom_target(shaders ALL
                  xcrun -sdk macosx metal ${CMAKE_SOURCE_DIR}/a.metal -o a.metallib VERBATIM)
""",
    "source/main.m": "#include <objc/runtime.h>\n#include <stdio.h>\n"
                     'int main(void) { printf("%s", sel_getName(@selector(a:b:))); }\n',
    "source/a.metal": "kernel void a() {}\n",
}


@loads_the_library
def test_an_installation_that_was_moved_builds_a_project():
    run("cmake", "--install", BUILD, "--prefix", "first", "--strip")
    os.rename("first", "second place")
    pewter = Path("second place/bin/pewter").resolve()
    write(PROJECT)
    run(pewter, "sdk", "cmake", "-G", "Ninja", "-S", "source", "-B", "build")
    run(pewter, "sdk", "cmake", "--build", "build")
    assert run("build/sample", env={}).stdout == "a:b:"
    assert "second place/" in run("ldd", "build/sample", env={}).stdout
    assert Path("build/a.metallib").read_bytes().startswith(b"MTLB")


@loads_the_library
@pytest.mark.parametrize("pose", ["", "macos"])
def test_objective_c_as_a_language_with_a_shared_library(pose):
    write({"CMakeLists.txt": """
cmake_minimum_required(VERSION 3.24)
project(Sample C)
enable_language(OBJC OBJCXX ASM)
add_subdirectory(part)
add_executable(sample main.m)
target_link_libraries(sample part objc)
""",
           "part/CMakeLists.txt": "project(Part CXX)\nadd_library(part SHARED part.mm)\n",
           "part/part.mm": 'extern "C" int value() { return 6; }\n',
           "main.m": "int value(void);\nint main(void) { return value(); }\n"})
    sdk("cmake", "-B", "build", f"-DPEWTER_POSE_AS={pose}")
    sdk("cmake", "--build", "build")
    run("build/sample", status=6, env={})


def test_a_project_is_told_of_a_mac_only_on_request():
    write({"CMakeLists.txt": "cmake_minimum_required(VERSION 3.24)\nproject(Sample NONE)\n"
                             'message("[${APPLE}] ${CMAKE_SYSTEM_NAME} '
                             '${CMAKE_SYSTEM_PROCESSOR}")\n'})
    assert "[] Linux" in sdk("cmake", "-B", "a").stderr
    assert "[1] Darwin arm64" in sdk("cmake", "-B", "b", "-DPEWTER_POSE_AS=macos-arm64").stderr
    assert "not 'ios'" in sdk("cmake", "-B", "c", "-DPEWTER_POSE_AS=ios", status=1).stderr
