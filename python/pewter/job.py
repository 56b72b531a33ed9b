"""Running job files."""

import ctypes
import os
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from .device import Device, default_device
from .errors import JobError, ValidationWarning, exception_for
from .library import StrPath


def run_job(path: StrPath, *, device: Device | None = None,
            update: bool = False) -> dict[str, NDArray[Any]]:
    """Run a job, and return its buffers and textures by name, as `pewter run --out` has them.

    With `update`, the expected files are rewritten. What shaders log goes to standard output.
    """
    device = device or default_device()
    messages: list[str] = []

    def hear(kind: int, text: bytes, _: object) -> None:
        if kind == _native.JOB_MESSAGE_OUTPUT:
            sys.stdout.write(_native.text(text))
        else:
            messages.append(_native.text(text))

    with tempfile.TemporaryDirectory() as folder:
        options = _native.JobOptions(
            os.fsencode(folder), is_strict=device.strict, updates_expected=update,
            message_handler=_native.JobMessageHandler(hear))
        error = _native.Error()
        if not _native.kits.pw_job_run(device.handle, os.fsencode(path), ctypes.byref(options),
                                       ctypes.byref(error)):
            # The folder is about to go, and the difference images with it.
            lines = "".join(messages).splitlines(keepends=True)
            raise exception_for(error, JobError,
                                "".join(line for line in lines if folder not in line))
        results = {file.stem: np.load(file) for file in sorted(Path(folder).glob("*.npy"))}
    if messages:
        warnings.warn("".join(messages), ValidationWarning, stacklevel=2)
    return results
