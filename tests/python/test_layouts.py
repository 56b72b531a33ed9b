"""What the shared libraries promise to programs that are already built, Python among them."""
import ctypes
import re

import layouts
import pytest

from pewter import _api, _native


@pytest.fixture(scope="module")
def measured():
    return layouts.measure()


def test_a_changed_layout_raises_the_version(measured):
    version, recorded = layouts.recorded()
    advice = "raise PEWTER_ABI_VERSION in CMakeLists.txt, and run tests/python/layouts.py"
    assert layouts.changes(recorded, measured) == [], advice
    assert version == layouts.abi_version(), "run tests/python/layouts.py"
    assert _native.core.file_name == f"libpewter.so.{version}"


def test_changes_are_noticed():
    old = {"pw_a": (8, 4), "pw_a.x": (0, 4), "PW_B": (1,)}
    assert layouts.changes(old, old | {"pw_c": (4, 4), "pw_c.x": (0, 4), "PW_D": (2,)}) == []
    assert layouts.changes(old, old | {"pw_a.in_padding": (4, 1)}) == ["pw_a.in_padding"]
    assert layouts.changes(old, old | {"pw_a.x": (4, 4), "PW_B": (2,)}) == ["pw_a.x", "PW_B"]


def test_structures_are_those_of_the_headers(measured):
    structures = [kind for kind in vars(_api).values()
                  if isinstance(kind, type) and kind.__base__ is ctypes.Structure]
    assert _api.ComputePipelineDescriptor in structures
    for kind in structures:
        name = "pw" + re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), kind.__name__)
        found = {name: (ctypes.sizeof(kind), ctypes.alignment(kind))}
        for member, _ in kind._fields_:
            found[f"{name}.{member}"] = (getattr(kind, member).offset, getattr(kind, member).size)
        assert found == {key: value for key, value in measured.items() if key.split(".")[0] == name}


def test_constants_are_those_of_the_headers(measured):
    constants = {"PW_" + name: (value,) for name, value in vars(_api).items()
                 if name.isupper() and isinstance(value, int) and name != "ABI_VERSION"}
    assert "PW_STATUS_TIMEOUT" in constants
    assert constants == {name: measured.get(name) for name in constants}


def test_functions_take_as_many_arguments_as_in_the_headers():
    counts = {name: len(getattr(_native.kits, name).argtypes) for name in _api.SIGNATURES}
    assert "pw_job_run" in counts
    assert counts == {name: layouts.parameter_counts().get(name) for name in counts}
