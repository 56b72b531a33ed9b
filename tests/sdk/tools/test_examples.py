"""The examples that are written for Metal, built by the commands at the top of their files."""
import re
import shlex
import shutil

import pytest
from PIL import Image
from support import ROOT, loads_the_library, pewter, run, sdk, write


def build(name):
    shutil.copytree(ROOT / "examples/metal_programs", ".", dirs_exist_ok=True)
    with open(name) as source:
        for command in re.findall(r"^// +pewter sdk (.*)", source.read(), re.MULTILINE):
            sdk(*shlex.split(command))
    return "./" + name.partition(".")[0]


@loads_the_library
@pytest.mark.parametrize("name, output", [
    ("squares.m", "1 4 9 16\n"), ("transform.cpp", "12 24 36, as on the host: yes\n")])
def test_example(name, output):
    assert run(build(name)).stdout == output


@loads_the_library
def test_the_box_starts_face_on():
    run("env", "PEWTER_PRESENT=frames", "PEWTER_FRAMES=1", build("spinning_box.m"))
    picture = Image.open("frames/frame-0001.png").convert("RGB")
    assert picture.getbbox() == (200, 120, 440, 360)
    assert picture.getpixel((320, 240)) == pytest.approx((127.5, 127.5, 229.5), abs=0.5)


@loads_the_library
def test_a_captured_program_replays():
    run("env", "PEWTER_CAPTURE=capture", "PEWTER_PRESENT=frames", "PEWTER_FRAMES=3", build("spinning_box.m"))
    with open("capture/capture.yaml") as job:
        assert job.read().count("- render:") >= 3  # More may be under way when the third is shown.
    pewter("run", "capture/capture.yaml")


@loads_the_library
def test_a_capture_keeps_the_host_from_racing_with_its_commands():
    source = (ROOT / "examples/metal_programs/squares.m").read_text()
    write({"hasty.m": source.replace("[commands waitUntilCompleted];", "*(int *)buffer.contents = 7;")})
    sdk("clang", "-fobjc-arc", "hasty.m", "-framework", "Metal", "-o", "hasty")
    assert run("env", "PEWTER_CAPTURE=capture", "./hasty").stdout == "7 4 9 16\n"
    pewter("run", "capture/capture.yaml")
