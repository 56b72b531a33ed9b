"""Running job files."""

import ctypes
import os
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _api, _native, interrupts
from .device import Device, default_device
from .errors import JobError, ValidationWarning, exception_for
from .library import StrPath


def run_job(path: StrPath, *, device: Device | None = None, update: bool = False,
            allow: StrPath | Iterable[StrPath] = ()) -> dict[str, NDArray[Any]]:
    """Run a job, and return its buffers and textures by name, as `pewter run --out` has them.

    With `update`, the expected files are rewritten. What shaders log, and a trace, are printed.
    `allow` is a folder, or several, under which the job may read and write too, as with `--allow`.
    """
    allowed = [os.fsencode(each)
               for each in ([allow] if isinstance(allow, (str, bytes, os.PathLike)) else allow)]
    chosen = device or default_device()
    messages: list[str] = []

    def on_message(kind: int, text: bytes, _: object) -> None:
        if kind == _api.JOB_MESSAGE_OUTPUT:
            sys.stdout.write(_native.text(text))
        else:
            messages.append(_native.text(text))

    def run(handle: _native.Handle) -> dict[str, NDArray[Any]]:
        counting = chosen.coverage.lock if chosen.coverage else threading.Lock()
        with tempfile.TemporaryDirectory() as folder, counting:
            options = _api.JobOptions(
                os.fsencode(folder), is_strict=chosen.strict, updates_expected=update,
                message_handler=_api.JobMessageHandler(on_message),
                allowed_folders=(ctypes.c_char_p * len(allowed))(*allowed),
                allowed_folder_count=len(allowed),
                coverage=chosen.coverage._as_parameter_ if chosen.coverage else None)
            error = _api.Error()
            if not _native.kits.pw_job_run(handle, os.fsencode(path), ctypes.byref(options),
                                           ctypes.byref(error)):
                # The folder is about to go, and the difference images with it.
                lines = "".join(messages).splitlines(keepends=True)
                raise exception_for(error, JobError,
                                    "".join(line for line in lines if folder not in line))
            return {file.stem: np.load(file) for file in sorted(Path(folder).glob("*.npy"))}

    with chosen.twin() as twin:
        results = interrupts.run(lambda: run(twin))
    if messages:
        warnings.warn("".join(messages), ValidationWarning, stacklevel=2)
    return results
