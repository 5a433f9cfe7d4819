"""The manual's examples run, and its table of arguments is complete."""

import doctest
import inspect
import re
from pathlib import Path

import pytest

from regression_core import TableError, read_table

PAGE = Path(__file__).resolve().parents[2] / "docs" / "reading-files.md"


def test_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8", verbose=False)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("name", [read_table, TableError])
def test_help_examples(name):
    (examples,) = doctest.DocTestFinder(recurse=False).find(name)
    result = doctest.DocTestRunner(verbose=False).run(examples)
    assert result.attempted and not result.failed


def test_every_argument_is_listed():
    listed = re.findall(r"^\| `(\w+)` \|", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    assert listed == list(inspect.signature(read_table).parameters)[1:]
