"""A package that is written for a Mac, under `pewter sdk swift`."""
import re
import shutil
import signal
from pathlib import Path

import pytest
from support import BUILD, run, sdk

SOURCE = Path(__file__).resolve().parent / "package"


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = shutil.copytree(SOURCE, tmp_path_factory.mktemp("swift") / "package")
    return folder, sdk("swift", "test", "--disable-swift-testing", "--package-path", folder).stdout


@pytest.fixture
def scenarios(package):
    return package[0] / ".build/debug/Scenarios"


def test_its_own_tests_pass(package):
    written = sum(len(re.findall(r"func test", path.read_text())) for path in SOURCE.glob("Tests/*/*"))
    assert f"Executed {written} tests, with 0 failures" in package[1]


def test_a_program_finds_its_shaders_by_itself_and_under_the_sdk(scenarios):
    assert run(scenarios, "functions").stdout == sdk(scenarios, "functions").stdout == '["cover", "tint"]\n'


def test_a_program_sees_nothing_of_the_objective_c_runtime(scenarios):
    assert "libpewter-sdk" not in run("ldd", scenarios).stdout
    symbols = run("nm", "-Dgj", "--defined-only", BUILD / "libpewter-swift.so").stdout.split()
    assert symbols and all(name.startswith("pewter_swift_") for name in symbols)


def test_ten_thousand_frames_leave_memory_flat(scenarios):
    before, after = map(int, run("env", "PEWTER_TIER=interpret", scenarios, "frames").stdout.split())
    assert after - before < 100_000  # Bytes in use. The smallest leak in each frame would be 320,000.


@pytest.mark.parametrize("name, status, message", [
    ("attachment", -signal.SIGABRT, "MTLRenderPassColorAttachmentDescriptorArray"),
    ("negative-width", -signal.SIGABRT, "[texture-size]"),
    ("negative-index", 1, "[binding-index]"),
    ("no-pipeline", 1, "[no-pipeline]"),
    ("short-array", -signal.SIGABRT, "an array of 1 for a range of 2"),
    ("private-contents", -signal.SIGABRT, "MTLBuffer.contents is nil"),
    ("model-index", -signal.SIGABRT, "NSRangeException"),
    ("unsupported", 3, "newSharedTextureWithDescriptor"),
])
def test_misuse_stops_with_a_message(scenarios, name, status, message):
    printed = run("env", "SWIFT_BACKTRACE=enable=no", scenarios, name, status=status).stderr
    assert message in printed and "Fatal error" not in printed


def test_a_shaders_mistake_fails_the_build_whatever_the_program_is_given(package):
    (package[0] / "Sources/Kernels/Wrong.metal").write_text("\nkernel void wrong() { missing(); }\n")
    printed = sdk("swift", "run", "Scenarios", "--help", cwd=package[0] / "Sources", status=1).stderr
    assert "Wrong.metal:2:23: error" in printed
