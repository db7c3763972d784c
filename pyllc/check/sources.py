"""Loads pyllc from its Python sources, even where mypyc has compiled it.

The prover runs the compiler's own code on symbolic numbers and registers, which compiled code would refuse.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from types import ModuleType


class SourceFinder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if not name.startswith("pyllc."):
            return None
        stems = [os.path.join(folder, name.rpartition(".")[2]) for folder in path or []]
        files = [file for stem in stems for file in (f"{stem}.py", os.path.join(stem, "__init__.py"))]
        return next((spec_from_file_location(name, file) for file in files if os.path.isfile(file)), None)


def use_sources() -> None:
    """For the modules that are imported from now on, so it must come before any of the core."""
    sys.meta_path.insert(0, SourceFinder())
