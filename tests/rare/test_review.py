"""The kind of each fault of a restored sentence, and whether it is certain."""

import pytest
from handmade import make_resources

from fairseq_rare._checks.faults import FaultKind
from fairseq_rare._rare.methods.paper import Simple
from fairseq_rare._rare.methods.review import faults_of
from fairseq_rare._rare.methods.swaps import (
    Outcome,
    Replacement,
    ReplaceStatus,
    Restoration,
    RestoreStatus,
    Swap,
)
from fairseq_rare._rare.methods.zero import Zero
from fairseq_rare._rare.translating.lexical import restore_line
from fairseq_rare._rare.translating.reader import FolderReader


def faults(written, outcome=None):
    """Return the kinds and certainties for `Dachs`, which the model read as `Hund`."""
    swaps = {0: Swap("Dachs", "Hund", ReplaceStatus.SUBSTITUTED)}
    replacement = Replacement(["Dachs"], ["Hund"], [range(1)], swaps)
    outcomes = {0: outcome or Outcome(RestoreStatus.RESTORED, 0, ("badger",))}
    restoration = Restoration([written], outcomes, [], 0.0)
    listed = faults_of(replacement, restoration)
    return [(fault.kind, fault.certain) for fault in listed]


def test_a_restored_word_is_no_fault():
    assert faults(["badger"]) == []


@pytest.mark.parametrize(
    ("outcome", "kind"),
    [
        (Outcome(RestoreStatus.INSERTED, 0, ("badger",)), FaultKind.FORCED),
        (Outcome(RestoreStatus.NO_ENTRY, false_word="dog"), FaultKind.FALSE_WORD),
        (Outcome(RestoreStatus.NOT_IN_LEXICON), FaultKind.FALSE_WORD),
        (Outcome(RestoreStatus.NOT_ATTENDED), FaultKind.DROPPED_WORD),
    ],
)
def test_what_rests_on_attention_or_the_lexicon_is_unclear(outcome, kind):
    assert faults(["dog"], outcome) == [(kind, False)]


@pytest.mark.parametrize(
    ("method", "translation", "kind"),
    [
        (Zero, "", FaultKind.EMPTY),
        (Zero, "15 dog", FaultKind.NUMBER),
        (Simple, "dog <unk>", FaultKind.UNKNOWN_WORD),
    ],
)
def test_what_shows_in_the_text_itself_is_found_once_by_the_check(method, translation, kind):
    method = method(make_resources({"ja|dog": 30, "ja|yes": 30}, "ja dog yes"))
    result = restore_line(FolderReader(method, None), method.replace(["ja"]), translation)
    assert [fault.kind for fault in result.faults] == [kind]
