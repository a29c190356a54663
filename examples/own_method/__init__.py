"""A method of one's own. Give this folder as `--user-dir`, with `--rare-method spelling`."""

from difflib import SequenceMatcher

from fairseq_rare.methods import PaperMethod, register_method


@register_method("spelling")
class Spelling(PaperMethod):
    """Among the nearest known words, prefer one that is spelt like the rare word."""

    def score(self, neighbours, source, target):
        scores = []
        for neighbour in neighbours:
            likeness = SequenceMatcher(None, source.word, neighbour.word).ratio()
            scores.append(neighbour.cosine + likeness)
        return scores
