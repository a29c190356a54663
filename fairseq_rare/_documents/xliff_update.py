"""Bring an XLIFF file up to date with its template.

The template gives the files, the groups and the order. A unit that the output has translated is
carried over whole, with its notes and states. XLIFF has no obsolete units, so one that has left
the template is kept in a comment, where no tool takes it for a message.
"""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from .._errors import RareError
from .document import is_own_note
from .languages import Locales
from .source import LINE_END, Source, SourceEdit, in_order, insertion
from .tree import Element, line_break_before, set_attribute, set_content
from .xliff_inline import local_name, text_with_tags, visible_text
from .xliff_units import AUTHOR, Unit, XliffFile

_OBSOLETE_START = f"<!-- {AUTHOR}: obsolete "
_OBSOLETE = re.compile(rf"{_OBSOLETE_START}(?P<unit>.*?) -->", re.S)
_ESCAPED_HYPHENS = "-&#45;"
"""A comment cannot hold two hyphens in a row, so they are written like this."""
_NATIVE_CODE_ELEMENTS = ("ph", "bpt", "ept", "it", "data")
_TEMPLATES_ATTRIBUTES = ("id", "resname", "name", "translate", "maxwidth", "size-unit")
"""The template decides these attributes of a unit, and the output the others."""


@dataclass(frozen=True)
class UpdatedXliff:
    file: XliffFile
    newly_obsolete: int
    """This many translated units have just left the template."""


def update_xliff(output: XliffFile, template: XliffFile, languages: Locales) -> UpdatedXliff:
    """Return the template's units with the output's translations."""
    if (output.is_version_2, output.prefix) != (template.is_version_2, template.prefix):
        raise RareError(
            f"{output.source.path}: is another kind of XLIFF than {template.source.path}, so its "
            "translations cannot be kept; name another output"
        )
    if _outline(output) == _outline(template):
        # Nothing has come or gone, so the output keeps even what lies outside its units.
        edits = []
        for old, new in zip(output.units, template.units, strict=True):
            if _takes_precedence(new, old, output):
                edits.append(_replacement(old, new, template.source, output.source))
        return UpdatedXliff(_edited(output.source, edits, output.source), 0)

    revived = XliffFile(replace(output.source, text=_OBSOLETE.sub(_revive, output.source.text)))
    partners = _pair_units(revived, template)
    edits = _carry_over_files(revived, template, languages)
    for new in template.units:
        partner = partners.get(new.element)
        if partner is None or _takes_precedence(new, partner, revived):
            continue
        if _holds_work(partner, revived):
            edits.append(_replacement(new, partner, revived.source, template.source))

    claimed = {unit.element for unit in partners.values()}
    left = [unit for unit in revived.units if unit.element not in claimed and unit.is_translated]
    edits.extend(_keep_as_obsolete(left, revived, template))
    were_current = {_identity(unit) for unit in output.units}
    newly_obsolete = sum(_identity(unit) in were_current for unit in left)
    return UpdatedXliff(_edited(template.source, edits, output.source), newly_obsolete)


def _edited(source: Source, edits: list[SourceEdit], output: Source) -> XliffFile:
    """Parse the edited text. Errors name the output, which that text is to become."""
    return XliffFile(replace(source, path=output.path, text=source.edited(edits)))


def _revive(comment: re.Match[str]) -> str:
    return comment["unit"].replace(_ESCAPED_HYPHENS, "--")


def _file_name(file: Element) -> str:
    return file.attributes.get("id") or file.attributes.get("original", "")


def _source_text(unit: Unit) -> str:
    """Return a unit's source, however it is segmented, and then the native code of its tags."""
    parts = [text_with_tags(pair.source) for pair in unit.pairs]
    code_holders = [pair.source for pair in unit.pairs]
    code_holders += [each for each in unit.element.elements() if local_name(each) == "originalData"]
    for holder in code_holders:
        for element in holder.descendants():
            if local_name(element) in _NATIVE_CODE_ELEMENTS:
                parts.append(visible_text(element))
    return "".join(parts)


def _identity(unit: Unit) -> Hashable:
    return _file_name(unit.file), unit.element.attributes.get("id"), _source_text(unit)


def _identity_in_any_file(unit: Unit) -> Hashable:
    return unit.element.attributes.get("id"), _source_text(unit)


def _identity_under_any_id(unit: Unit) -> Hashable:
    """Some tools number the units anew each time. An id that is a name tells the context."""
    attributes = unit.element.attributes
    name = attributes.get("resname") or attributes.get("name")
    identifier = attributes.get("id", "")
    if not name and not identifier.isdecimal():
        name = identifier
    return name, _source_text(unit)


def _outline(file: XliffFile) -> list[Hashable]:
    return [(_identity(unit), unit.settings) for unit in file.units]


def _pair_units(output: XliffFile, template: XliffFile) -> dict[Element, Unit]:
    """Find the output's unit for each of the template's, by ever looser identities."""
    identities: list[Callable[[Unit], Hashable]] = [
        _identity,
        _identity_in_any_file,
        _identity_under_any_id,
    ]
    partners: dict[Element, Unit] = {}
    for identity in identities:
        claimed = {unit.element for unit in partners.values()}
        unclaimed: dict[Hashable, deque[Unit]] = defaultdict(deque)
        for unit in output.units:
            if unit.element not in claimed:
                unclaimed[identity(unit)].append(unit)
        for unit in template.units:
            if unit.element not in partners and unclaimed[identity(unit)]:
                partners[unit.element] = unclaimed[identity(unit)].popleft()
    return partners


def _holds_work(unit: Unit, file: XliffFile) -> bool:
    return unit.is_translated or bool(file.notes_of(unit))


def _takes_precedence(new: Unit, old: Unit, output: XliffFile) -> bool:
    """The input's translation only replaces none, or a machine's that no one has reviewed."""
    if not new.is_translated:
        return False
    if not old.is_translated:
        return True
    is_machines = any(is_own_note(visible_text(note)) for note in output.notes_of(old))
    is_unreviewed = all(pair.needs_review for pair in old.pairs if pair.is_translated)
    is_finished = not any(pair.needs_review for pair in new.pairs)
    return is_machines and is_unreviewed and is_finished


def _replacement(place: Unit, unit: Unit, origin: Source, destination: Source) -> SourceEdit:
    """Return the edit that puts a unit of another file in the place of one."""
    edits = []
    for name in _TEMPLATES_ATTRIBUTES:
        value = place.element.attributes.get(name)
        if value is not None and value != unit.element.attributes.get(name):
            edits.append(set_attribute(origin, unit.element, name, value))
    text = origin.excerpt(unit.element.start, unit.element.end, in_order(edits))
    return SourceEdit(
        place.element.start, place.element.end, LINE_END.sub(destination.newline, text)
    )


def _carry_over_files(
    output: XliffFile, template: XliffFile, languages: Locales
) -> list[SourceEdit]:
    """Carry over the target language, the namespaces that units may use, and files' headers."""
    source = template.source
    _, target_name = template.language_attributes
    target_lang = languages.target_tag
    for holder in output.language_holders:
        if languages.is_target(holder.attributes.get(target_name, "")):
            target_lang = holder.attributes[target_name]
    edits = []
    for holder in template.language_holders:
        edits.append(set_attribute(source, holder, target_name, target_lang))

    namespaces = {}
    for element in [output.root, *output.files]:
        for name, value in element.attributes.items():
            if name.startswith("xmlns:") and name not in template.root.attributes:
                namespaces[name] = value
    for name, value in namespaces.items():
        edits.append(set_attribute(source, template.root, name, value))

    old_files = {_file_name(file): file for file in output.files}
    for file in template.files:
        old_file = old_files.get(_file_name(file))
        if old_file:
            edits.extend(_carry_over_header(old_file, output, file, template))
    return edits


def _carry_over_header(
    old_file: Element, output: XliffFile, file: Element, template: XliffFile
) -> list[SourceEdit]:
    """Keep a file's header, or its notes in version 2, where the template has none."""
    name = "notes" if template.is_version_2 else "header"
    header = output.child(old_file, name)
    body = next(template.children(file, "body", "group", "unit"), None)
    if not header or not body or template.child(file, name):
        return []
    text = LINE_END.sub(template.source.newline, output.source.text[header.start : header.end])
    return [insertion(body.start, text + line_break_before(template.source, body))]


def _keep_as_obsolete(
    units: list[Unit], output: XliffFile, template: XliffFile
) -> list[SourceEdit]:
    """Return edits that put the units into comments, after the last unit of their file."""
    if units and not template.files:
        raise template.source.error(template.root.start, "there is no <file>; export it again")
    files = {_file_name(file): file for file in template.files}
    comments: dict[Element, list[str]] = defaultdict(list)
    for unit in units:
        text = output.source.text[unit.element.start : unit.element.end]
        text = LINE_END.sub(template.source.newline, text).replace("--", _ESCAPED_HYPHENS)
        file = files.get(_file_name(unit.file), template.files[-1])
        comments[file].append(f"{_OBSOLETE_START}{text} -->")

    edits = []
    for file, texts in comments.items():
        body = template.child(file, "body") or file
        children = list(body.elements())
        if children:
            line_break = line_break_before(template.source, children[-1])
            edits.append(insertion(children[-1].end, line_break + line_break.join(texts)))
        else:
            edits.append(set_content(body, "".join(texts)))
    return edits
