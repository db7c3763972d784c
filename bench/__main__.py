"""Runs pyllc beside llc-22 and GCC on real programs: `python bench`. It prints a table, and draws a chart."""

import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import click
from chart import draw
from common import DARWIN, HERE, PLATFORMS, includes, run

FIGURES = ["size", "executed", "compile time", "size / GCC", "executed / GCC"]
ROUNDS = 3
SYSTEMS = PLATFORMS | {"darwin": DARWIN}
WITH_GCC = {"esp32": "esp8266", "darwin": "aarch64"}  # Whose build by GCC has the right output.
# The sections that count, in ELF and in Mach-O.
COUNTED = re.compile(
    r"^(?:\.(?:text|literal|rodata)\S*|\s*Section \(__TEXT, __(?!eh_|gcc_)\w+\):)\s+(\d+)", re.MULTILINE
)


def size(code):
    style = "-A" if code.read_bytes().startswith(b"\x7fELF") else "-m"
    return sum(map(int, COUNTED.findall(run("llvm-size-22", style, code).stdout)))


def outcome(platform, build, folder):
    """Output, size and executed instructions; None if a peer cannot build or run the program."""
    try:
        code = build()
        output, executed = platform.count([code], folder)
    except (AssertionError, subprocess.TimeoutExpired):
        return None
    return output, size(code), executed


def seconds(*command):
    start = time.perf_counter()
    subprocess.run(command, capture_output=True)
    return time.perf_counter() - start


def measure(name, source, folder, cpu):
    """Each figure is pyllc's divided by the peer's, where the peer gives the right output."""
    platform, flags = SYSTEMS[name], includes(folder)
    ir = platform.to_ir(source, *flags, *([f"-mcpu={cpu}"] if cpu else []))
    (folder / "in.ll").write_text(ir)
    with_gcc = PLATFORMS[WITH_GCC.get(name, name)]
    gcc = outcome(with_gcc, lambda: with_gcc.build_with_gcc(source, folder, *flags), folder)
    ours = outcome(platform, lambda: platform.build(ir, folder, verify=False, jobs=os.cpu_count()), folder)
    if ours is None or gcc is None or ours[0] != gcc[0]:
        raise click.ClickException(f"{source.name} on {name} does not print what GCC's build prints")
    row = dict(zip(FIGURES[3:], (ours[1] / gcc[1], ours[2] / gcc[2]), strict=True)) if with_gcc is platform else {}
    llc = outcome(platform, lambda: platform.build_with_llc(ir, folder), folder)
    if llc is not None and llc[0] == gcc[0]:
        arguments = [*platform.flags, folder / "in.ll", "-o", folder / "out.s"]
        times = [seconds("pyllc", *arguments) / seconds("llc-22", *arguments) for _ in range(ROUNDS)]
        row |= dict(zip(FIGURES, (ours[1] / llc[1], ours[2] / llc[2], statistics.median(times)), strict=False))
    return row


def programs(name):
    """A platform's programs. Only Linux has its own C++ library, and the ESP32's libc has no windowed setjmp."""
    sources = sorted(HERE.glob("programs/*.c*" if name == "aarch64" else "programs/*.c"))
    if name == "esp32":
        return [source for source in sources if source.stem != "javascript"]
    return sources


def means(rows):
    """The geometric mean of each figure, over the rows that have it."""
    columns = {figure: [row[figure] for row in rows if figure in row] for figure in FIGURES}
    return {figure: statistics.geometric_mean(values) for figure, values in columns.items() if values}


def print_row(label, row):
    cells = [f"{row[figure]:.2f}" if figure in row else "-" for figure in FIGURES]
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


@click.command()
@click.option("-p", "--platform", "names", multiple=True, type=click.Choice(["aarch64", "darwin", "esp8266", "esp32"]))
@click.option("--mcpu", default="", help="For clang, on AArch64.")
@click.option("--only", default="", help="Only the programs with this in their name.")
@click.option("--chart", type=click.Path(path_type=Path), default="bench.svg", show_default=True)
def main(names, mcpu, only, chart):
    print(run("pyllc", "--version").stdout.splitlines()[0])
    print(f"| pyllc / llc | {' | '.join(FIGURES)} |\n|---|{'--:|' * len(FIGURES)}")
    rows = {}
    for name in names or ["aarch64", "esp8266", "esp32"]:
        own = {}
        for source in programs(name):
            if only in source.stem:
                label = f"{name} {source.stem}"
                with tempfile.TemporaryDirectory() as folder:
                    own[label] = measure(name, source, Path(folder), mcpu)
                print_row(label, own[label])
        print_row(f"**{name}, geometric mean**", means(own.values()))
        rows |= own
    chart.write_text(draw({label: row for label, row in rows.items() if "size" in row}, FIGURES[:3]))


main()
