"""Runs jobs on two builds of Pewter, and compares every file that they write.

Usage: compare.py REFERENCE COMMAND... -- ARGUMENT...

REFERENCE is the program of one build, COMMAND runs the other, and the arguments are those of
`pewter run`. Both must pass the jobs. The only difference allowed is between two NaNs.
"""
import subprocess
import sys
import tempfile
from pathlib import Path

from output_files import files_in, find_differences


def run_jobs(command, arguments, folder):
    """Returns whether they pass. With more than one thread, the order of atomics would vary."""
    result = subprocess.run([*command, "run", "--threads=1", "--timeout=0", "--out", folder, *arguments],
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(result.stdout, f"{command[-1]} ended with status {result.returncode}", sep="")
    return result.returncode == 0


def main(reference, command, arguments):
    with tempfile.TemporaryDirectory() as scratch:
        expected, actual = Path(scratch, "expected"), Path(scratch, "actual")
        passed = [run_jobs([reference], arguments, expected), run_jobs(command, arguments, actual)]
        names = files_in(expected) | files_in(actual)
        differences = find_differences(expected, actual)
    for name, text in differences.items():
        print(name, text)
    print(f"Files: {len(names) - len(differences)} the same, {len(differences)} different")
    return 0 if all(passed) and names and not differences else 1


if __name__ == "__main__":
    if "--" not in sys.argv[3:]:
        sys.exit(__doc__)
    divider = sys.argv.index("--")
    sys.exit(main(sys.argv[1], sys.argv[2:divider], sys.argv[divider + 1:]))
