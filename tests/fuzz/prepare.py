"""Writes the seeds and the dictionary of fuzz targets, from the repository's own tests.

    prepare.py BUILD FOLDER NAME...

fills FOLDER/NAME/seeds and FOLDER/NAME/dictionary. Most binary files exist only while a test runs, so this
runs the tests that write them, with the ordinary build in BUILD.
"""
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
# libFuzzer makes no input longer than the longest seed, or than 4 KB if that is more.
TEXT_LIMIT = 6 << 10
BINARY_LIMIT = 24 << 10
WRITING_TESTS = ["exr", "gltf", "model_files", "post", "job_files"]

build = Path(sys.argv[1]).resolve()
scratch = tempfile.TemporaryDirectory()


def read(folders: Iterable[Path], extensions: str, limit: int) -> Iterator[bytes]:
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if path.suffix[1:] in extensions.split() and path.is_file() and path.stat().st_size <= limit:
                yield path.read_bytes()


def texts(extensions: str) -> Iterator[bytes]:
    return read([ROOT / "tests", ROOT / "examples"], extensions, TEXT_LIMIT)


@functools.cache
def run_writing_tests() -> Path:
    folder = Path(scratch.name, "tests")
    subprocess.run([sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"--basetemp={folder}",
                    *(ROOT / f"tests/cli/test_{name}.py" for name in WRITING_TESTS)],
                   env={**os.environ, "PEWTER_BUILD_DIR": str(build), "PYTHONPATH": str(ROOT / "tests")},
                   check=True)
    return folder


def files(extensions: str, letter: bytes = b"") -> list[bytes]:
    folders = [ROOT / "tests", run_writing_tests()]
    return [letter + data for data in read(folders, extensions, BINARY_LIMIT)]


def shaders() -> Iterator[bytes]:
    yield from texts("metal")
    for job in texts("yaml"):
        source = yaml.load(job, yaml.BaseLoader).get("source")
        if isinstance(source, str):
            yield source.encode()


def shaders_without_headers() -> Iterator[bytes]:
    """For a target that has no precompiled headers, and would spend its time on the standard library."""
    return (re.sub(rb"(?m)^ *#(include|import) *<.*", b"", source) for source in shaders())


def jobs() -> Iterator[bytes]:
    """Without their comments, since the target passes over any job with a slash."""
    return (re.sub(rb"(?m)(^ *# |// ).*", b"", job) for job in texts("yaml"))


def libraries() -> Iterator[bytes]:
    output = Path(scratch.name, "seed.metallib")
    for path in sorted((ROOT / "tests/fuzz/cases").glob("*/*.metal")):
        if subprocess.run([build / "sdk/bin/metal", path, "-o", output], capture_output=True).returncode == 0:
            yield output.read_bytes()


def sessions() -> Iterator[bytes]:
    """Opens a shader, and makes each request that has a position at a few of its names."""
    document = {"uri": "untitled:seed"}
    methods = ["hover", "definition", "references", "completion", "signatureHelp", "rename"]
    for source in read([ROOT / "tests/fuzz/cases"], "metal", TEXT_LIMIT):
        text = source.decode(errors="replace")
        places = [{"line": number, "character": name.start()} for number, line in enumerate(text.split("\n"))
                  for name in re.finditer(r"\w+", line)]
        for index, method in enumerate(methods):
            messages = [{"id": 0, "method": "initialize", "params": {}},
                        {"method": "textDocument/didOpen",
                         "params": {"textDocument": {**document, "text": text}}},
                        *({"id": 1, "method": f"textDocument/{method}",
                           "params": {"textDocument": document, "position": place, "newName": "other"}}
                          for place in places[index::1 + len(places) // 6])]
            yield "\n".join(json.dumps({"jsonrpc": "2.0", **message}) for message in messages).encode()


def command_lines() -> Iterator[bytes]:
    """Those that the manual shows."""
    for page in sorted((ROOT / "docs").glob("*.md")):
        for line in re.findall(rb"(?m)^(?:\$ )?(?:build/)?pewter (.*)", page.read_bytes()):
            yield b"o" + b"\n".join(line.split())


def ir_cases() -> Iterator[bytes]:
    for text in read([ROOT / "tests"], "ir", sys.maxsize):
        yield from (re.sub(rb"(?m)^;.*\n", b"", b";" + case) for case in text.split(b"; case:"))


def mesh_files() -> list[bytes]:
    letters = {"obj": b"o", "mtl": b"m", "ply": b"p", "stl": b"s", "off": b"f"}
    return [seed for extension, letter in letters.items() for seed in files(extension, letter)]


# Where each target's parser is, and its seeds beyond its cases.
TARGETS: dict[str, tuple[str, Callable[[], Iterable[bytes]]]] = {
    "preprocessor": ("src/msl/preprocess src/msl/parse", shaders_without_headers),
    "compiler": ("src/msl", shaders),
    "cpu_codegen": ("src/msl", shaders),
    "recovery": ("src/msl", shaders),
    "ir_text": ("src/ir", ir_cases),
    "lsp": ("src/lsp", sessions),
    "job": ("src/job", jobs),
    "library": ("src/msl/preprocess", libraries),
    "command_line": ("src/cli src/lsp", command_lines),
    "frameworks": ("src/sdk/appkit", lambda: [b"s" + text for text in texts("storyboard")]),
    "cube": ("src/post", lambda: files("cube")),
    "npy": ("src/image", lambda: files("npy")),
    "image": ("src/image", lambda: files("png jpg exr hdr")),
    "texture_file": ("src/image/containers", lambda: files("ktx ktx2 dds")),
    "gltf": ("src/scene/model/gltf", lambda: files("gltf glb")),
    "draco": ("src/scene/model/draco", lambda: files("drc")),
    "mesh_file": ("src/scene/model", mesh_files),
}


def prepare(name: str, folder: Path) -> None:
    sources, find_seeds = TARGETS[name]
    (folder / "seeds").mkdir(parents=True, exist_ok=True)
    cases = [path.read_bytes() for path in (ROOT / "tests/fuzz/cases" / name).iterdir()]
    for seed in [*cases, *find_seeds()]:
        (folder / "seeds" / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    # The words that a parser looks for are the short strings in its source.
    code = b"".join(read([ROOT / source for source in sources.split()], "c h", sys.maxsize))
    (folder / "dictionary").write_bytes(b"\n".join(sorted(set(re.findall(rb'"[\w./$=-]{2,40}"', code)))))


for target in sys.argv[3:]:
    prepare(target, Path(sys.argv[2], target))
scratch.cleanup()
