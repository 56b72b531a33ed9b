"""Every relative link in the Markdown files leads somewhere, and the manual's index has every page."""
import re
from collections import Counter
from pathlib import Path

from support import ROOT

INDEX = ROOT / "docs/README.md"
# The build folder and hidden ones, such as a virtual environment, hold other projects' pages.
SOURCE_FOLDERS = [path for path in ROOT.glob("[!.]*/") if path.name != "build"]
PAGES = sorted([*ROOT.glob("*.md"), *(page for folder in SOURCE_FOLDERS for page in folder.rglob("*.md"))])


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.S | re.M)


def anchors(page: Path) -> set[str]:
    """The anchors that GitHub gives the headings. It numbers those that repeat."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    names = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{name}-{n}" if n else name for name, count in names.items() for n in range(count)}


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each relative link and image."""
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    parts = [target.partition("#") for target in targets if "://" not in target]
    return [((page.parent / name).resolve() if name else page, anchor) for name, _, anchor in parts]


def test_every_link_resolves() -> None:
    broken = [f"{page.relative_to(ROOT)}: {file}#{anchor}" for page in PAGES for file, anchor in links(page)
              if not file.exists() or (anchor and anchor not in anchors(file))]
    assert not broken, "\n".join(broken)


def test_the_index_has_every_page() -> None:
    assert set(ROOT.glob("docs/*.md")) - {file for file, _ in links(INDEX)} == {INDEX}
