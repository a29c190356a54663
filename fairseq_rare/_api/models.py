"""From what a user names to a pipeline that is ready, for the API and for `translate` alike.

Prepared folders need numpy, and chat models jinja2. Each is imported only for a model of its kind,
so that the others start sooner.
"""

from __future__ import annotations

import filecmp
import logging
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._adapting.folder import AdaptedFolder, is_adapted
from .._engines.chat.model import Usage
from .._engines.cores import let_threads_sleep
from .._engines.engine import Engine
from .._engines.model_files import SharedWeights
from .._errors import RareError, UsageError
from .._extras import needs, require_training_libraries
from .._languages.codes import language_of, script_of_language
from .._languages.pair import Languages
from .._pipeline.pipeline import Pipeline
from .._pipeline.result import Result
from .._pipeline.strategies import plain_pipeline, repairing_pipeline
from .._pipeline.translation import Input
from .._terms.files import read_glossary
from .._terms.glossary import Glossary
from .chat import connect_to_server
from .loading import find_checkpoints, load_engine, logging_left_alone

if TYPE_CHECKING:
    from .._engines.chat.engine import ChatEngine
    from .._rare.folder.folder import Folder
    from .._rare.resources.lexicon import Lexicon

logger = logging.getLogger(__name__)

_GIVE_LANGUAGES = "give the source and target languages (-s and -t; source_lang and target_lang)"


@dataclass(frozen=True)
class LoadedModel:
    translate: Callable[[Sequence[Input]], list[Result]]
    source_lang: str
    target_lang: str
    read_glossary: Callable[[Sequence[Path]], Glossary]
    restores: bool
    lines_at_once: int = Engine.lines_at_once
    glossary: Glossary | None = None
    """The one for calls that give none."""
    reads_context: bool = False
    """Whether the same text may be translated otherwise for its context, comment or limit."""
    usage: Usage | None = None
    """A chat model keeps this count of its requests and tokens up to date."""


def load_model(
    model: str, data: Path | None, options: Mapping[str, Any], weights: SharedWeights | None = None
) -> LoadedModel:
    """`options` are `source_lang`, `target_lang`, `beam`, `restore_rare`, and the engine's own.

    Calls that are given the same `weights` read the model's network only once.
    """
    if "://" in model:
        raise UsageError("the model's name is a URL; give that as --url, and the name as --model")
    if options.get("url") is not None:
        return _load_from_server(model, data, options, weights or SharedWeights())
    let_threads_sleep()
    checkpoints = find_checkpoints(model)
    if checkpoints and (folder := _own_folder(checkpoints[0].parent, data)):
        return _load_own(folder, checkpoints, options)
    rest = {name: value for name, value in options.items() if value is not None}
    source, target = rest.pop("source_lang", None), rest.pop("target_lang", None)
    adapted = None
    if is_adapted(Path(model).expanduser()):
        adapted = AdaptedFolder.open(Path(model).expanduser())
        adapted.check_languages(source, target)
        source, target = source or adapted.languages.source, target or adapted.languages.target
    if not (source and target):
        wanted = _GIVE_LANGUAGES
        if checkpoints:
            from .._rare.folder.folder import RARE

            wanted = (
                f"has no {RARE}/ folder; name its prepared folder with --data, or else {wanted}"
            )
        raise UsageError(f"{data or model}: {wanted}")
    restores, beam = rest.pop("restore_rare", True), rest.pop("beam", None)
    if not isinstance(beam, int | None):
        raise UsageError(f"beam must be a whole number, not {beam!r}")
    prepared = data if data and (not checkpoints or _is_prepared(data)) else None
    lexicon = read_lexicon(prepared, source, target)
    engine = load_engine(model, source, target, beam, data if checkpoints else None, rest, weights)
    if data and _as_chat_engine(engine):
        raise UsageError(f"{model}: a chat model has no use for a prepared folder; leave it out")
    if adapted and restores:
        unadapted = partial(load_engine, str(adapted.unadapted), source, target, beam, None, rest)
        return _wrap_adapted(adapted, engine, unadapted, Languages(source, target), lexicon)
    return wrap_engine(engine, source, target, restores, lexicon)


def _load_from_server(
    model: str, data: Path | None, options: Mapping[str, Any], weights: SharedWeights
) -> LoadedModel:
    rest = {name: value for name, value in options.items() if value is not None}
    source, target = rest.pop("source_lang", None), rest.pop("target_lang", None)
    if not (source and target):
        raise UsageError(f"{model}: {_GIVE_LANGUAGES}")
    if data:
        raise UsageError(f"{model}: a chat model has no use for a prepared folder; leave it out")
    restores = rest.pop("restore_rare", True)
    engine = connect_to_server(model, Languages(source, target), rest, weights)
    return wrap_engine(engine, source, target, restores)


def languages_of_model(model: str, data: Path | None) -> tuple[str, str] | None:
    """Return the languages of a prepared or adapted folder. Any other model names none."""
    checkpoints = find_checkpoints(model)
    if checkpoints and (folder := _own_folder(checkpoints[0].parent, data)):
        source, target = folder.langs
        return source, target
    if is_adapted(Path(model).expanduser()):
        languages = AdaptedFolder.open(Path(model).expanduser()).languages
        return languages.source, languages.target
    return None


def _wrap_adapted(
    folder: AdaptedFolder,
    engine: Engine,
    load_unadapted: Callable[[], Engine],
    languages: Languages,
    lexicon: Lexicon | None,
) -> LoadedModel:
    """Give an adapted model its memory, and the unadapted model's opinion on rare words."""
    from .._adapting.memories import OwnMemory
    from .._adapting.second_opinion import SecondOpinion

    own = OwnMemory(folder)
    engine = SecondOpinion(engine, load_unadapted, own.memory)
    model = wrap_engine(engine, languages.source, languages.target, True, lexicon)
    return replace(model, translate=lambda inputs: model.translate(own.added_to(inputs)))


def wrap_engine(
    engine: Engine, source: str, target: str, restores: bool, lexicon: Lexicon | None = None
) -> LoadedModel:
    """Put the pipeline around an engine. Unless it `restores`, the engine is left to itself."""
    pipeline = plain_pipeline(engine)
    if restores:
        pipeline = _checking_pipeline(engine, Languages(source, target), lexicon)
    read = partial(read_glossary, source_lang=source, target_lang=target)
    chat_engine = _as_chat_engine(engine)
    return LoadedModel(
        pipeline.translate,
        source,
        target,
        read,
        restores,
        engine.lines_at_once,
        reads_context=engine.reads_context,
        usage=chat_engine.model.usage if chat_engine else None,
    )


def _as_chat_engine(engine: Engine) -> ChatEngine | None:
    """Return the engine if it is a chat model's, and otherwise None."""
    if not engine.reads_context:  # Every chat model does.
        return None
    from .._engines.chat.engine import ChatEngine

    return engine if isinstance(engine, ChatEngine) else None


def _checking_pipeline(engine: Engine, languages: Languages, lexicon: Lexicon | None) -> Pipeline:
    languages.check_codes()
    _warn_of_unknown(languages)
    if chat_engine := _as_chat_engine(engine):
        from .._pipeline.chat import chat_pipeline

        return chat_pipeline(chat_engine, languages)
    return repairing_pipeline(engine, languages, _LexiconWords(lexicon) if lexicon else None)


def _warn_of_unknown(languages: Languages) -> None:
    for lang in (languages.source, languages.target):
        if script_of_language(lang) is None:
            logger.warning(
                "warning: %r is no known language, so numbers are copied as they are", lang
            )


@dataclass(frozen=True)
class _LexiconWords:
    """A prepared folder's lexicon, as the word list of another model's pipeline."""

    lexicon: Lexicon

    def translation_of(self, word: str) -> str | None:
        return self.lexicon.forward.best(word)

    def has_target_word(self, word: str) -> bool:
        return bool(self.lexicon.backward.count(word))


def read_lexicon(data: Path | None, source: str, target: str) -> Lexicon | None:
    if data is None:
        return None
    from .._rare.folder.folder import Folder
    from .._rare.resources.lexicon import Lexicon

    folder = Folder.open(data)
    _check_languages(folder, source, target)
    return folder.load("lexicon", Lexicon)


def _is_prepared(folder: Path) -> bool:
    from .._rare.folder.folder import RARE

    return (folder / RARE).is_dir()


def _own_folder(home: Path, data: Path | None) -> Folder | None:
    """The prepared folder whose dictionaries are the checkpoint's, if there is one."""
    from .._rare.folder.folder import Folder

    folder = data or home
    if not _is_prepared(folder):
        return None
    pairs = ((own, folder / own.name) for own in home.glob("dict.*.txt"))
    other = any(not theirs.is_file() or not filecmp.cmp(own, theirs) for own, theirs in pairs)
    return None if other else Folder.open(folder)


def _load_own(folder: Folder, checkpoints: list[Path], options: Mapping[str, Any]) -> LoadedModel:
    rest = dict(options)
    _check_languages(folder, rest.pop("source_lang", None), rest.pop("target_lang", None))
    require_training_libraries()
    with needs("fairseq"), logging_left_alone():
        from ..tasks._loading import OwnTranslator
    own = OwnTranslator(folder, os.pathsep.join(map(str, checkpoints)), rest)
    return LoadedModel(
        own.translate, *folder.langs, folder.glossary, own.restores, glossary=own.glossary
    )


def _check_languages(folder: Folder, source: str | None, target: str | None) -> None:
    asked = (source or folder.langs[0], target or folder.langs[1])
    if list(map(language_of, asked)) != list(map(language_of, folder.langs)):
        raise RareError(
            f"{folder.path}: was prepared for {' to '.join(folder.langs)}, not "
            f"{' to '.join(asked)}; give those languages, or another folder"
        )
