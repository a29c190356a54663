"""What becomes of a translation whose key has left the source.

A person's moves to a new key that has the same source, or else stays. A machine's is dropped.
"""

from __future__ import annotations

from collections import deque
from dataclasses import replace

from .keyed_merging import MergedTree
from .keyed_tree import WHITE_SPACE, Resource
from .ledger import digest


def settle_left_keys(tree: MergedTree) -> None:
    moved = _move_to_renamed_keys(tree)
    dropped = set()
    for left in tree.left:
        # A plural or a message's object is of no use in part, so it stays or goes as a whole.
        held = [resource for _, resource in left.walk()]
        is_known = any(resource in tree.old_entries for resource in held)
        if is_known and not any(tree.is_by_a_person(each) and each not in moved for each in held):
            dropped.add(left)
    for _, resource in tree.root.walk():
        if not dropped.isdisjoint(resource.children):
            _drop_children(resource, dropped)


def _move_to_renamed_keys(tree: MergedTree) -> set[Resource]:
    """Fill empty keys with what a person wrote for the same source, and return those values."""
    waiting: dict[tuple[str, str], deque[Resource]] = {}
    for left in tree.left:
        for _, resource in left.walk():
            if resource in tree.old_entries and tree.is_by_a_person(resource):
                for ending in {"", _ending_of(resource)}:
                    source = tree.old_entries[resource].source
                    waiting.setdefault((source, ending), deque()).append(resource)

    moved: set[Resource] = set()
    for resource, pair in tree.pairs.items():
        template = pair.template
        if pair.state or not template.value:
            continue
        # Several forms of a plural have one source, so only their names tell them apart.
        ending = _ending_of(template) if template.form else ""
        candidates = waiting.get((digest(template.value.text), ending), deque())
        while candidates and candidates[0] in moved:
            candidates.popleft()
        if candidates:
            old = candidates.popleft()
            assert old.value
            moved.add(old)
            resource.opening = old.value.opening_when_moved(old.opening, resource.opening)
            resource.content, resource.value = old.content, old.value
            tree.pairs[resource] = replace(pair, existing=old, entry=tree.old_entries[old])
    return moved


def _ending_of(form: Resource) -> str:
    return form.name.rpartition("_")[2]


def _drop_children(parent: Resource, dropped: set[Resource]) -> None:
    """The comments before a child stay, since they may be a person's, or head a whole section."""
    children: list[Resource] = []
    comments = ""
    for child in parent.children:
        if child in dropped:
            if child.lead.strip(WHITE_SPACE):
                comments = _followed_by(comments, child.lead)
            continue
        if not children and not comments and not child.lead.strip(WHITE_SPACE):
            first_lead = parent.children[0].lead
            child.lead = child.lead if first_lead.strip(WHITE_SPACE) else first_lead
        child.lead, comments = _followed_by(comments, child.lead), ""
        children.append(child)
    parent.children, parent.tail = children, _followed_by(comments, parent.tail)


def _followed_by(comments: str, space: str) -> str:
    """A comment may reach to the end of its line, so a line end has to stay after it."""
    if space.startswith(("\r", "\n")):
        return comments.rstrip(WHITE_SPACE) + space
    return comments + space
