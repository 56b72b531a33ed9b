"""A small client of the Language Server Protocol, for the tests and for bench/editing.py."""
import json
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import unquote

CAPABILITIES = {"textDocument": {"rename": {"prepareSupport": True},
                                 "documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}


def position(text: str, index: int) -> dict[str, int]:
    before = text[:index].replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}


def index_of(text: str, place: dict[str, int]) -> int:
    lines = (text + " ").splitlines(keepends=True)
    units = lines[place["line"]].encode("utf-16-le")[:2 * place["character"]]
    return sum(map(len, lines[:place["line"]])) + len(units.decode("utf-16-le"))


def frame(content: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(content), content)


def encode(**members: Any) -> bytes:
    return frame(json.dumps({"jsonrpc": "2.0", **members}).encode())


class Refusal(Exception):
    def __init__(self, error: dict[str, Any]):
        super().__init__(error["message"])
        self.code = error["code"]


class Client:
    """Files are named by their paths from `root`."""

    def __init__(self, program: Path, root: Path, initializes: bool = True):
        self.process = subprocess.Popen([program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.root = root.resolve()
        self.texts: dict[str, str] = {}
        self.published: dict[str, Any] = {}
        self.shown: list[str] = []
        self.count = 0  # Gives both the ids of requests and the versions of documents.
        self.version = 0  # Of the document that was last opened or changed.
        if initializes:
            self.request("initialize", {"rootUri": self.root.as_uri(), "capabilities": CAPABILITIES})
            self.notify("initialized", {})

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def read(self) -> Any:
        assert self.process.stdout
        header = self.process.stdout.readline()
        assert header.startswith(b"Content-Length: "), f"the server ended with {self.process.wait()}"
        assert self.process.stdout.readline() == b"\r\n"
        message = json.loads(self.process.stdout.read(int(header.split()[1])))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[self.name(message["params"]["uri"])] = message["params"]
        elif message.get("method") == "window/showMessage":
            self.shown.append(message["params"]["message"])
        return message

    def response(self) -> Any:
        while "id" not in (message := self.read()):
            pass
        return message

    def notify(self, method: str, params: Any) -> None:
        self.write(encode(method=method, params=params))

    def request(self, method: str, params: Any = None) -> Any:
        self.count += 1
        self.write(encode(id=self.count, method=method, params=params))
        message = self.response()
        assert message["id"] == self.count
        if "error" in message:
            raise Refusal(message["error"])
        return message["result"]

    def close(self) -> None:
        self.request("shutdown")
        self.notify("exit", None)
        self.process.communicate(timeout=60)
        assert self.process.returncode == 0

    def uri(self, name: str) -> str:
        return (self.root / name).as_uri()

    def name(self, uri: str) -> str:
        return unquote(uri).removeprefix(f"file://{self.root}/")

    def text(self, name: str) -> str:
        return self.texts[name] if name in self.texts else (self.root / name).read_bytes().decode("utf-8-sig")

    def open(self, name: str, text: str) -> None:
        self.count += 1
        self.texts[name] = text
        self.notify("textDocument/didOpen", {"textDocument": {
            "uri": self.uri(name), "languageId": "metal", "version": self.count, "text": text}})
        self.version = self.count

    def edit(self, name: str, start: int, end: int, new: str) -> None:
        text = self.texts[name]
        self.count += 1
        self.texts[name] = text[:start] + new + text[end:]
        change = {"range": {"start": position(text, start), "end": position(text, end)}, "text": new}
        self.notify("textDocument/didChange", {
            "textDocument": {"uri": self.uri(name), "version": self.count}, "contentChanges": [change]})
        self.version = self.count

    def diagnostics(self, name: str) -> Any:
        """Waits for the diagnostics of the version that was last opened or changed."""
        while self.published.get(name, {}).get("version") != self.version:
            self.read()
        return self.published[name]["diagnostics"]

    def ask(self, method: str, name: str, index: int, **more: Any) -> Any:
        return self.request(f"textDocument/{method}", {
            "textDocument": {"uri": self.uri(name)}, "position": position(self.texts[name], index), **more})

    def at(self, method: str, name: str, marked: str, **more: Any) -> Any:
        """Asks at the first place that matches `marked`, in which `|` is the cursor."""
        index = self.texts[name].index(marked.replace("|", "")) + marked.index("|")
        return self.ask(method, name, index, **more)

    def spelled(self, name: str, span: Any) -> str:
        text = self.text(name)
        return text[index_of(text, span["start"]):index_of(text, span["end"])]

    def rename(self, name: str, marked: str, new_name: str) -> dict[str, str]:
        """Returns the new text of each file that would change."""
        result = {}
        for uri, edits in self.at("rename", name, marked, newName=new_name)["changes"].items():
            text = self.text(self.name(uri))
            for edit in sorted(edits, key=lambda edit: -index_of(text, edit["range"]["start"])):
                start, end = (index_of(text, edit["range"][side]) for side in ("start", "end"))
                text = text[:start] + edit["newText"] + text[end:]
            result[self.name(uri)] = text
        return result
