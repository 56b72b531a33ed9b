"""An application's frames as files, and in a window of an X server that the test starts."""
import os
import subprocess

import numpy
import pytest
from PIL import Image
from support import BUILD
from x_window import NO_DISPLAY, Application, x_server

PROGRAM = BUILD / "tests/sdk/kit/windowed"


def run(mode, **variables):
    return subprocess.run([PROGRAM, mode], env={**NO_DISPLAY, **variables}, capture_output=True, text=True,
                          timeout=300)


def frame(number, width=64, height=48):
    pixels = numpy.full((height, width, 3), (0, number, 0))
    pixels[:height // 2, :width // 2] = (255, 0, 0)
    return pixels


@pytest.mark.parametrize("mode", [
    "view", "committed", "scheduled", "on-demand", "display-link", "loop", "half"])
def test_each_frame_is_a_file(mode, tmp_path):
    folder = tmp_path / "new" / "folder"
    done = run(mode, PEWTER_PRESENT=str(folder), PEWTER_FRAMES="5")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == ("" if mode in ("loop", "half") else "launched\nterminating\n")
    assert sorted(os.listdir(folder)) == [f"frame-000{number}.png" for number in range(1, 6)]
    for number in range(1, 6):
        pixels = numpy.array(Image.open(folder / f"frame-000{number}.png"))
        assert (pixels[..., :3] == frame(number)).all() and (pixels[..., 3] == 255).all()


@pytest.mark.parametrize("mode, variables, status, words", [
    ("view", {}, 3, "PEWTER_PRESENT=DIR"),
    ("loop", {"PEWTER_FRAMES": "-1"}, 1, "PEWTER_FRAMES"),
    ("loop", {"PEWTER_PRESENT": "/dev/null/folder"}, 1, "/dev/null/folder")])
def test_what_cannot_be_done_is_explained(mode, variables, status, words):
    done = run(mode, **variables)
    assert done.returncode == status and words in done.stderr


@pytest.fixture(scope="module")
def display():
    with x_server() as environment:
        yield environment


@pytest.fixture
def application(display):
    with Application(display, [PROGRAM, "view"], "Windowed") as started:
        assert started.first_line == "launched"
        yield started


def test_a_window_shows_its_frames_and_follows_its_size(application):
    assert application.comes_to_show(frame(20))
    application.do("windowsize WINDOW 100 60")
    application.expect("resized 100 60")
    assert application.comes_to_show(frame(20, 100, 60))


def test_a_view_gets_the_pointer_and_the_keys(application):
    application.do("key x shift+a Left")
    application.expect("key 7 0x78 0", "key 0 0x41 1", "key 123 0xf702 0")
    application.do("mousemove --window WINDOW 10 8 sleep 0.1 mousedown 1")
    application.do("mousemove --window WINDOW 20 40 mouseup 1")
    application.expect("down 10 40", "dragged 20 8")
    application.do("click 3 click 4")
    application.expect("right up 20 8", "scroll 1")


@pytest.mark.parametrize("keys, lines", [("super+q", ["terminating"]), ("ctrl+q", ["terminating"]),
                                         ("ctrl+w", ["closing", "terminating"])])
def test_the_menus_keys_end_the_application(application, keys, lines):
    application.do("key " + keys)
    application.expect(*lines)
    assert application.process.wait(120) == 0
