"""The packages of Argos Translate, each of which is a CTranslate2 model and its tokenizer."""

from __future__ import annotations

import shutil
import tempfile
import zipfile
from pathlib import Path, PurePosixPath

from .._cache import cache_folder
from .._errors import RareError
from .families import Prompt
from .language_tags import choose_pair
from .model_files import CTRANSLATE2_WEIGHTS, fingerprint_of, read_settings, reading

ARCHIVE_SUFFIX = ".argosmodel"
MODEL_FOLDER = "model"
SENTENCEPIECE_MODEL = "sentencepiece.model"
BPE_CODES = "bpe.model"
_METADATA = "metadata.json"


def find_package(folder: Path) -> Path | None:
    """Return the unpacked package that `folder` is, or whose model it is, if there is one."""
    if (folder / _METADATA).is_file() and (folder / MODEL_FOLDER / CTRANSLATE2_WEIGHTS).is_file():
        return folder
    whole = folder.absolute()
    if whole.name == MODEL_FOLDER and (whole / CTRANSLATE2_WEIGHTS).is_file():
        return find_package(whole.parent)
    return None


def argos_prompt(name: str, package: Path, source_lang: str, target_lang: str) -> Prompt:
    """Check a package's languages. Argos gives its models no `</s>`, so neither do we."""
    metadata = read_settings(package / _METADATA)
    pair = (metadata.get("from_code") or "", metadata.get("to_code") or "")
    if not all(pair):
        raise RareError(
            f"{name}: its {_METADATA} has no from_code and to_code; "
            "give a package that translates one pair of languages"
        )
    choose_pair(name, source_lang, target_lang, [pair])
    return Prompt(after=(), target_tag=metadata.get("target_prefix") or None)


def unpack(archive: Path) -> Path:
    """Return a folder in the cache that holds what an archive does. It is unpacked only once."""
    if not archive.is_file():
        raise RareError(f"{archive}: no such file")
    cache = cache_folder("argos")
    if cache is None:
        raise RareError(f"{archive}: there is no cache to unpack it in; unzip it, and give that")
    package = cache / fingerprint_of([archive])
    if package.is_dir():
        return package
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            unpacked = Path(scratch, "package")
            _extract(archive, unpacked)
            unpacked.rename(package)
    except OSError as error:
        # Another process may have unpacked it in the meantime.
        if not package.is_dir():
            raise RareError(
                f"{archive}: cannot be unpacked in {cache} ({error.strerror}); "
                "unzip it, and give that folder"
            ) from error
    return package


def _extract(archive: Path, package: Path) -> None:
    """Copy out the files that translation needs, and leave Argos's own sentence splitter."""
    (package / MODEL_FOLDER).mkdir(parents=True)
    with reading(archive), zipfile.ZipFile(archive) as zipped:
        members = {}
        for member in zipped.infolist():
            # The archive holds one folder, whose name differs from package to package.
            parts = PurePosixPath(member.filename).parts[1:]
            is_needed = parts[:-1] in ((), (MODEL_FOLDER,))
            if parts and is_needed and not member.is_dir():
                members[package.joinpath(*parts)] = member
        if sum(member.file_size for member in members.values()) > shutil.disk_usage(package).free:
            raise RareError(f"{archive}: there is no room to unpack it in {package.parents[1]}")
        for path, member in members.items():
            with zipped.open(member) as packed, path.open("wb") as file:
                shutil.copyfileobj(packed, file)
    if find_package(package) is None:
        raise RareError(
            f"{archive}: holds no {_METADATA} and {MODEL_FOLDER}/{CTRANSLATE2_WEIGHTS}; "
            "give an Argos package for translation"
        )
