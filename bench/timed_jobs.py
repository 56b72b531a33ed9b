"""Times `pewter run` and `pewter render`, on the CPU device or on a Vulkan driver."""

import itertools
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Job = dict[str, Any]  # A job file's contents, with an array wherever the file would name a .npy file.
STATUS_UNSUPPORTED = 3


class Unsupported(Exception):
    pass


def lavapipes() -> dict[str, Path]:
    """The manifests of the system's lavapipe and of conda's, named as build/bench/bench names them."""
    prefixes = {"lavapipe": "/usr", "lavapipe-conda": os.environ.get("CONDA_PREFIX")}
    return {name: manifest for name, prefix in prefixes.items() if prefix
            for manifest in Path(prefix).glob("share/vulkan/icd.d/lvp_icd*.json")}


def write_job(job: Job, folder: Path) -> None:
    numbers = itertools.count()

    def save(array: NDArray[Any]) -> str:
        name = f"input{next(numbers)}.npy"
        np.save(folder / name, array)
        return name

    (folder / "job.json").write_text(json.dumps(job, default=save))


class Runner:
    """Runs Pewter on one core, in a folder of its own. The times are wall-clock milliseconds."""

    def __init__(self, pewter: str, device: str = "cpu", manifest: Path | None = None) -> None:
        self._temporary = tempfile.TemporaryDirectory()
        self.folder = Path(self._temporary.name)
        self.pewter = pewter
        self.options = ["--device", device, "--threads", "1", "--timeout", "0"]
        # Lavapipe compiles before its first frame, so Pewter must not interpret the frames that are timed.
        self.environment = {**os.environ, "LP_NUM_THREADS": "1", "PEWTER_TIER": "compile"}
        if manifest:
            self.environment["VK_DRIVER_FILES"] = str(manifest)

    def _run(self, *words: str | Path) -> float:
        # Lavapipe has threads besides those that LP_NUM_THREADS counts.
        core = max(os.sched_getaffinity(0))
        done = subprocess.run([self.pewter, *words, *self.options], env=self.environment, text=True,
                              capture_output=True, preexec_fn=lambda: os.sched_setaffinity(0, {core}))
        if done.returncode:
            failure = Unsupported if done.returncode == STATUS_UNSUPPORTED else RuntimeError
            raise failure(done.stderr + done.stdout)
        times = json.loads((self.folder / "stats.json").read_text()).get("milliseconds", [])
        return float(min(times, default=np.inf))

    def _run_job(self, *words: str) -> float:
        return self._run("run", self.folder / "job.json", "--no-validate", "--out", self.folder, *words)

    def first_result(self, job: Job) -> NDArray[Any]:
        """Runs a job once, and returns its buffer or texture `out`."""
        write_job(job, self.folder)
        self._run_job()
        return np.array(np.load(self.folder / "out.npy"))

    def shortest_run(self) -> float:
        """Times the job that first_result was given."""
        return self._run_job("--repeat", "10")

    def shortest_frame(self, size: str) -> float:
        """Times the built-in scene."""
        return self._run("render", "--size", size, "-o", self.folder / "out.png",
                         "--stats", self.folder / "stats.json")
