"""`pewter view JOB`, in a window."""
from pathlib import Path
from subprocess import PIPE

import numpy
import pytest
from gltf import CAMERA, PLAIN, Gltf, unlit
from PIL import Image
from support import PEWTER, pewter
from x_window import Application, x_server

JOB = """library: paint.metal
textures:
  first: {width: 2, height: 1, data: [[0, 0, 1, 1], [1, 1, 1, 1]]}
  counts: {pixelFormat: r32Uint}
  painted: {width: 2, height: 1}
steps:
  - frames:
      count: 2
      framesPerSecond: 0.001
      steps:
        - compute: {function: paint, textures: [painted], buffers: [{data: [$frame]}], threads: [2]}
"""
SHADER = """#include <metal_stdlib>
#include "red.h"
kernel void paint(metal::texture2d<float, metal::access::write> out, constant float &frame,
                  uint2 at [[thread_position_in_grid]]) {
    out.write(float4(RED, frame, at.x, 1), at);
}
"""


def halves(left, right):
    return numpy.array([[left] * 32 + [right] * 32] * 32)


@pytest.fixture
def window():
    Path("job.yaml").write_text(JOB)
    Path("paint.metal").write_text(SHADER)
    Path("red.h").write_text("#define RED 1\n")
    command = [PEWTER, "view", "job.yaml", "--size", "64x32"]
    with x_server() as display, Application(display, command, "Pewter: job") as started:
        yield started


def test_frames_textures_and_saved_headers(window):
    assert window.comes_to_show(halves((255, 0, 0), (255, 0, 255)))
    window.do("key n")
    assert window.comes_to_show(halves((255, 255, 0), (255, 255, 255)))
    Path("red.h").write_text("#define RED 0\n")
    assert window.comes_to_show(halves((0, 0, 0), (0, 0, 255)))
    window.do("key Tab")
    assert window.comes_to_show(halves((0, 0, 255), (255, 255, 255)))
    window.do("key q")
    assert window.process.wait(timeout=60) == 0


def test_a_missing_job_opens_no_window():
    assert "no job file" in pewter("view", "absent.yaml", status=1).stderr


def test_an_effect_on_an_image_is_reloaded():
    source = "[[stitchable]] half4 swap(float2 at, half4 color, float2 size, float time) {{ return {}; }}"
    Path("effect.metal").write_text(source.format("at.x < size.x / 2 ? color : color.grba"))
    numpy.save("red.npy", numpy.full((32, 64, 3), (255, 0, 0), numpy.uint8))
    command = [PEWTER, "view", "effect.metal", "--image", "red.npy", "--size", "64x32"]
    with x_server() as display, Application(display, command, "Pewter: effect") as window:
        assert window.comes_to_show(halves((255, 0, 0), (0, 255, 0)))
        Path("effect.metal").write_text(source.format("time > 0 ? color.bgra : color"))
        assert window.comes_to_show(halves((0, 0, 255), (0, 0, 255)))


def test_a_shader_is_reloaded_when_its_header_is_saved():
    Path("red.h").write_text("#define RED 1\n")
    Path("fill.metal").write_text('#include "red.h"\nfragment float4 fill() { return float4(RED, 0, 1, 1); }')
    command = [PEWTER, "view", "fill.metal", "--size", "64x32"]
    with x_server() as display, Application(display, command, "Pewter: fill", PIPE) as window:
        assert window.comes_to_show(halves((255, 0, 255), (255, 0, 255)))
        Path("red.h").write_text("#define RED 0\n")
        assert window.comes_to_show(halves((0, 0, 255), (0, 0, 255)))
        Path("new.h").write_text("#error not yet\n")
        Path("red.h").write_text('#include "new.h"\n')
        assert any("not yet" in line for line in window.process.stderr)
        Path("new.h").write_text("#define RED 1\n")
        assert window.comes_to_show(halves((255, 0, 255), (255, 0, 255)))


def square_at(left, top):
    pixels = numpy.zeros((40, 40, 3))
    pixels[top:top + 10, left:left + 10, 0] = 255
    return pixels


def test_pan_reset_and_screenshots():
    model = Gltf()
    model.node(mesh=model.square(unlit(1, 0, 0, 1)))
    Path("pewter-0001.png").write_text("an earlier one")
    command = [PEWTER, "view", model.save(), "--transparent", "--motion-blur", "0", *CAMERA, *PLAIN]
    with x_server() as display, Application(display, command, "Pewter: model") as window:
        assert window.comes_to_show(square_at(15, 15))
        window.do("mousemove --window WINDOW 20 20 sleep 0.2 mousedown 3")
        window.do("mousemove --window WINDOW 28 15 mouseup 3")
        assert window.comes_to_show(square_at(23, 10))
        window.do("key s key r")
        assert window.comes_to_show(square_at(15, 15))
    assert numpy.array_equal(Image.open("pewter-0002.png"), square_at(23, 10))
    assert Path("pewter-0001.png").read_text() == "an earlier one"


def test_the_cameras_of_a_model():
    model = Gltf()
    model.node(mesh=model.square(unlit(1, 0, 0, 1)))
    perspective = model.add("cameras", type="perspective", perspective={"yfov": 0.76101, "znear": 1})
    parallel = model.add("cameras", type="orthographic", orthographic={"xmag": 2, "ymag": 2})
    model.node(camera=perspective, translation=[1, 0, 5])
    model.node(camera=parallel, translation=[0, 1, 3])
    command = [PEWTER, "view", model.save(), "--transparent", "--motion-blur", "0", *CAMERA, *PLAIN]
    with x_server() as display, Application(display, command, "Pewter: model") as window:
        for left, top in (15, 15), (5, 15), (15, 25), (15, 15):
            assert window.comes_to_show(square_at(left, top))
            window.do("key c")
