"""The base of the objects that travel from a worker to its parent."""

from __future__ import annotations

from typing import Any


class Plain:
    """Its attributes are the arguments of its constructor, in order. That lets a compiled class be pickled."""

    def __reduce__(self) -> tuple[Any, ...]:
        instance: Any = self
        return type(self), tuple((instance.__getstate__() or {}).values())
