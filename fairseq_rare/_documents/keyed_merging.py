"""Pair the keys of a source with those of its translation, and add to it the keys that it lacks.

The source comes as a template, which already has the plural forms of the target language.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace

from .keyed_tree import Indentation, Resource, Shape, key_in_group, line_break_of
from .ledger import Author, EntryState, LedgerEntry, digest, state_of


@dataclass(frozen=True)
class KeyPair:
    """A value of the template, and what the translation has for it."""

    template: Resource
    key: str
    existing: Resource | None = None
    entry: LedgerEntry | None = None

    @property
    def state(self) -> EntryState | None:
        """Return None if there is no translation. Extractors write an empty text for a new key."""
        assert self.template.value
        if not self.existing or not self.existing.value:
            return None
        source, translation = self.template.value.text, self.existing.value.text
        if source and not translation:
            return None
        return state_of(self.entry, source, translation)


class MergedTree:
    """The translation's tree, with the template's resources where it has none."""

    def __init__(
        self,
        template: Resource,
        existing: Resource | None,
        entries: Mapping[str, LedgerEntry],
        indentation: Indentation,
    ) -> None:
        self._indentation = indentation if existing else None
        self.pairs: dict[Resource, KeyPair] = {}
        """This has each value of `root` that the template has too."""
        self.problems: dict[Resource, str] = {}
        """This has each resource of `root` that stays though it does not fit the template."""
        self.old_entries: dict[Resource, LedgerEntry] = {}
        """This has the ledger's entry for each value of the translation, wherever it has moved."""
        self.left: list[Resource] = []
        """These are the resources of `root` whose keys the template does not have."""
        if existing:
            for key, resource in existing.walk():
                if key in entries:
                    text = resource.value.text if resource.value else ""
                    self.old_entries[resource] = entries[key].side_for(text)
        self.root = self._merged(template, existing, "", 0)

    def _merged(
        self, template: Resource, existing: Resource | None, key: str, depth: int
    ) -> Resource:
        if existing is None:
            return self._added(template, key, depth)
        if template.shape is not existing.shape:
            if self._is_ours(existing):
                return self._added_beside(template, [existing], key, depth)
            if not template.is_optional:
                self.problems[existing] = "has another structure than in the source, and stays"
            return existing
        if template.shape is Shape.VALUE:
            self.pairs[existing] = KeyPair(template, key, existing, self.old_entries.get(existing))
            return existing

        if template.shape is Shape.GROUP:
            children = self._merged_group(template, existing, key, depth)
        elif self._can_pair_items(template, existing):
            children = self._merged_list(template, existing, key, depth)
        else:
            counts = f"{len(existing.children)} items, but the source has {len(template.children)}"
            if not template.is_optional:
                self.problems[existing] = f"has {counts}, so they cannot be paired, and stay"
            return existing
        tail = existing.tail
        if children and not existing.children and not tail.strip():
            assert self._indentation
            tail = self._indentation.applied_to(template.tail, depth)
        return replace(existing, children=children, tail=tail)

    def _added(self, template: Resource, key: str, depth: int) -> Resource:
        added = replace(template)
        if self._indentation:
            added = self._indentation.adopt(template, depth)
        added.children = []
        for index, child in enumerate(template.children):
            added.children.append(self._added(child, template.key_of_child(key, index), depth + 1))
        if template.shape is Shape.VALUE:
            self.pairs[added] = KeyPair(template, key)
        return added

    def _added_beside(
        self, template: Resource, siblings: list[Resource], key: str, depth: int
    ) -> Resource:
        added = self._added(template, key, depth)
        if siblings:
            added.lead = line_break_of(siblings[-1].lead)
        return added

    def _merged_group(
        self, template: Resource, existing: Resource, key: str, depth: int
    ) -> list[Resource]:
        """Keep the translation's order, and put a new key after the one before it in the source."""
        by_name = {child.name: child for child in existing.children}
        first: list[Resource] = []
        runs = {child.name: [child] for child in existing.children}
        run = first
        for child in template.children:
            child_key = key_in_group(key, child.name)
            if child.name in by_name:
                run = runs[child.name]
                run[0] = self._merged(child, by_name[child.name], child_key, depth + 1)
            elif not child.is_optional:
                run.append(self._added_beside(child, existing.children, child_key, depth + 1))
        names = {child.name for child in template.children}
        self.left += [child for child in existing.children if child.name not in names]
        children = first
        for run in runs.values():
            children.extend(run)
        return children

    def _can_pair_items(self, template: Resource, existing: Resource) -> bool:
        if len(existing.children) in (0, len(template.children)):
            return True
        return any(resource in self.old_entries for _, resource in existing.walk())

    def _merged_list(
        self, template: Resource, existing: Resource, key: str, depth: int
    ) -> list[Resource]:
        """Give each item its old translation, though the source may have put it in a new place."""
        partners = self._partners_by_source(template, existing)
        taken = set(partners.values())
        children = []
        for index, item in enumerate(template.children):
            partner = partners.get(item)
            has_old_item = index < len(existing.children)
            if not partner and has_old_item and existing.children[index] not in taken:
                partner = existing.children[index]  # The item's text has changed in its place.
                taken.add(partner)
            if partner:
                children.append(self._merged(item, partner, f"{key}/{index}", depth + 1))
            else:
                added = self._added_beside(item, existing.children, f"{key}/{index}", depth + 1)
                children.append(added)
        for item in existing.children:
            if item not in taken and not self._is_ours(item):
                self.problems[item] = "is no longer in the source's list; delete it from the end"
                children.append(item)
        return children

    def _partners_by_source(
        self, template: Resource, existing: Resource
    ) -> dict[Resource, Resource]:
        """Pair the items whose sources, as the ledger has them, are still the same."""
        waiting: dict[tuple[str, ...], deque[Resource]] = {}
        for item in existing.children:
            known = [each for _, each in item.walk() if each in self.old_entries]
            sources = tuple(sorted(self.old_entries[each].source for each in known))
            waiting.setdefault(sources, deque()).append(item)
        partners = {}
        for item in template.children:
            values = [each.value for _, each in item.walk() if each.value]
            sources = tuple(sorted(digest(value.text) for value in values))
            if waiting.get(sources):
                partners[item] = waiting[sources].popleft()
        return partners

    def _is_ours(self, existing: Resource) -> bool:
        """Tell whether a resource holds nothing that a person wrote."""
        return not any(self.is_by_a_person(resource) for _, resource in existing.walk())

    def is_by_a_person(self, resource: Resource) -> bool:
        """Tell whether a resource of the translation is a value that a person wrote."""
        if not resource.value or not resource.value.text:
            return False
        entry = self.old_entries.get(resource)
        if not entry or entry.author is Author.PERSON:
            return True
        return entry.translation != digest(resource.value.text)
