"""A chat model that is checked, beside the same model asked once. See docs/chat.md."""

import argparse
import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import polib
import sacrebleu
from term_sets import Line, read_wmt25
from terms import has_simply

import fairseq_rare
from fairseq_rare._api.models import wrap_engine
from fairseq_rare._cli.arguments import format_table
from fairseq_rare._engines.chat.engine import ChatEngine
from fairseq_rare._engines.chat.model import ChatModel, Conversation, Reply
from fairseq_rare._engines.chat.prompt import PromptTemplate
from fairseq_rare._engines.chat.server import ChatServer
from fairseq_rare._engines.chat.settings import ServerSettings
from fairseq_rare._languages.morphology import morphology_of
from fairseq_rare._languages.pair import Languages
from fairseq_rare._pipeline.chat import chat_pipeline
from fairseq_rare._pipeline.pipeline import Pipeline

LANGUAGES = Languages("en", "es")
MARKUP = re.compile(r"%(?:\(\w+\))?[sdr]|\{\w*\}|</?[a-z][^<>]*>")
"""This shares no code with the product, which must not be its own judge."""
HEADER = ["set", "system", "terms", "simple", "intact", "forced", "marked", "chrF++", "requests"]


class SavedReplies(ChatModel):
    """Keeps each reply in a folder, so that both systems have the very same first try."""

    def __init__(self, model: ChatModel, folder: Path) -> None:
        super().__init__(model.at_once)
        self._model = model
        self._folder = folder

    def replies(self, conversations: Sequence[Conversation]) -> Iterator[Reply]:
        missing = [each for each in conversations if not self._path(each).exists()]
        for conversation, reply in zip(missing, self._model.replies(missing), strict=True):
            self._path(conversation).write_text(json.dumps(asdict(reply)))
        for conversation in conversations:
            self.usage.requests += 1
            yield Reply(**json.loads(self._path(conversation).read_text()))

    def _path(self, conversation: Conversation) -> Path:
        return self._folder / hashlib.sha256(repr(conversation).encode()).hexdigest()


def asked_once(engine: ChatEngine) -> fairseq_rare.Translator:
    """The same first request, and the translation in its reply, with nothing mended or forced."""
    ours = chat_pipeline(engine, LANGUAGES)
    reader = ours.reader
    reader.forces = lambda job, span: False
    once = Pipeline(engine, reader, ours.strategies[:1], "once")
    return fairseq_rare.Translator(replace(checked(engine)._model, translate=once.translate))


def checked(engine: ChatEngine) -> fairseq_rare.Translator:
    return fairseq_rare.Translator(wrap_engine(engine, "en", "es", restores=True))


def read_messages(catalogues: Sequence[Path]) -> list[Line]:
    """Return the translated messages that have a placeholder or a tag, and no plural."""
    lines = {}
    for catalogue in catalogues:
        for entry in polib.pofile(str(catalogue)).translated_entries():
            if not entry.msgid_plural and MARKUP.search(entry.msgid):
                lines[entry.msgid] = Line(entry.msgid, entry.msgstr, {})
    return list(lines.values())


def sample(lines: list[Line], half: str, count: int) -> list[Line]:
    """Return the first lines of a half. Lines 1, 3, 5, … are for tuning."""
    return lines[1 if half == "test" else 0 :: 2][:count]


def measure(lines: Sequence[Line], outputs: Sequence[fairseq_rare.Translation]) -> list[str]:
    """Each term that the set lists counts once, whether or not we find it in the source."""
    counts: Counter[str] = Counter()
    for line, output in zip(lines, outputs, strict=True):
        for (target,) in line.terms.values():
            counts["terms"] += 1
            counts["used"] += bool(morphology_of("es").find(target, output.text))
            counts["simple"] += has_simply(target, output.text, "es")
        if wanted := Counter(MARKUP.findall(line.source)):
            counts["with markup"] += 1
            counts["intact"] += Counter(MARKUP.findall(output.text)) == wanted
        counts["forced"] += any(fault.kind == "forced" for fault in output.faults)
        counts["marked"] += bool(output.faults)

    def share(part: str, whole: str) -> str:
        return f"{counts[part]}/{counts[whole]}" if counts[whole] else ""

    # A placeholder's many characters would inflate the score, so each counts as one.
    texts = [MARKUP.sub("X", output.text) for output in outputs]
    references = [MARKUP.sub("X", line.reference) for line in lines]
    chrf = sacrebleu.corpus_chrf(texts, [references], word_order=2).score
    shares = [share("used", "terms"), share("simple", "terms"), share("intact", "with markup")]
    return [*shares, str(counts["forced"]), str(counts["marked"]), f"{chrf:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("model")
    parser.add_argument("work", type=Path, help="for this model's replies and the records")
    parser.add_argument("--wmt25", type=Path, metavar="FOLDER")
    parser.add_argument("--catalogues", type=Path, nargs="+", metavar="PO", help="in Spanish")
    parser.add_argument("--half", choices=["tuning", "test"], default="tuning")
    parser.add_argument("--lines", type=int, default=100)
    parser.add_argument("--messages", type=int, default=50)
    args = parser.parse_args()
    sets = {}
    if args.wmt25:
        sets["wmt25"] = sample(read_wmt25(args.wmt25, "es"), args.half, args.lines)
    if args.catalogues:
        sets["messages"] = sample(read_messages(args.catalogues), args.half, args.messages)

    (args.work / "replies").mkdir(parents=True, exist_ok=True)
    server = ChatServer(ServerSettings(args.url, args.model, parallel=8, timeout=3600))
    rows = [HEADER]
    for name, lines in sets.items():
        for system in (asked_once, checked):
            model = SavedReplies(server, args.work / "replies")
            translator = system(ChatEngine(model, PromptTemplate(None, LANGUAGES), LANGUAGES))
            sources, glossaries = [line.source for line in lines], [line.terms for line in lines]
            outputs = translator.translate_with_records(sources, glossary=glossaries)
            records = "".join(json.dumps(each.record) + "\n" for each in outputs)
            (args.work / f"{name}.{args.half}.{system.__name__}.jsonl").write_text(records)
            requests = f"{model.usage.requests / len(lines):.2f}"
            title = system.__name__.replace("_", " ")
            rows.append([f"{name}, {len(lines)}", title, *measure(lines, outputs), requests])
    print(format_table(rows))


if __name__ == "__main__":
    main()
