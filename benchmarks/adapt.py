"""What `fairseq-rare adapt` gains, beside a memory alone and plain fine-tuning. See docs/adapt.md.

    adapt.py MODEL SOURCE_LANG TARGET_LANG --memory FILE --test PAIRS.tsv --work FOLDER
    adapt.py MODEL SOURCE_LANG TARGET_LANG --memory FILE --newest 200 --work FOLDER

With `--newest`, the memory's last pairs are the test, and are taken out of it. A TMX file's pairs
go by date, and in the order of the file where they have none. The scores are those of memory.py.
Models and translations are kept in the work folder, and a second run makes only what is missing.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

from memory import scores

import fairseq_rare
from fairseq_rare._cli.arguments import format_table
from fairseq_rare._documents.memories import read_pairs
from fairseq_rare._files.lines import read_lines
from fairseq_rare._languages.pair import Languages

SYSTEMS = ("unadapted", "memory", "fine-tuned", "adapted")
PLAIN_RATE = 3e-4
"""This is the rate that the docs of transformers recommend for T5 with AdamW."""
PLAIN_BATCH = 32


def run_adapt(args: argparse.Namespace, memory: Path) -> float:
    """Run the command unless its folder is there, and return the CPU seconds that it took."""
    note = args.work / "adapt-seconds.json"
    if not (args.work / "adapted").exists():
        command = [sys.executable, "-m", "fairseq_rare", "adapt", "--cpu", "--model", args.model]
        command += ["-s", args.source_lang, "-t", args.target_lang, "--memory", str(memory)]
        command += ["-o", str(args.work / "adapted")]
        if args.max_updates:
            command += ["--max-updates", str(args.max_updates)]
        subprocess.run(command, check=True)
        usage = getrusage(RUSAGE_CHILDREN)
        note.write_text(json.dumps(usage.ru_utime + usage.ru_stime))
        print(f"adapt's peak memory: {usage.ru_maxrss / 1e6:.1f} GB")
    return json.loads(note.read_text())


def fine_tune(args: argparse.Namespace, pairs: list[tuple[str, str]], seconds: float) -> None:
    """Train all the weights on the pairs as they are, for so many CPU seconds, in the usual way.

    It has what makes `adapt` fast: bfloat16, batches of one length, and memory that is reused.
    """
    import torch
    import transformers

    from fairseq_rare._adapting.adapt import _keep_freed_memory
    from fairseq_rare._adapting.learner import _has_bfloat16

    _keep_freed_memory()
    torch.manual_seed(0)
    generator = random.Random(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(args.model)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(args.model).train()
    task = f"translation_{args.source_lang}_to_{args.target_lang}"
    prefix = model.config.task_specific_params[task]["prefix"]
    pairs = sorted(pairs, key=lambda pair: len(tokenizer.tokenize(pair[1])))
    batches = [pairs[start : start + PLAIN_BATCH] for start in range(0, len(pairs), PLAIN_BATCH)]
    optimizer = torch.optim.AdamW(model.parameters(), PLAIN_RATE, fused=True)

    start = time.process_time()
    waiting: list[list[tuple[str, str]]] = []
    while (spent := (time.process_time() - start) / seconds) < 1:
        if not waiting:
            waiting = generator.sample(batches, len(batches))
        sources, targets = zip(*waiting.pop(), strict=True)
        texts = [prefix + source for source in sources]
        batch = tokenizer(texts, text_target=list(targets), padding=True, return_tensors="pt")
        batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
        optimizer.param_groups[0]["lr"] = PLAIN_RATE * (1 - spent)
        with torch.autocast("cpu", torch.bfloat16, enabled=_has_bfloat16("cpu")):
            loss = model(**batch).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
    tokenizer.save_pretrained(args.work / "fine-tuned")
    model.save_pretrained(args.work / "fine-tuned")


def split_newest(args: argparse.Namespace, pairs: list[tuple[str, str]]) -> tuple[Path, list]:
    """Write the older pairs as a table, and return it with a test of the newest that it lacks."""
    lines = [(" ".join(source.split()), " ".join(target.split())) for source, target in pairs]
    older, newest = lines[: -args.newest], lines[-args.newest :]
    known = {source for source, _ in older}
    test = [pair for pair in dict(newest).items() if pair[0] not in known]
    table = args.work / "older.tsv"
    table.write_text("".join(f"{source}\t{target}\n" for source, target in older), "utf-8")
    return table, test[:: max(1, len(test) // args.lines)][: args.lines]


def translations_of(args: argparse.Namespace, system: str, memory: Path, sources: list[str]):
    """Return a system's translations and its CPU seconds, without the time to load its model."""
    path = args.work / f"{system}.json"
    if not path.exists():
        model = args.model if system in ("unadapted", "memory") else args.work / system
        translator = fairseq_rare.from_pretrained(
            model, source_lang=args.source_lang, target_lang=args.target_lang, cpu=True
        )
        start = time.process_time()
        texts = translator.translate(sources, memory=memory if system == "memory" else None)
        path.write_text(json.dumps([texts, time.process_time() - start]))
    return json.loads(path.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "source_lang", "target_lang"):
        parser.add_argument(name)
    parser.add_argument("--memory", type=Path, required=True)
    test = parser.add_mutually_exclusive_group(required=True)
    test.add_argument("--test", type=Path)
    test.add_argument("--newest", type=int, metavar="N")
    parser.add_argument("--lines", type=int, default=100, help="test so many of the newest")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--max-updates", type=int)
    parser.add_argument("--systems", nargs="*", choices=SYSTEMS, default=SYSTEMS)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)

    languages = Languages(args.source_lang, args.target_lang)
    pairs = [(pair.source, pair.translation) for pair in read_pairs([args.memory], languages)]
    if args.newest:
        memory, test_pairs = split_newest(args, pairs)
        pairs = pairs[: -args.newest]
    else:
        memory, test_pairs = args.memory, [line.split("\t") for line in read_lines(args.test)]
    sources, references = [pair[0] for pair in test_pairs], [pair[1] for pair in test_pairs]

    seconds = run_adapt(args, memory)
    print(f"adapt took {seconds:.0f} CPU seconds for {len(pairs):,} pairs")
    if "fine-tuned" in args.systems and not (args.work / "fine-tuned").exists():
        fine_tune(args, pairs, seconds)
    rows = [[f"{len(sources)} lines", "chrF", "BLEU", "same", "CPU seconds"]]
    for system in args.systems:
        texts, seconds = translations_of(args, system, memory, sources)
        rows.append([system, *scores(texts, references), f"{seconds:.0f}"])
    print(format_table(rows))


if __name__ == "__main__":
    main()
