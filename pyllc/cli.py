"""The `pyllc` command."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from pyllc.driver import compile_bytes
from pyllc.errors import CompileError
from pyllc.options import Options


@click.command()
@click.argument("source", default="-")
@click.option("-o", "output", default="-")
@click.option("-O", "level", type=click.IntRange(0, 3), default=2)
@click.option("-j", "jobs", type=int, default=0)
@click.option("-march", default="")
@click.option("-mtriple", default="")
@click.option("-mcpu", default="")
@click.option("-mattr", default="")
@click.option("-relocation-model", default="static")
@click.option("-stop-before", default="")
@click.option("-stop-after", default="")
@click.option("-function-sections", is_flag=True)
@click.option("-data-sections", is_flag=True)
@click.option("-verify-machineinstrs", is_flag=True)
@click.option("-print-after-all", is_flag=True)
@click.option("-explain", is_flag=True)
def main(source: str, output: str, **flags: Any) -> None:
    try:
        text = compile_bytes(sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes(), Options(**flags))
    except CompileError as error:
        sys.exit(f"{error.file or source}:{error.line}: error: {error.message}")
    with click.open_file(output, "wb") as stream:
        stream.write(text.encode(errors="surrogateescape"))
        stream.flush()
    os._exit(0)
