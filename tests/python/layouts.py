"""The layouts of the public structs and the values of the public enums, as the C compiler has them.

Run it to record them in layouts.txt.
"""
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RECORD = Path(__file__).with_name("layouts.txt")
HEADERS = sorted((ROOT / "include/pewter").glob("*.h"))
TEXT = re.sub(r"//.*", "", "".join(header.read_text() for header in HEADERS))


def abi_version():
    return int(re.search(r"PEWTER_ABI_VERSION (\d+)", (ROOT / "CMakeLists.txt").read_text())[1])


def parameter_counts():
    return {name: 0 if parameters == "void" else parameters.count(",") + 1
            for name, parameters in re.findall(r"PW_API[^;(#]*?(pw_\w+)\(([^;]*)\);", TEXT)}


def _statements():
    for name, body in re.findall(r"struct (pw_\w+) \{(.*?)\n\}", TEXT, re.S):
        yield f'printf("{name} %zu %zu\\n", sizeof({name}), _Alignof({name}));'
        for member in re.findall(r"(\w+)(?:\[[^]]*\])*\s*[,;]", body):
            yield (f'printf("{name}.{member} %zu %zu\\n", offsetof({name}, {member}), '
                   f"sizeof(({name} *)0)->{member});")
    for body in re.findall(r"enum (?:\w+ )?\{(.*?)\}", TEXT, re.S):
        for name in re.findall(r"(?:^|,)\s*(PW_\w+)", body):
            yield f'printf("{name} %lld\\n", (long long){name});'
    for name in re.findall(r"#define (PW_\w+) \(?(?:UINT32_MAX|\d)", TEXT):
        yield f'printf("{name} %lld\\n", (long long){name});'


def _parse(lines):
    return {name: tuple(map(int, numbers)) for name, *numbers in map(str.split, lines)}


def measure():
    """By name: a struct's size and alignment, a member's offset and size, or an enumerator."""
    source = ("#include <stdio.h>\n"
              + "".join(f"#include <pewter/{header.name}>\n" for header in HEADERS)
              + "int main(void) {\n" + "\n".join(_statements()) + "\n}\n")
    # A sanitizer's library is loaded for the interpreter's sake, not the compiler's.
    environment = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "measure")
        subprocess.run(["cc", "-xc", "-", "-I", ROOT / "include", "-o", program],
                       input=source, text=True, check=True, env=environment)
        return _parse(subprocess.check_output(program, text=True, env=environment).splitlines())


def recorded():
    """The record: the version of the shared libraries, and the layouts that go with it."""
    layouts = _parse(RECORD.read_text().splitlines())
    return layouts.pop("version")[0], layouts


def changes(old, new):
    """What would break a program that was built with the old headers. A new name does not."""
    grown = [name for name in new if name not in old and name.split(".")[0] in old]
    return grown + [name for name in old if new.get(name) != old[name]]


def _record():
    version, old = recorded()
    new = measure()
    if changes(old, new) and abi_version() <= version and sys.argv[1:] != ["--unreleased"]:
        sys.exit(f"Layouts have changed, so raise PEWTER_ABI_VERSION above {version}; or pass "
                 "--unreleased if no release has had that version.")
    rows = {"version": (abi_version(),), **new}
    RECORD.write_text("".join(" ".join([name, *map(str, numbers)]) + "\n"
                              for name, numbers in rows.items()))


if __name__ == "__main__":
    _record()
