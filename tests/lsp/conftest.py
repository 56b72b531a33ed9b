"""Gives each test a server whose workspace is a folder of the test's own."""
from collections.abc import Iterator
from pathlib import Path

import pytest
from lsp_client import Client
from support import PEWTER


@pytest.fixture
def client(tmp_path: Path) -> Iterator[Client]:
    # An empty file stops the search for flags, which would otherwise go on in the folders above.
    (tmp_path / "compile_flags.txt").touch()
    started = Client(PEWTER, tmp_path)
    yield started
    started.close()
