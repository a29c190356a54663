"""Write the toy corpus beside this file: an invented language, `xx`, and English.

The verb comes last in `xx`, adjectives follow their noun, and there are no articles. Common words
come up hundreds of times, and the others a few times each. `--nwordssrc 64 --nwordstgt 64` draws
the line between them.
"""

import random
from pathlib import Path

NOUNS = (
    "dog cat bird horse child farmer king teacher house boat tree river garden letter stone window "
    "table door book song apple egg owl island"
).split()
RARE_NOUNS = (
    "badger otter heron walrus ferret lizard beetle salmon falcon donkey weaver tailor sailor "
    "miner baker hunter castle bridge tower cellar meadow harbour anvil kettle ladder mirror "
    "basket candle saddle helmet barrel ribbon onion oyster acorn engine"
).split() + ["fire engine", "post office", "polar bear", "sewing machine"]
VERBS = "sees finds likes paints follows carries hears wants buys hides".split()
RARE_VERBS = "admires borrows chases inspects polishes rescues sketches weighs".split()
ADJECTIVES = "red small old big green quiet happy cold".split()
RARE_ADJECTIVES = "crimson brittle ancient gloomy nimble rusty".split()
NAMES = "Anna Boris Clara David Elena Felix".split()
RARE_NAMES = "Gudrun Hamid Ingrid Jorge Keiko Lucian Mirela Nestor".split()
NUMBERS = "2 3 4 5 10 12".split()

rng = random.Random(2016)
XX: dict[str, str] = {}
for english in NOUNS + RARE_NOUNS + VERBS + RARE_VERBS + ADJECTIVES + RARE_ADJECTIVES:
    while english not in XX:
        word = "".join(rng.choice("bdgklmnprstvz") + rng.choice("aeiou") for _ in range(3))
        if word not in XX.values():
            XX[english] = word


def pick(common: list[str], rare: list[str], share: float) -> str:
    return rng.choice(rare if rng.random() < share * len(rare) / 40 else common)


def noun_phrase(share: float) -> tuple[str, str]:
    if rng.random() < 0.15:
        name = pick(NAMES, RARE_NAMES, 5 * share)
        return name, name
    noun = pick(NOUNS, RARE_NOUNS, share)
    source, target = XX[noun], noun
    if rng.random() < 0.4:
        adjective = pick(ADJECTIVES, RARE_ADJECTIVES, 2 * share)
        source, target = f"{source} {XX[adjective]}", f"{adjective} {target}"
    if rng.random() < 0.5:
        return f"un {source}", f"{'an' if target[0] in 'aeiou' else 'a'} {target}"
    return source, f"the {target}"


def sentence(share: float) -> tuple[str, str]:
    (subject, first), (thing, second) = noun_phrase(share), noun_phrase(share)
    verb = pick(VERBS, RARE_VERBS, 2 * share)
    source, target = f"{subject} {thing} {XX[verb]}", f"{first} {verb} {second}"
    if rng.random() < 0.3:
        number = str(rng.randrange(13, 999)) if rng.random() < share else rng.choice(NUMBERS)
        source, target = f"{source} {number} ko", f"{target} {number} times"
    return f"{source} .", f"{target} ."


def main() -> None:
    here = Path(__file__).parent
    for split, size, share in (("train", 1500, 0.2), ("valid", 40, 0.4), ("test", 61, 0.4)):
        pairs = [sentence(share) for _ in range(size)]
        for lang, lines in zip(("xx", "en"), zip(*pairs, strict=True), strict=True):
            (here / f"{split}.{lang}").write_text("".join(line + "\n" for line in lines))
    (here / "words.tsv").write_text("".join(f"{xx}\t{en}\n" for en, xx in XX.items()))


if __name__ == "__main__":
    main()
