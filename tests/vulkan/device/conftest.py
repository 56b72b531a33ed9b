"""Each test of this folder runs in an empty folder of its own."""
from support import in_scratch_folder  # noqa: F401
