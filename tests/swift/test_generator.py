"""What the generator makes in Swift of declarations that it has never seen. It needs no Swift."""
import sys
from pathlib import Path

import pytest
from support import ROOT

API = ROOT / "api"
sys.path.insert(0, str(API))
from generator import c_headers, parse, swift  # noqa: E402
from generator.model import Description  # noqa: E402

NOVEL = """
options MTLLoomOptions : NSUInteger
    MTLLoomOptionTight = 0
struct MTLOddStruct
    Unheard member
object MTLLoom : MTLResource
    @property (readonly, getter=isWoven) BOOL woven => NO
    @property (readonly) MTLOddStruct odd
    - (id<MTLLoom>)newLoomWithThreads:(NSUInteger)in options:(MTLLoomOptions)options error:(NSError **)error
    - (void)setLooms:(const id<MTLLoom> [])looms withRange:(NSRange)range
    - (void)setLooms:(const id<MTLLoom> [])looms range:(NSRange)range
    - (void)weaveWith:(void (^)(float tension))handler
    - (void)takeUnheard:(Unheard *)thing
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    novel = tmp_path_factory.mktemp("api") / "Metal/novel.api"
    novel.parent.mkdir()
    novel.write_text(NOVEL)
    headers = sorted((ROOT / "include/pewter").glob("*.h"), key=lambda path: path.name != "types.h")
    core = c_headers.read([path for path in headers if path.name != "simd.h"])
    paths = [*sorted(API.glob("*/*.api")), novel]
    description = Description([parse.read(path, core) for path in paths], core)
    return {Path(name).name: text for name, text in swift.write(description).items()}


@pytest.mark.parametrize("name, text", [
    ("Metal.swift", "public var isWoven: Bool"),
    ("Metal.swift", "func makeLoom(threads `in`: Int, options: MTLLoomOptions = []) throws -> any MTLLoom"),
    ("Metal.swift", "func setLooms(_ looms: [(any MTLLoom)?], range: Range<Int>)"),
    ("Metal.h", 'MTLLoomOptionTight __attribute__((swift_name("tight")))'),
    ("absent.txt", "MTLLoom.odd: Swift has no type for MTLOddStruct"),
    ("absent.txt", "MTLLoom.setLooms:range:: another member has the same name"),
    ("absent.txt", "MTLLoom.weaveWith:: its block takes Float"),
    ("absent.txt", "MTLLoom.takeUnheard:: Swift has no type for Unheard *"),
])
def test_it_is_generated_or_listed(files, name, text):
    assert text in files[name]


def test_what_is_absent_leaves_nothing_behind(files):
    naming_it = [name for name, text in files.items() if "Unheard" in text or "MTLOddStruct" in text]
    assert naming_it == ["absent.txt"]
