"""The kind of each fault of a restored sentence, and whether it is certain."""

import pytest

from fairseq_rare._checks.faults import FaultKind
from fairseq_rare._rare.methods.review import faults_of
from fairseq_rare._rare.methods.swaps import (
    Outcome,
    Output,
    Replacement,
    ReplaceStatus,
    Restoration,
    RestoreStatus,
    Swap,
)


def faults(written, outcome=None, **found):
    """Return the kinds and certainties for `Dachs`, which the model read as `Hund`."""
    swaps = {0: Swap("Dachs", "Hund", ReplaceStatus.SUBSTITUTED)}
    replacement = Replacement(["Dachs"], ["Hund"], [range(1)], swaps)
    outcomes = {0: outcome or Outcome(RestoreStatus.RESTORED, 0, ("badger",))}
    restoration = Restoration([written], outcomes, [], 0.0, **found)
    listed = faults_of(replacement, Output(written, None), restoration)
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


def test_what_shows_in_the_output_itself_is_certain():
    assert faults([]) == [(FaultKind.EMPTY, True)]
    assert faults(["<unk>"]) == [(FaultKind.UNKNOWN_WORD, True)]
    assert faults(["7"], invented=["7"]) == [(FaultKind.NUMBER, True)]
