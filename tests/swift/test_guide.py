"""docs/swift-guide.md says what its program does."""
import re
import shlex
import shutil
from pathlib import Path

from PIL import Image, ImageChops, ImageStat
from support import ROOT, run, sdk

GUIDE = (ROOT / "docs/swift-guide.md").read_text()
PROGRAM = ROOT / "examples/swift_guide"


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)


def test_its_listings_are_from_the_program():
    lines = {line.strip() for path in PROGRAM.iterdir() for line in path.read_text().splitlines()}
    quoted = [line.strip() for block in blocks("(?:swift|metal|c)") for line in block.splitlines()]
    assert quoted and [line for line in quoted if line not in lines] == []


def test_its_figures_and_pictures_are_the_programs():
    shutil.copytree(PROGRAM, ".", dirs_exist_ok=True)
    sdk(*shlex.split(re.findall(r"^pewter sdk (.*)", GUIDE, re.MULTILINE)[0]))
    assert run("env", "PEWTER_PRESENT=pictures", "./guide").stdout == "".join(blocks("text"))
    shown = re.findall(r"\((images/swift/.*?)\)", GUIDE)
    for name, made in zip(shown, sorted(Path("pictures").iterdir()), strict=True):
        pictures = [Image.open(path).convert("RGB") for path in (ROOT / "docs" / name, made)]
        assert max(ImageStat.Stat(ImageChops.difference(*pictures)).mean) < 0.1, name
