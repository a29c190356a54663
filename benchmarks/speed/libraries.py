"""t5-small from English to German, as one would call each library with no fairseq-rare.

Run with a model and a file, it prints that file's translation.
"""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

PROMPT = "translate English to German: "
BEAM = 4
BATCH = 32
"""16 is a sixth slower, and 64 no faster."""

Translate = Callable[[Sequence[str]], list[str]]


def library(model: str) -> Translate:
    return _ctranslate2(model) if Path(model, "model.bin").is_file() else _transformers(model)


def _ctranslate2(model: str) -> Translate:
    import ctranslate2
    from tokenizers import Tokenizer

    translator = ctranslate2.Translator(model, device="auto")
    tokenizer = Tokenizer.from_file(str(Path(model, "tokenizer.json")))

    def translate(lines: Sequence[str]) -> list[str]:
        sources = [tokenizer.encode(PROMPT + line).tokens for line in lines]
        # It sorts the sources by length.
        results = translator.translate_batch(sources, beam_size=BEAM, max_batch_size=BATCH)
        return [tokenizer.decoder.decode(result.hypotheses[0]) for result in results]

    return translate


def _transformers(model: str) -> Translate:
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = AutoModelForSeq2SeqLM.from_pretrained(model).to(device)
    tokenizer = AutoTokenizer.from_pretrained(model)

    def translate(lines: Sequence[str]) -> list[str]:
        order, found = sorted(lines, key=lambda line: len(tokenizer.tokenize(line))), {}
        for batch in (order[start : start + BATCH] for start in range(0, len(order), BATCH)):
            texts = [PROMPT + line for line in batch]
            inputs = tokenizer(texts, return_tensors="pt", padding=True).to(device)
            cap = 3 * inputs.input_ids.size(1)
            rows = network.generate(**inputs, num_beams=BEAM, max_new_tokens=cap)
            found.update(
                zip(batch, tokenizer.batch_decode(rows, skip_special_tokens=True), strict=True)
            )
        return [found[line] for line in lines]

    return translate


if __name__ == "__main__":
    print(*library(sys.argv[1])(Path(sys.argv[2]).read_text("utf-8").splitlines()), sep="\n")
