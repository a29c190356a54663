"""An output that is there already is brought up to date, and keeps all that it has translated."""

import polib
import pytest
from documents import Translator, translated
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from fairseq_rare._errors import RareError

HEADER = r"""msgid ""
msgstr ""
"Last-Translator: Eva\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Language: de\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

"""
MACHINE = "# Machine translation by fairseq-rare\n"


def update(folder, suffix, template, output, translate=None, **options):
    existing = folder / f"de{suffix}"
    existing.write_bytes(output if isinstance(output, bytes) else output.encode())
    path = folder / f"template{suffix}"
    return translated(path, template, translate, accept=False, existing=existing, **options)


def template_of(*messages):
    return "".join(f'msgid "{message}"\nmsgstr ""\n\n' for message in messages)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_translations_and_comments_stay_and_the_template_gives_the_rest(tmp_path, newline):
    template = '#: new.c:2\nmsgid "Open"\nmsgstr ""\n\n' + template_of("New", "Back")
    output = (
        '# Keep it short.\n#: old.c:1\n#, max-length:9\nmsgid "Open"\nmsgstr "Öff" "nen"\n\n'
        '# Mine.\n#: old.c:2\n#, fuzzy\n#| msgid "Go"\nmsgid "Gone"\nmsgstr "Weg"\n\n'
        'msgid "Never translated"\nmsgstr ""\n\n'
        '#~ msgid "Back"\n#~ msgstr "Zurück"\n\n#~ msgid "Old"\n#~ msgstr "Alt"\n'
    )
    expected = HEADER + (
        '# Keep it short.\n#: new.c:2\n#, max-length:9\nmsgid "Open"\nmsgstr "Öff" "nen"\n\n'
        f'{MACHINE}#, fuzzy\nmsgid "New"\nmsgstr "NEW"\n\n'
        'msgid "Back"\nmsgstr "Zurück"\n\n'
        '# Mine.\n#, fuzzy\n#~| msgid "Go"\n#~ msgid "Gone"\n#~ msgstr "Weg"\n\n'
        '#~ msgid "Old"\n#~ msgstr "Alt"\n'
    )
    output, expected = ((text).replace("\n", newline) for text in (HEADER + output, expected))
    translate = Translator()
    assert update(tmp_path, ".po", template, output, translate) == expected
    assert translate.segments == ["New"]
    assert update(tmp_path, ".po", template, expected) == expected


def test_an_output_in_another_charset_is_read_as_it_declares(tmp_path):
    output = HEADER.replace("UTF-8", "ISO-8859-1") + 'msgid "Open"\nmsgstr "Öffnen"\n'
    template = template_of("Open", "Łódź").encode()
    updated = update(tmp_path, ".po", template, output.encode("latin-1")).decode()
    assert [entry.msgstr for entry in polib.pofile(updated)] == ["Öffnen", "ŁÓDŹ"]


def test_a_translation_whose_plural_or_format_has_changed_stays_as_fuzzy(tmp_path):
    template = 'msgid "file"\nmsgid_plural "files"\nmsgstr[0] ""\nmsgstr[1] ""\n\n'
    template += template_of("day") + '#, c-format\nmsgid "Hi %s"\nmsgstr ""\n'
    output = 'msgid "file"\nmsgstr "Datei"\n\nmsgid "Hi %s"\nmsgstr "Hallo"\n\n'
    output += 'msgid "day"\nmsgid_plural "days"\nmsgstr[0] "Tag"\nmsgstr[1] "Tage"\n'
    file, day, hello = polib.pofile(update(tmp_path, ".po", template, HEADER + output))
    assert file.msgstr_plural == {0: "Datei", 1: "FILES"}
    assert (day.msgstr, day.tcomment, hello.msgstr) == ("Tag", 'Replaced: "Tage"', "Hallo")
    assert file.fuzzy and day.fuzzy and hello.fuzzy


def test_the_inputs_translation_replaces_only_an_unreviewed_machines(tmp_path):
    template = 'msgid "a"\nmsgstr "input"\n\nmsgid "b"\nmsgstr "input"\n'
    output = f'{MACHINE}#, fuzzy\nmsgid "a"\nmsgstr "raw"\n\n{MACHINE}msgid "b"\nmsgstr "read"\n'
    entries = polib.pofile(update(tmp_path, ".po", template, HEADER + output))
    assert [(entry.msgstr, entry.fuzzy) for entry in entries] == [("input", False), ("read", False)]


def test_an_output_for_another_language_is_refused(tmp_path):
    with pytest.raises(RareError, match="de.po, line 5: the file is for fr"):
        update(tmp_path, ".po", template_of("a"), HEADER.replace(": de", ": fr"))


def xliff_of(*units):
    body = "".join(f"\n  {unit}" for unit in units)
    file = f'<file original="a" source-language="en"><body>{body}\n</body></file>'
    return f'<xliff version="1.2">{file}</xliff>'


def unit(identifier, source, rest=""):
    return f'<trans-unit id="{identifier}"><source>{source}</source>{rest}</trans-unit>'


def targets_of(xliff):
    units = etree.fromstring(xliff.encode()).iter("trans-unit")
    return {each.get("id"): each.findtext("target") for each in units}


def test_xliff_units_are_carried_over_whole_and_obsolete_ones_can_come_back(tmp_path):
    reviewed = '<target state="final">Öffnen</target><note>Mine</note>'
    output = xliff_of(unit(1, "Open", reviewed), unit(2, "Go --on", "<target>Los --on</target>"))
    template = xliff_of(unit(1, "New"), unit(2, "Open"))
    updated = update(tmp_path, ".xlf", template, output)
    assert targets_of(updated) == {"1": "NEW", "2": "Öffnen"}
    assert unit(2, "Open", reviewed) in updated and "Los -" in updated
    assert update(tmp_path, ".xlf", template, updated) == updated
    restored = update(tmp_path, ".xlf", xliff_of(unit(9, "Go --on")), updated)
    assert targets_of(restored) == {"9": "Los --on"}


def test_a_translation_is_not_used_for_a_changed_source_or_another_context(tmp_path):
    output = xliff_of(unit("verb", "Open", "<target>Öffnen</target>"))
    updated = update(
        tmp_path, ".xlf", xliff_of(unit("verb", "Shut"), unit("state", "Open")), output
    )
    assert targets_of(updated) == {"verb": "SHUT", "state": "OPEN"} and "Öffnen" in updated


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from("abcde"), min_size=1, unique=True), max_size=4))
def test_no_series_of_templates_loses_a_persons_translation(tmp_path_factory, templates):
    folder = tmp_path_factory.mktemp("series")
    po = HEADER + "".join(f'msgid "{name}"\nmsgstr "mein {name}"\n\n' for name in "abc")
    xliff = xliff_of(*(unit(name, name, f"<target>mein {name}</target>") for name in "abc"))
    for names in [*templates, "abc"]:
        po = update(folder, ".po", template_of(*names), po)
        xliff = update(folder, ".xlf", xliff_of(*(unit(name, name) for name in names)), xliff)
    expected = {name: f"mein {name}" for name in "abc"}
    assert {e.msgid: e.msgstr for e in polib.pofile(po).translated_entries()} == expected
    assert targets_of(xliff) == expected


@pytest.mark.parametrize("source", ['Go <ph id="1">%d</ph>', 'Go <ph id="1">%s</ph> '])
def test_the_templates_source_is_never_replaced_by_one_that_is_only_like_it(tmp_path, source):
    output = xliff_of(unit(1, 'Go <ph id="1">%s</ph>', '<target>Los <ph id="1">%s</ph></target>'))
    updated = update(tmp_path, ".xlf", xliff_of(unit(1, source)), output)
    assert f"<source>{source}</source>" in updated and targets_of(updated) == {"1": "GO "}
