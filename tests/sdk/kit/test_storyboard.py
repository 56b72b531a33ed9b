"""An application whose objects come from the storyboard that lies beside it."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from support import BUILD

STORYBOARD = Path(__file__).with_name("Main.storyboard").read_text()
XIB = """<document targetRuntime="MacOSX.Cocoa"><objects>
  <customObject id="-2">
    <connections><outlet property="delegate" destination="d"/></connections>
  </customObject>
  <customObject id="d" customClass="Delegate"/>
  <window id="w" title="Xib"><rect key="contentRect" width="20" height="10"/>
    <mtkView key="contentView" id="v"/>
  </window>
  <viewController id="e" customClass="Controller"><view key="view" id="unseen"/>
    <connections><outlet property="metalView" destination="v"/></connections>
  </viewController>
</objects></document>"""


def run(folder, name, text):
    program = shutil.copy(BUILD / "tests/sdk/kit/storyboarded", folder)
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(text)
    return subprocess.run([program], env={**os.environ, "PEWTER_PRESENT": str(folder), "PEWTER_FRAMES": "1"},
                          capture_output=True, text=True, timeout=300)


def test_a_storyboard_makes_and_connects_the_objects(tmp_path):
    done = run(tmp_path, "Base.lproj/Main.storyboard", STORYBOARD)
    assert (done.returncode, done.stdout) == (0, "loaded 4 1 2.5\nA & B 64\nJump\n")
    assert 'the colorWell "well" is left out' in done.stderr
    assert Image.open(tmp_path / "frame-0001.png").getcolors() == [(32 * 16, (255, 51, 0, 255))]


def test_so_does_a_xib(tmp_path):
    done = run(tmp_path, "MainMenu.xib", XIB)
    assert (done.returncode, done.stdout, done.stderr) == (0, "loaded 1 0 0\nXib 20\n", "")
    assert Image.open(tmp_path / "frame-0001.png").size == (20, 10)


@pytest.mark.parametrize("name, text, status, words", [
    ("other.txt", "", 1, "put its Main.storyboard"),
    ("Main.storyboard", "", 1, "Main.storyboard:1"),
    ("Main.storyboard", STORYBOARD[:900], 1, "Main.storyboard:"),
    ("Main.storyboard", "<a>" * 100000, 1, "nested too deeply"),
    ("Main.storyboard", STORYBOARD.replace("MacOSX.Cocoa", "iOS.CocoaTouch"), 3, "not for macOS")],
    ids=["absent", "empty", "cut short", "deep", "for iOS"])
def test_a_bad_interface_is_explained(tmp_path, name, text, status, words):
    done = run(tmp_path, name, text)
    assert done.returncode == status and words in done.stderr
