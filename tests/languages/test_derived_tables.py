"""The cache of the tables that are derived from the libraries for languages."""

import pytest

from fairseq_rare._files.derived_tables import derived_table


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Return a function that reads a table, which holds the number of times that it was built."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "some_library.py").write_text("VERSION = 9")
    monkeypatch.syspath_prepend(tmp_path)
    builds = []

    def build(lang):
        builds.append(lang)
        return {lang: len(builds)}

    return lambda lang: derived_table("some_library", build, lang)


def test_a_table_is_built_once_for_each_argument(read):
    assert [read("de"), read("fr"), read("de")] == [{"de": 1}, {"fr": 2}, {"de": 1}]


def test_a_table_is_built_anew_when_its_library_changes(read, tmp_path):
    read("de")
    (tmp_path / "some_library.py").write_text("VERSION = 10")
    assert read("de") == {"de": 2}


def test_a_damaged_table_is_built_anew(read, tmp_path):
    read("de")
    (path,) = (tmp_path / "cache/fairseq-rare/tables").iterdir()
    path.write_bytes(path.read_bytes()[:-1])
    assert [read("de"), read("de")] == [{"de": 2}, {"de": 2}]


def test_a_cache_that_cannot_be_written_only_costs_time(read, tmp_path):
    (tmp_path / "cache").touch()
    assert [read("de"), read("de")] == [{"de": 1}, {"de": 2}]
