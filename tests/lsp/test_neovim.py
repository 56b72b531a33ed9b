"""Neovim drives the server, set up by the very lines of docs/editors.md."""
import json
import os
import subprocess
from pathlib import Path

from support import BUILD, ROOT

HERE = Path(__file__).resolve().parent
SHADER = """struct Light { float3 direction; float power; };
float shade(Light light) { return
    light /* 😀é */ .  powr; }"""


def test_neovim_edits_a_shader(tmp_path: Path) -> None:
    manual = (ROOT / "docs/editors.md").read_text()
    (tmp_path / "init.lua").write_text(manual.split("```lua\n")[1].split("```")[0])
    (tmp_path / "shader.metal").write_text(SHADER, encoding="utf-8")
    folders = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "CACHE", "STATE")}
    result = subprocess.run(
        ["nvim", "--headless", "-n", "-i", "NONE", "-u", "init.lua", "-c", f"luafile {HERE / 'neovim.lua'}"],
        cwd=tmp_path, env={**os.environ, **folders, "PATH": f"{BUILD}:{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    seen = json.loads(result.stdout)
    assert seen["mistake"] == "powr"
    assert seen["hover"] == "```cpp\nLight light\n// size 32, alignment 16\n```"
    assert sorted(seen["completions"]) == ["direction", "power"]
    assert seen["text"] == SHADER.replace("power", "watts").replace("powr", "watts")
