"""A name that starts with a mark keeps the space before it, which decoders take away."""

import re

import pytest
from functions import table, wrap


def decoder(sentence):
    """Copy a sentence as a subword model does, with no space before a mark."""
    return re.sub(r" ([.!?,])", r"\1", sentence.replace("Use", "Nimm"))


def decoder_without_braces(sentence):
    """Lose the braces too, so that a placeholder gets through only by its substitute."""
    return re.sub("[{}]", "", decoder(sentence))


@pytest.mark.parametrize(
    "rest",
    [
        ".%(ext)s",
        "a .%(ext)s file",
        ".%s or .%s files.",
        "%(format)s .%(ext)s now.",
        "%(name)s.%(ext)s or a .%(ext)s file.",
        "a .7z, .c or .Rprofile file.",
        "these: .png, .jpg (or .gif).",
        "the .env file, not config.env.",
        ".<b>txt</b> now.",
        "./configure or ../configure now.",
        "?%(query)s or !important here.",
    ],
)
def test_a_name_that_starts_with_a_mark_is_spaced_as_in_the_source(rest):
    assert wrap(decoder).translate(f"Use {rest}") == f"Nimm {rest}"


@pytest.mark.parametrize(
    "rest", [".{ext}", "{format} .{ext} now.", "{name}.{ext} or a .{other} file.", "?{query} here."]
)
def test_a_mark_before_a_substitute_keeps_its_space(rest):
    translator = wrap(decoder_without_braces)
    assert translator.translate(f"Use {rest}") == f"Nimm {rest}"


def test_a_full_stop_is_not_taken_for_the_dot_of_a_name_that_has_moved():
    def reordering(sentence):
        return re.sub(r"Give \{?(\w+)\}? \.NET\.", r"Gib .NET an \1.", sentence)

    assert wrap(reordering).translate("Give {user} .NET.") == "Gib .NET an {user}."


@pytest.mark.parametrize(
    ("source", "output", "languages"),
    [
        ("Use a .%s file.", "Nimm eine (.%s) Datei.", "en de"),
        ("Use a .%s file.", 'Nimm eine ".%s"-Datei.', "en de"),
        ("Use report.%s or a .%s file.", "Nimm Bericht.%s oder eine .%s-Datei.", "en de"),
        ("Attendez .5 secondes.", "Wait 0.5 seconds.", "fr en"),
        ("Il part (quelle chance !) demain.", "He leaves (what luck!) tomorrow.", "fr en"),
    ],
)
def test_no_space_is_put_where_none_was_lost(source, output, languages):
    assert wrap(table({source: output}), *languages.split()).translate(source) == output
