"""A target with one set of features, as the passes see it."""

from __future__ import annotations

from pyllc.codegen.target import Backend
from pyllc.isel.target import Lowering
from pyllc.mir.machine import Machine


class Subtarget:
    """What machine IR, the GlobalISel stages and the later passes each need of a target."""

    def __init__(self, machine: Machine, lowering: Lowering, backend: Backend) -> None:
        self.machine = machine
        self.lowering = lowering
        self.backend = backend
