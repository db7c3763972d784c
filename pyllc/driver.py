"""Bytes in, text out. LLVM parses in a child process while this one imports the compiler."""

from __future__ import annotations

import gc
import re
from importlib import import_module

from pyllc.errors import CompileError
from pyllc.ir.llvm import Parse
from pyllc.options import Options
from pyllc.targets import TARGETS, Entry


def find_target(options: Options, triple: str) -> Entry:
    wanted = options.march or (options.mtriple or triple).partition("-")[0]
    for entry in TARGETS:
        if wanted in entry.architectures:
            return entry
    raise CompileError(f"unknown target '{wanted}'; the choices are {', '.join([entry.name for entry in TARGETS])}")


def compile_bytes(data: bytes, options: Options) -> str:
    stated = re.search(rb'^target triple = "(.*?)"', data, re.MULTILINE)
    entry = find_target(options, stated[1].decode() if stated else "")
    parse = Parse(data, entry.layout)
    gc.disable()
    from pyllc.ir.reader import read_module
    from pyllc.session import Session

    target = import_module(f"pyllc.targets.{entry.name}.target").TARGET
    session = Session(read_module(parse.text()), target, options)
    gc.freeze()
    return session.run()
