"""Functions that stand where a model would, so that the pipeline's logic is tested fast."""

import random
import re

import fairseq_rare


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
