"""Framing, errors, the server's life, and the spelling of positions and URIs."""
import json
from pathlib import Path

import pytest
from lsp_client import Client, Refusal, encode, frame
from support import PEWTER


@pytest.mark.parametrize("data, code, identity", [
    (frame(b"{oops"), -32700, None),
    (frame(b""), -32700, None),
    (frame(b'"\xff"'), -32700, None),
    (frame(b"[" * 10000), -32700, None),
    (b"Content-Length: -1\r\n\r\n", -32700, None),
    (b"Content-Length: 99999999999999999999\r\n\r\n", -32700, None),
    (b"Content-Type: text\r\n\r\n{}", -32700, None),
    (frame(b"[]"), -32600, None),
    (frame(b'{"id": 7, "method": "shutdown"}'), -32600, 7),
    (encode(id=7), -32600, 7),
    (encode(id=[], method="shutdown"), -32600, None),
    (encode(id=7, method="initialize", params={}), -32600, 7),
    (encode(id="a", method="textDocument/formatting"), -32601, "a"),
    (encode(id=7, method="textDocument/hover", params=3), -32602, 7),
    (encode(id=7, method="textDocument/hover",
            params={"textDocument": {"uri": "untitled:1"}, "position": {"line": -1}}), -32602, 7),
], ids=lambda value: str(value)[:30])
def test_a_malformed_message_gets_its_error(client: Client, data: bytes, code: int, identity: object) -> None:
    client.notify("textDocument/didOpen", {"textDocument": {"uri": "untitled:1", "text": "struct A {};"}})
    client.write(data)
    response = client.response()
    assert (response["error"]["code"], response["id"]) == (code, identity)
    outline = client.request("textDocument/documentSymbol", {"textDocument": {"uri": "untitled:1"}})
    assert [symbol["name"] for symbol in outline] == ["A"]


def test_the_server_has_a_beginning_and_an_end(tmp_path: Path) -> None:
    client = Client(PEWTER, tmp_path, initializes=False)
    with pytest.raises(Refusal) as refusal:
        client.request("shutdown")
    assert refusal.value.code == -32002
    for byte in encode(id=1, method="initialize", params={"capabilities": {}}):
        client.write(bytes([byte]))
    assert client.response()["result"]["capabilities"]["renameProvider"] is True
    client.notify("exit", None)
    client.process.communicate(timeout=60)
    assert client.process.returncode == 1


def test_a_request_can_be_cancelled(client: Client) -> None:
    client.open("a.metal", "float f();")
    params = {"textDocument": {"uri": client.uri("a.metal")}, "position": {"line": 0, "character": 0}}
    client.write(encode(id="slow", method="textDocument/completion", params=params) +
                 encode(method="$/cancelRequest", params={"id": "slow"}))
    assert client.response()["error"]["code"] == -32800
    assert client.request("textDocument/completion", params)["items"]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_positions_count_utf16_units(client: Client, mark: str, ending: str) -> None:
    name = "a b%20/é#.metal"
    text = f"{mark}/* 😀é */ constant int a = one;{ending}/* 😀😀 */ constant int b = a;{ending}"
    client.open(name, text)
    client.edit(name, text.index("a;"), text.index("a;") + 1, "a /* 😀 */ + two")
    errors = [item["range"] for item in client.diagnostics(name) if item["severity"] == 1]
    assert [client.spelled(name, error) for error in errors] == ["one", "two"]
    assert [error["start"] for error in errors] == [{"line": 0, "character": 27 + len(mark)},
                                                    {"line": 1, "character": 41}]
    assert client.spelled(name, client.at("definition", name, "= |a")[0]["range"]) == "a"


def test_a_change_may_replace_all_or_reach_past_the_end(client: Client) -> None:
    client.open("a.metal", "wrong")
    beyond = {"start": {"line": 0, "character": 999}, "end": {"line": 9, "character": 0}}
    client.notify("textDocument/didChange", {
        "textDocument": {"uri": client.uri("a.metal"), "version": 50},
        "contentChanges": [{"text": "struct A {};\r\nwrong"},
                           {"range": beyond, "text": "struct B {};"}]})
    assert [symbol["name"] for symbol in client.ask("documentSymbol", "a.metal", 0)] == ["A", "B"]


SOURCE = '#include "lib.h"\nstatic_assert(SIZE == 4 && __METAL_VERSION__ == 310 && sizeof(NAME) == 4, "");'


@pytest.mark.parametrize("file, text", [
    ("compile_flags.txt", '-I\r\nmy include\r\n-DSIZE=4\n\n-DNAME="a b"\n-std=metal3.1\n-O2\n'),
    ("compile_commands.json", json.dumps([
        {"directory": ".", "file": "other.metal", "command": "metal -DSIZE=5"},
        {"directory": "src", "file": "a.metal",
         "command": 'metal -I "../my include" -DSIZE=4 \'-DNAME="a b"\' -std=metal3.1 -c a.metal'}])),
    ("build/compile_commands.json", json.dumps([
        {"directory": "..", "file": "src/a.metal",
         "arguments": ["metal", "-Imy include", "-D", "SIZE=4", '-DNAME="a b"', "-std=metal3.1"]}])),
], ids=["flags", "command", "arguments"])
def test_flags_come_from_the_project(client: Client, file: str, text: str) -> None:
    for folder in "my include", "build", "src":
        (client.root / folder).mkdir()
    (client.root / "my include/lib.h").touch()
    client.open("src/a.metal", SOURCE)
    assert "'lib.h' file not found" in client.diagnostics("src/a.metal")[0]["message"]
    (client.root / file).write_text(text)
    client.edit("src/a.metal", 0, 0, " ")
    assert client.diagnostics("src/a.metal") == []


def test_a_broken_file_of_flags_is_reported(client: Client) -> None:
    (client.root / "compile_commands.json").write_text("[{")
    client.open("a.metal", "")
    assert "compile_commands.json: line 1" in client.diagnostics("a.metal")[0]["message"]
