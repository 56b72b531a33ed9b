"""Diagnostics of unsaved files and their headers, and recovery from syntax errors."""
import random
import re
from pathlib import Path

import pytest
from lsp_client import Client, Refusal

PROGRAM = """#include <metal_stdlib>
using namespace metal;
struct Light {
    float3 direction;
    float power;
};
float shade(Light light, float3 normal) {
    float amount = dot(light.direction, normal);
    if (amount < 0) {
        amount = 0;
    }
    for (int i = 0; i < 2; i++) {
        amount += i + first_mistake;
    }
    return amount * light.power;
}
kernel void run(device float *out [[buffer(0)]], constant Light &light [[buffer(1)]]) {
    out[0] = shade(light, float3(1));
    out[1] = second_mistake;
}
"""


@pytest.mark.parametrize("old, new, mistakes", [
    ("normal);", "normal;", 2),
    ("dot(light.direction, normal)", "", 2),
    ("float amount", "float amount amount", 2),
    ("amount < 0", "amount < ", 2),
    ("i < 2", "i < ", 2),
    ("amount = 0;", "amount = 0", 2),
    ("amount = 0;", "amount = light.;", 2),
    ("amount = 0;", "amount = 0; @", 2),
    ("amount = 0;\n    }", "amount = 0;", 2),
    ("light.power;\n}", "light.power;", 2),
    ("if (amount < 0) {", "if (amount < 0)", 2),
    ("float3 normal) {", "float3 normal)", 2),
    ("struct Light {", "struct Light", 2),
    ("amount = 0;", "amount = 0;\n        }", 2),
    ("float power;", "float power; Light() : power(1 {} int more;", 2),
    ("amount * light.power", "amount *", 2),
    ("float power;", "float power[;", 2),
    ("float power;\n};", "float power;\n}", 2),
    ("float power;\n};", "float power;", 2),
    ("second_mistake;\n}", "second_mistake;", 2),
    ("float3 normal)", "float3 normal,)", 2),
    ("float3 normal)", "float3 normal", 2),
    ("Light light, float3", "Light light float3", 2),
    ("Light light,", "Light light[,", 2),
    ("Light light,", ", Light light,", 2),
    ("[[buffer(0)]]", "[[buffer(0)]", 2),
    ("[[buffer(0)]]", "[[buffer(0]]", 2),
    ("struct Light", "#if 1\nstruct Light", 2),
    ("second_mistake;\n}", "second_mistake;\n} /* begun", 2),
    ("float shade(Light light,", "template <typename T> float shade(T light T,", 2),
    ("float shade", "void begun(int a\nfloat shade", 1),
])
def test_a_syntax_error_is_reported_once_and_hides_no_other(client: Client, old: str, new: str,
                                                            mistakes: int) -> None:
    client.open("a.metal", PROGRAM.replace(old, new))
    found = client.diagnostics("a.metal")
    undeclared = [item for item in found if "undeclared" in item["message"]]
    assert sorted(client.spelled("a.metal", item["range"]) for item in undeclared) == \
        ["first_mistake", "second_mistake"][-mistakes:]
    assert len(found) == mistakes + 1, [item["message"] for item in found]


@pytest.mark.parametrize("directive", ['#include "', "#include <metal_", "#include"])
def test_a_half_typed_include_hides_only_unknown_names(client: Client, directive: str) -> None:
    client.open("a.metal", directive + '\nstatic_assert(false, "seen"); int f() { return unknown; }')
    include, assertion = client.diagnostics("a.metal")
    assert "FILENAME" in include["message"] and "seen" in assertion["message"]


def test_an_open_macro_call_does_not_swallow_the_file(client: Client) -> None:
    client.open("a.metal", "#define SAME(x) x\n" + PROGRAM.replace("amount = 0;", "amount = SAME(light.;"))
    found = [client.spelled("a.metal", item["range"]) for item in client.diagnostics("a.metal")]
    assert found == ["SAME", ";", "first_mistake", "second_mistake"]
    assert len(client.at("completion", "a.metal", "light.|;")["items"]) == 2


def test_a_header_may_be_unsaved_and_is_checked_through_its_includer(client: Client) -> None:
    client.open("a.metal", '#include <metal_stdlib>\nusing namespace metal;\n#include "sub/../new.h"\n'
                           "float g() { return f(); }")
    assert ["file not found" in item["message"] for item in client.diagnostics("a.metal")] == [True]
    (client.root / "sub").mkdir()
    client.published.clear()
    client.open("new.h", "#pragma once\nfloat f() { return sin(1.0) + oops; }")
    while not client.published.get("new.h", {}).get("diagnostics") or "a.metal" not in client.published:
        client.read()
    assert [client.spelled("a.metal", item["range"]) for item in client.published["a.metal"]["diagnostics"]] \
        == ['"sub/../new.h"']
    start = client.texts["new.h"].index("oops")
    client.edit("new.h", start, start + 4, "1")
    assert client.diagnostics("new.h") == []
    while client.published["a.metal"]["diagnostics"]:
        client.read()


def test_a_lone_header_is_checked_again_once_it_is_included(client: Client) -> None:
    client.open("a.metal", "struct Light { float power; };\n")
    client.open("b.h", "float power(Light light) { return light.power; }")
    assert ["unknown type name 'Light'" in item["message"] for item in client.diagnostics("b.h")] == [True]
    end = len(client.texts["a.metal"])
    client.edit("a.metal", end, end, '#include "b.h"\n')
    while client.published["b.h"]["diagnostics"]:
        client.read()


def test_the_errors_of_a_closed_file_are_withdrawn(client: Client) -> None:
    (client.root / "b.h").write_bytes(b"\xef\xbb\xbfconstant int x = oops; // \xff")
    client.open("a.metal", '#include "b.h"')
    client.diagnostics("a.metal")
    client.ask("hover", "a.metal", 0)
    assert client.published["b.h"]["diagnostics"][0]["range"]["start"] == {"line": 0, "character": 17}
    client.notify("textDocument/didClose", {"textDocument": {"uri": client.uri("a.metal")}})
    while any(file["diagnostics"] for file in client.published.values()):
        client.read()


def test_interfaces_are_checked_and_notes_are_related(client: Client) -> None:
    client.open("a.metal", "struct A {};\nstruct A {};\nkernel void k(device int *a [[buffer(99)]]) {}")
    twice, index = client.diagnostics("a.metal")
    assert twice["relatedInformation"][0]["location"]["range"]["start"] == {"line": 0, "character": 7}
    assert index["range"]["start"]["line"] == 2


def test_a_draft_is_followed_by_every_instantiation(client: Client) -> None:
    text = 'template <int N> void f() { static_assert(N != 30, "late"); }\n'
    client.open("a.metal", text + "".join(f"template void f<{n}>();\n" for n in range(40)))
    assert len(client.diagnostics("a.metal")) == 1
    client.edit("a.metal", text.index("static"), text.index("static"), "early; ")
    assert ["early" in item["message"] for item in client.diagnostics("a.metal")] == [True]
    client.published.clear()
    assert "late" in client.diagnostics("a.metal")[1]["message"]


def damage(client: Client, name: str, generator: random.Random) -> None:
    """Cuts or changes the open document, and asks every kind of question there."""
    text = client.texts[name]
    start = generator.choice([match.start() for match in re.finditer(r"\b", text)] or [0])
    end = min(len(text), start + generator.choice([0, 1, 5, 40, len(text)]))
    new = generator.choice(["", "", *"{}()<>;.,[*", "::", "->", "[[", "struct ", "template <", "\n#if 0\n"])
    client.edit(name, start, end, new)
    for item in client.diagnostics(name):
        client.spelled(name, item["range"])
    for method in "hover definition references completion signatureHelp documentSymbol rename".split():
        try:
            client.ask(method, name, start + len(new), newName="renamed_here")
        except Refusal as refusal:
            assert (method, refusal.code) == ("rename", -32803)


def test_damaged_shaders_get_answers(client: Client) -> None:
    generator = random.Random(1)
    shaders = sorted((Path(__file__).parents[1] / "msl/shaders").rglob("*.metal"))
    for path in generator.sample(shaders, 25):
        client.open("a.metal", path.read_text(errors="replace"))
        damage(client, "a.metal", generator)
