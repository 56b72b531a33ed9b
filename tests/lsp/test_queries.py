"""Hover, definitions, references, completion, signatures and the outline."""
from pathlib import Path
from typing import Any

import pytest
from lsp_client import Client
from support import PEWTER

HEAD = "#include <metal_stdlib>\nusing namespace metal;\n"
PROGRAM = HEAD + """#define TWICE(x) ((x) * 2)
struct Light;
enum class Mode : uint { flat, smooth = 7 };
struct Light {
    half power;
    float3 direction;
    packed_float3 colour;
    float scaled(float by) const { return power * by; }
private:
    int secret;
};
constant int count = 3 * 4;
float pick(int a);
float pick(float a) { return a; }
float pick(int a) { return a; }
template <typename T> T same(T value) { return value; }
namespace noise { float value(float2 at, int seed) { return at.x + seed; } }
kernel void run(device Light *lights [[buffer(0)]], texture2d<float> image [[texture(0)]]) {
    float weights[4] = {pick(1), pick(1.0), same(2.0), float(same(2))};
    lights->direction.xy = TWICE(weights[0]) + count + uint(Mode::smooth) + image.get_width();
    weights[1] = min(FLT_MAX, dot(float2(1), float2(2)));
    BODY
}
"""


def open_with(client: Client, body: str = "") -> None:
    client.open("a.metal", PROGRAM.replace("BODY", body.replace("|", "")))


def places(client: Client, locations: Any) -> list[tuple[str, int]]:
    return sorted((client.name(item["uri"]), item["range"]["start"]["line"]) for item in locations)


def line_of(text: str) -> int:
    return PROGRAM[:PROGRAM.index(text)].count("\n")


# Sizes and alignments are those of the specification's tables.
@pytest.mark.parametrize("context, expected", [
    ("->|direction", "float3 direction\n// in Light: offset 16, size 16, alignment 16"),
    ("device |Light", "struct Light {\n    half power; // offset 0, size 2, alignment 2\n"
                      "    float3 direction; // offset 16, size 16, alignment 16\n"
                      "    packed_float3 colour; // offset 32, size 12, alignment 4\n"
                      "    int secret; // offset 44, size 4, alignment 4\n}\n// size 48, alignment 16"),
    ("lights|->", "device Light *lights\n// points to size 48, alignment 16"),
    ("(|weights", "float weights[4]\n// size 16, alignment 4"),
    (".|xy", "float2 xy\n// size 8, alignment 8"),
    ("+ |count", "constant int count = 12\n// size 4, alignment 4"),
    ("::|smooth", "Mode smooth = 7\n// size 4, alignment 4"),
    ("|pick(1.0)", "float pick(float a)"),
    ("|same(2)", "int same(int value)"),
    ("return |value", "float value\n// size 4, alignment 4\n\nint value\n// size 4, alignment 4"),
    ("= |TWICE", "#define TWICE(x) ((x) * 2)"),
    ("|FLT_MAX", "#define FLT_MAX 0x1.fffffep127f"),
])
def test_hover(client: Client, context: str, expected: str) -> None:
    open_with(client)
    assert client.at("hover", "a.metal", context)["contents"]["value"] == expected


@pytest.mark.parametrize("context, target", [
    ("|pick(1)", "float pick(int a) {"), ("|pick(1.0)", "float pick(float"),
    ("device |Light", "struct Light {"), ("|same(2)", "template"),
    ("= |TWICE", "#define"), ("return |power", "half power"),
])
def test_definition(client: Client, context: str, target: str) -> None:
    open_with(client)
    assert places(client, client.at("definition", "a.metal", context)) == [("a.metal", line_of(target))]


@pytest.mark.parametrize("name, header", [
    ("dot", "metal_geometric"), ("texture2d", "metal_texture"),
    ("FLT_MAX", "pewter_internal/constants"),
])
def test_definition_in_the_standard_library(client: Client, name: str, header: str) -> None:
    open_with(client)
    place, = client.at("definition", "a.metal", "|" + name)
    copy = Path(place["uri"].removeprefix("file://"))
    assert copy.read_text() == (Path(__file__).parents[2] / "stdlib" / header).read_text()
    assert client.spelled(str(copy), place["range"]) == name


def test_copies_of_headers_go_with_the_server(tmp_path: Path) -> None:
    client = Client(PEWTER, tmp_path)
    open_with(client)
    copy = Path(client.at("definition", "a.metal", "|dot")[0]["uri"].removeprefix("file://"))
    client.close()
    assert not copy.parent.exists()


def test_definitions_and_references_cross_files(client: Client) -> None:
    (client.root / "f.h").write_text("float f(float);")
    (client.root / "f.metal").write_text('#include "f.h"\nfloat f(float x) { return x; }')
    (client.root / "own.metal").write_text("float f(float);\n\nfloat h() { return f(2); }")
    (client.root / "unrelated.metal").write_text("static float f(float x) { return x; }")
    client.open("a.metal", '#include "f.h"\nfloat g() { return f(1); }')
    assert places(client, client.at("definition", "a.metal", "|f(1)")) == [("f.metal", 1)]
    assert places(client, client.at("definition", "a.metal", "f|.h")) == [("f.h", 0)]
    uses = [("a.metal", 1), ("own.metal", 2)]
    assert places(client, client.at("references", "a.metal", "|f(1)")) == uses
    assert places(client, client.at("references", "a.metal", "|f(1)", context={"includeDeclaration": True})) \
        == sorted([*uses, ("f.h", 0), ("f.metal", 1), ("own.metal", 0)])


MEMBERS = "power direction colour scaled"


@pytest.mark.parametrize("body, exactly", [
    ("lights->|", MEMBERS), ("lights[0].di|r", MEMBERS), ("float x = max(1, lights[1].|", MEMBERS),
    ("if (lights->|) {}", MEMBERS), ("for (Light l; l.|; ) {}", MEMBERS), ("TWICE(lights->|);", MEMBERS),
    ("auto l = lights[0];\n l.|\n int after = 1;", MEMBERS),
    ("lights->direction.xy.|", "x y xy r g rg"), ("Mode::|", "flat smooth"), ("noise::|", "value"),
    ("// lights->|", ""), ("1.|", ""),
])
def test_completion_of_members(client: Client, body: str, exactly: str) -> None:
    open_with(client, body)
    items = client.at("completion", "a.metal", "\n    " + body)["items"]
    assert sorted(item["label"] for item in items) == sorted(exactly.split())


@pytest.mark.parametrize("body, present, absent", [
    ("{ int inner; } sm|\n int later;", "smoothstep weights lights pick float4 return", "inner later power"),
    ("image.|", "sample get_width", "weights TWICE"),
    ("\n#define GONE\n#undef GONE\n TW|\n#define LATER", "TWICE M_PI_F", "GONE LATER __PEWTER_REAL_VECTORS"),
    ("\n#ifdef |\n#endif", "TWICE __METAL_VERSION__", "pick"),
    ("}\nkernel void k(uint i [[thr|", "thread_position_in_grid buffer flat stage_in", "pick"),
    ("}\nkernel void k(texture2d<float, access::|", "read write sample", "pick"),
])
def test_completion_of_library_names(client: Client, body: str, present: str, absent: str) -> None:
    open_with(client, body)
    names = {item["label"] for item in client.at("completion", "a.metal", "\n    " + body)["items"]}
    assert names >= set(present.split()) and not names & set(absent.split())


@pytest.mark.parametrize("body, label, argument", [
    ("noise::value(float2(1, 2), |", "float value(float2 at, int seed)", 1),
    ("lights->scaled(|);", "float scaled(float by)", 0),
    ("same<int>(weights[|", "T same(T value)", 0),
    ("float x = 1 + smoothstep(0, 1, |", "smoothstep(", 2),
    ("noise::value(vec<float, 2>(1), |", "float value(float2 at, int seed)", 1),
    ("float x = TWICE(|);", "TWICE(x)", 0),
])
def test_signatures(client: Client, body: str, label: str, argument: int) -> None:
    open_with(client, body)
    found = client.at("signatureHelp", "a.metal", "\n    " + body)
    assert label in found["signatures"][found["activeSignature"]]["label"]
    assert found["activeParameter"] == argument


def test_outline(client: Client) -> None:
    open_with(client, "broken(;")
    outline = client.ask("documentSymbol", "a.metal", 0)
    names = [item["name"] for item in outline]
    assert names == "Light Mode Light count pick pick pick same noise run".split()
    assert [(item["name"], item["kind"]) for item in outline[2]["children"]] == \
        [("power", 8), ("direction", 8), ("colour", 8), ("scaled", 6), ("secret", 8)]
    assert client.spelled("a.metal", outline[7]["range"]) == \
        "template <typename T> T same(T value) { return value; }"
