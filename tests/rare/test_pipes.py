"""`replace` and `restore` with a method that the user has registered."""

import json

from commands import rare, xx

OWN_METHOD = """
from fairseq_rare._rare.methods.paper import PaperMethod
from fairseq_rare._rare.methods.registry import register_method


@register_method("farthest")
class Farthest(PaperMethod):
    def score(self, neighbours, source, target):
        return [-neighbour.cosine for neighbour in neighbours]
"""


def test_the_pipes_take_a_method_from_a_user_dir(data, tmp_path):
    package = tmp_path / "own_methods"
    package.mkdir()
    (package / "__init__.py").write_text(OWN_METHOD)
    records = tmp_path / "records.jsonl"
    flags = [data, "--rare-records", records]
    source = xx("dog badger sees .") + "\n"
    rare("replace", *flags, "--user-dir", package, "--rare-method", "farthest", stdin=source)
    record = json.loads(records.read_text())
    assert record["method"] == "farthest"
    assert record["rare"][0]["word"] == xx("badger")

    translation = "the dog sees .\n"
    assert rare("restore", *flags, "--user-dir", package, stdin=translation).out == translation
    assert "--user-dir" in rare("restore", *flags, stdin=translation, check=False).refusal
