"""Compares the folders that two runs of `pewter run --out` wrote.

The only difference allowed is between two NaNs, since it is not promised which NaN an operation gives.
"""
from pathlib import Path

import numpy as np


def files_in(folder: Path) -> set[Path]:
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def describe_array_difference(expected: np.ndarray, actual: np.ndarray) -> str | None:
    if (expected.dtype, expected.shape) != (actual.dtype, actual.shape):
        return f"is {actual.dtype}{actual.shape}, and not {expected.dtype}{expected.shape}"
    expected, actual = expected.ravel(), actual.ravel()
    differs = (expected.view(np.uint8) != actual.view(np.uint8)).reshape(len(expected), -1).any(axis=1)
    if expected.dtype.kind == "f":
        differs &= ~(np.isnan(expected) & np.isnan(actual))
    if not differs.any():
        return None
    first = differs.argmax()
    return f"differs in {differs.sum()} elements: [{first}] is {actual[first]}, and not {expected[first]}"


def describe_difference(expected: Path, actual: Path) -> str | None:
    """Returns None if the two files agree."""
    if not expected.exists() or not actual.exists():
        return "was written by only one of the runs"
    if expected.read_bytes() == actual.read_bytes():
        return None
    if expected.suffix == ".npy":
        return describe_array_difference(np.load(expected), np.load(actual))
    return "differs"


def find_differences(expected: Path, actual: Path) -> dict[Path, str]:
    """Maps each file that differs, by its path within the folders, to a description."""
    return {name: text for name in sorted(files_in(expected) | files_in(actual))
            if (text := describe_difference(expected / name, actual / name))}
