"""Functions that stand where a model would, so that the pipeline's logic is tested fast."""

import random
import re

import fairseq_rare
from fairseq_rare._api.models import wrap_engine
from fairseq_rare._engines.engine import Engine, Hypothesis


def wrap(function, source="en", target="de", **options):
    """`function` takes one sentence. The translator's `seen` lists all that it was given."""
    seen = []

    def translate(sentences):
        seen.extend(sentences)
        return [function(sentence) for sentence in sentences]

    translator = fairseq_rare.from_function(translate, source, target, **options)
    translator.seen = seen
    return translator


def table(translations):
    """A model that knows these sentences, and gives back any other."""
    return lambda sentence: translations.get(sentence, sentence)


def phrasebook(phrases):
    """A translator that replaces these phrases, the longest first, and copies the rest."""
    pattern = "|".join(sorted(map(re.escape, phrases), key=len, reverse=True))
    return lambda text: re.sub(rf"\b(?:{pattern})\b", lambda match: phrases[match[0]], text)


def identity(sentence):
    return sentence


def careless(sentence):
    """Like a subword model with a small alphabet: signs are lost, and words change."""
    sentence = re.sub(r"[^A-Za-z0-9 .,()%/-]", "", sentence)
    return re.sub(r"[a-z]{3,}", lambda word: word[0][::-1], sentence)


def chaotic(sentence):
    """Shuffles, drops and repeats words, the same way for the same sentence."""
    rng = random.Random(sentence)
    words = [word for word in sentence.split() for _ in range(rng.choice([0, 1, 1, 1, 2]))]
    rng.shuffle(words)
    return " ".join(words)


def silent(sentence):
    return ""


class ScoredEngine(Engine):
    """A model whose n-best lists and scores are written down.

    `beams` gives each known source its (translation, score) pairs, and any other source comes back
    as it is. `scores` gives a finished translation its score against the real source.
    """

    has_scores = True

    def __init__(self, beams, scores=()):
        self.beams, self.scores = beams, dict(scores)
        self.calls, self.scored = [], []

    def translate(self, requests):
        self.calls.append(requests)
        beams = [self.beams.get(request.text, [(request.text, -1.0)]) for request in requests]
        return [[Hypothesis(text, score, length=10) for text, score in beam] for beam in beams]

    def score(self, sources, targets):
        self.scored += targets
        return [self.scores.get(target, -5.0) for target in targets]

    @property
    def seen(self):
        return [request.text for call in self.calls for request in call]


def translator_of(engine, source="en", target="de"):
    return fairseq_rare.Translator(wrap_engine(engine, source, target, restores=True))
