"""Where a text is cut into sentences."""

import pytest

from fairseq_rare._text.sentences import sentence_starts


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Ask Sgt. Pepper. ", "He knows."]),
        ("hi", ["डॉ. शर्मा आज आए। ", "वे प्रो. वर्मा से मिले।"]),
        ("ar", ["قال د. أحمد إنه بخير. ", "ثم ذهب."]),
        ("bn", ["ড. ইউনূস এসেছেন। ", "মো. আলী গেছেন।"]),
        ("ta", ["திரு. குமார் வந்தார். ", "அவர் சென்றார்."]),
        ("ko", ["네. ", "좋아요."]),
    ],
)
def test_a_title_does_not_end_a_sentence(language, sentences):
    assert list(sentence_starts("".join(sentences), language)) == [len(sentences[0])]
