"""Compile Metal shaders, run kernels on NumPy arrays, and run job files."""

from ._native import core as _core
from .coverage import Coverage, LineCounts
from .device import Device
from .errors import (CompileError, Diagnostic, Error, JobError, Report, ShaderTimeout,
                     UnsupportedError, ValidationError, ValidationWarning)
from .job import run_job
from .kernel import Kernel
from .library import Library, compile, load

__version__: str = _core.pw_version().decode()

__all__ = [
    "CompileError", "Coverage", "Device", "Diagnostic", "Error", "JobError", "Kernel", "Library",
    "LineCounts", "Report", "ShaderTimeout", "UnsupportedError", "ValidationError",
    "ValidationWarning", "compile", "load", "run_job",
]
