"""What passes do to lists of registers, instructions and blocks, most of which are very short."""

from __future__ import annotations

from typing import Final, TypeVar

Item = TypeVar("Item")
SHORT: Final = 8  # Up to this length, searching a list is quicker than making a dictionary.


def distinct(items: list[Item]) -> list[Item]:
    """Each once, in order; perhaps in the same list. The items must be equal to themselves alone."""
    if len(items) <= SHORT and not _has_repeat(items):
        return items
    return list(dict.fromkeys(items))


def _has_repeat(items: list[Item]) -> bool:
    for later in range(1, len(items)):
        for earlier in range(later):
            if items[earlier] is items[later]:
                return True
    return False
