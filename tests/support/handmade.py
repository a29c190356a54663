"""Resources small enough to work answers out on paper."""

from collections import Counter

import numpy as np

from fairseq_rare._rare.methods.swaps import Output
from fairseq_rare._rare.preparation.lexicon import count_lexicon
from fairseq_rare._rare.preparation.pool import find_pool
from fairseq_rare._rare.preparation.vectors import find_neighbours, with_ngrams
from fairseq_rare._rare.resources.corpus import Pair, Words, bitext_of
from fairseq_rare._rare.resources.resources import Resources, Side
from fairseq_rare._text.style import Style


class Bigrams:
    """A language model in which the given word pairs cost nothing, and any other costs 1."""

    def __init__(self, *liked):
        self.liked = {tuple(pair.split()) for pair in liked}

    def score(self, history, words, end=False):
        chain = [history[-1] if history else "<s>", *words]
        return -float(sum(pair not in self.liked for pair in zip(chain, chain[1:], strict=False)))


def pair(source, target, links):
    parsed = [tuple(map(int, link.split("-"))) for link in links.split()]
    return Pair(source.split(), target.split(), parsed)


def style(lang, script="LATIN", lowercased=False, escaped=False):
    return Style(lang, script, lowercased, escaped, escaped)


def make_resources(entries, known, angles=None, models=None, blanks=(), source_style=None):
    """`entries` maps "source|target words" to a count, and `angles` puts words on a circle."""
    pairs = [pair("und", "and", "0-0")] * 1000  # so that no other word looks like a function word
    for entry in Counter(entries).elements():
        source, target = entry.split("|")
        pairs.append(pair(source, target, " ".join(f"0-{j}" for j in range(len(target.split())))))
    bitext, known = bitext_of(pairs), frozenset(known.split())
    lexicon = count_lexicon(bitext, np.array([w not in known for w in bitext.source.words]))
    models = models or {}

    def side(name, text, side_style):
        words = [word for word in text.words if word in (angles or {})]
        radians = np.radians([angles[word] for word in words])
        vectors = with_ngrams(Words(words), np.stack([np.cos(radians), np.sin(radians)], axis=1))
        forward, backward = (
            models.get(f"{name} {way}", Bigrams()) for way in ("forward", "backward")
        )
        return Side(side_style, known & set(text.words), None, vectors, forward, backward)

    source = side("source", bitext.source, source_style or style("de"))
    target = side("target", bitext.target, style("en"))
    neighbours = find_neighbours(source.vectors, source.known)
    pool = find_pool(lexicon, source.known, target.known)
    return Resources(source, target, lexicon, neighbours, pool, Words(blanks))


def output(words, attended, width):
    """Each word gives 0.8 of its attention to one source position, and the rest to all alike."""
    attention = np.full((len(attended), width), 0.2 / width)
    attention[np.arange(len(attended)), attended] += 0.8
    return Output(words.split(), attention)
