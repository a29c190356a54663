"""The cache of lemma tables."""

import pytest

from fairseq_rare._languages import lemma_tables


def reopened():
    lemma_tables._open.cache_clear()
    return lemma_tables.LemmaTables().get_dictionary("en")


@pytest.mark.parametrize(
    "damage",
    [lambda whole: whole[:90_000] + bytes(4096) + whole[94_096:], lambda whole: whole[:-9]],
    ids=["zeroed", "cut off"],
)
def test_a_damaged_table_is_made_anew(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    reopened()
    (path,) = (tmp_path / "fairseq-rare/lemmas").iterdir()
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    assert reopened()["mice"] == "mouse" and path.read_bytes() == whole


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert reopened()["mice"] == "mouse"
