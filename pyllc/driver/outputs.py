"""Chooses who writes a module's output: the text writer, pyllc's own assembler, or an external one."""

from __future__ import annotations

import time
from collections.abc import Callable

from pyllc.driver.session import Session
from pyllc.ir.module import Data
from pyllc.ir.reader import read_module
from pyllc.mir.text.saved import SavedFile
from pyllc.pipeline.report import Report
from pyllc.pipeline.target import Target
from pyllc.support.errors import AssemblyError, CompileError
from pyllc.support.options import Options


class Outputs:
    """`text` is the module as LLVM prints it, but for the arrays whose bytes are in `blobs`."""

    def __init__(
        self,
        text: str,
        blobs: dict[str, bytes],
        target: Target,
        march: str,
        options: Options,
        saved: SavedFile,
        progress: Callable[[float], None] | None,
    ) -> None:
        self.text = text
        self.blobs = blobs
        self.target = target
        self.march = march
        self.options = options
        self.saved = saved
        self.progress = progress

    def produce(self) -> tuple[bytes, Report]:
        options = self.options
        if options.filetype != "obj" or options.stops_early:
            return self._run(self._session(encodes=False))
        if options.assembler or options.no_integrated_as:
            return self._assemble_externally(None)
        try:
            return self._run(self._session(encodes=True))
        except AssemblyError as refusal:
            return self._assemble_externally(refusal)

    def _session(self, encodes: bool) -> Session:
        """Each has a module of its own, as a run changes it."""
        start = time.perf_counter()
        module = read_module(self.text)
        for name, data in self.blobs.items():
            module.globals[name].value = Data(module.globals[name].type, data)
        session = Session(module, self.target, self.options, self.saved, encodes)
        session.report.times["(read the module)"] = time.perf_counter() - start
        if self.options.html:
            from pyllc.tools.page.recorder import Recorder

            session.compiler.new_watcher = Recorder
        return session

    def _run(self, session: Session) -> tuple[bytes, Report]:
        return session.run(self.march, self.progress), session.report

    def _assemble_externally(self, refusal: AssemblyError | None) -> tuple[bytes, Report]:
        """`refusal` says why pyllc's own assembler did not do, if it was tried."""
        session = self._session(encodes=False)
        assembler = self.target.external_assembler(
            session.subtargets.cpu, session.features(), session.subtargets.triple
        )
        if assembler is None and refusal is not None:
            raise refusal
        if assembler is None:  # The target has none, so the flags that choose one mean nothing.
            return self._run(self._session(encodes=True))
        try:
            program = assembler.find(self.options.assembler)
            text, report = self._run(session)
            return assembler.run(program, text.decode(errors="surrogateescape")), report
        except CompileError as failure:
            if refusal is None:
                raise
            refusal.message += f"\nAn external assembler did not help: {failure.message}"
            raise refusal from None
