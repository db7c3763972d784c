"""Runs the jobs that clang has planned, with pyllc for those that would make code."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
from typing import TYPE_CHECKING

from pyllc.driver.cc.plan import Job, Kind
from pyllc.driver.cc.translation import front_end, pyllc_flags
from pyllc.ir.llvm import ForkedParse
from pyllc.support.diagnostics import report
from pyllc.support.errors import CompileError
from pyllc.support.processes import can_fork, cause_of_death
from pyllc.support.toolchain import Toolchain

if TYPE_CHECKING:
    from pyllc.driver.files import Compiler
    from pyllc.support.options import Options


class Build:
    """`own_flags` are those of `-Xpyllc`. `folder` is for the files between the jobs."""

    def __init__(self, toolchain: Toolchain, own_flags: list[str], folder: str, for_cxx: bool) -> None:
        self.toolchain = toolchain
        self.own_flags = own_flags
        self.for_cxx = for_cxx
        self.bitcode = os.path.join(folder, "module.bc")
        self.prints_commands = "-v" in toolchain.args or "-###" in toolchain.args
        self.runs_commands = "-###" not in toolchain.args
        self._languages: dict[str, str] = {}  # By a job's output: that of the source that it comes from.
        self._compiler: Compiler | None = None
        self._options: Options | None = None  # Of the latest compilation.

    def run(self, jobs: list[Job]) -> bool:
        """Gives whether all went well. As with `cc`, an error ends the work on its own source alone."""
        commands = [self._other_command(job) for job in jobs]  # A missing tool is named before any work is done.
        missing: set[str] = set()
        for job, command in zip(jobs, commands, strict=True):
            self._languages[job.output] = self._languages.get(job.source) or job.value("-x")
            if not missing.isdisjoint(job.command) or not self._run_job(job, command):
                missing.add(job.output or job.source)
        if self._compiler is not None and self._options is not None and not missing:
            self._compiler.write_report(self._options)
        return not missing

    def _run_job(self, job: Job, command: list[str]) -> bool:
        try:
            return self._execute(command) if command else self._compile(job)
        except CompileError as error:
            report(error)
            return False

    def _other_command(self, job: Job) -> list[str]:
        """Nothing for a job of pyllc's."""
        if job.kind is Kind.ASSEMBLE:
            return self.toolchain.assembler(job.command, job.source, job.output)
        if job.kind is Kind.LINK:
            return self.toolchain.linker(job.command, self.for_cxx)
        return [] if job.kind is Kind.COMPILE else job.command

    def _show(self, command: list[str]) -> None:
        if self.prints_commands:
            print(f" {shlex.join(command)}", file=sys.stderr, flush=True)

    def _execute(self, command: list[str]) -> bool:
        self._show(command)
        return not self.runs_commands or _succeeds(_start(command), command)

    def _compile(self, job: Job) -> bool:
        language = self._languages[job.output]
        command = front_end(job, self.toolchain.front_end_flags(job.value("-x")), self.bitcode)
        flags = [*pyllc_flags(job), *self.toolchain.pyllc_flags(language), *self.own_flags]
        self._show(command)
        self._show(["pyllc", *flags, self.bitcode, "-o", job.output])
        if not self.runs_commands:
            return True
        clang = _start(command)
        try:
            compiler, options = self._load_compiler(flags)  # While clang works.
        finally:
            succeeded = _succeeds(clang, command)
        if succeeded:
            with open(self.bitcode, "rb") as stream:
                compiler.compile(stream.read(), "<stdin>" if job.source == "-" else job.source, options, job.output)
        return succeeded

    def _load_compiler(self, flags: list[str]) -> tuple[Compiler, Options]:
        parse = ForkedParse() if can_fork() and self._compiler is None else None
        from pyllc.driver.arguments import options_from
        from pyllc.driver.files import Compiler

        self._compiler = self._compiler or Compiler(parse)
        self._options = options_from(flags)
        return self._compiler, self._options


def _start(command: list[str]) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(command)
    except OSError as error:
        raise CompileError(f"cannot run {command[0]}: {error.strerror}") from None


def _succeeds(process: subprocess.Popen[bytes], command: list[str]) -> bool:
    """A program that fails has said why, unless it was killed."""
    status = process.wait()
    if status < 0:
        raise CompileError(f"{command[0]} died ({cause_of_death(status)})")
    return status == 0
