"""Constrained beam search with t5-small, for terms.py. It needs transformers 4.

Each line of standard input is a JSON list: the prompted source, and for each of its terms the
allowed translations. One translation is printed for each.
"""

import json
import sys

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

MODEL = "google-t5/t5-small"


def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL)
    for source, terms in map(json.loads, sys.stdin):
        forced = []
        for targets in terms:
            rows = {tuple(ids) for ids in tokenizer(targets, add_special_tokens=False).input_ids}
            # The library refuses an alternative that starts with another.
            shortest = [r for r in rows if not any(r[:k] in rows for k in range(1, len(r)))]
            if (choices := sorted(map(list, shortest))) not in forced:
                forced.append(choices)
        inputs = tokenizer(source, return_tensors="pt")
        output = model.generate(
            **inputs,
            num_beams=4,
            max_new_tokens=2 * inputs.input_ids.shape[1] + 10,
            force_words_ids=[c[0] if len(c) == 1 else c for c in forced] or None,
        )
        print(tokenizer.decode(output[0], skip_special_tokens=True), flush=True)


if __name__ == "__main__":
    main()
