"""The counts in docs/apple.md are those of the files here, and every row names a real test."""
import re
from collections import Counter
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[3]
TABLES = sorted(HERE.glob("*.tsv"))


def rows_of(table):
    return [line.split("\t") for line in table.read_text().splitlines()]


def test_the_page_has_each_file_s_counts():
    page = (ROOT / "docs/apple.md").read_text()
    stated = {name: tuple(map(int, counts)) for name, *counts in
              re.findall(r"`(\w+\.tsv)` \| (\d+) \| (\d+) \| (\d+) \|", page)}
    counted = dict.fromkeys(stated, (0, 0, 0))
    for table in TABLES:
        verdicts = Counter(row[3] for row in rows_of(table))
        counted[table.name] = (verdicts.total(), verdicts["agrees"], verdicts["differs"])
    assert stated == counted


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.name)
def test_each_row_is_whole(table):
    for recording, _, source, verdict, test, note in rows_of(table):
        assert source in ("recording", "module"), recording
        assert verdict == "agrees" or (verdict == "differs" and note), recording
        assert (ROOT / test).is_file(), recording


def test_no_recording_is_counted_twice():
    names = Counter(row[0] for table in TABLES for row in rows_of(table))
    assert [name for name, count in names.items() if count > 1] == []
