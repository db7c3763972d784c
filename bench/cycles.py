"""`python bench/cycles.py`: modelled cycles on AArch64. llvm-mca's models run over samples of what was executed."""

import re
import statistics
import tempfile
from pathlib import Path

from common import HERE, PLATFORMS, built, includes, run

MODELS = ["cortex-a55", "neoverse-n1"]
STRETCHES = 200
PLATFORM = PLATFORMS["aarch64"]


def modelled(code, folder):
    """The program's output, and its cycles on each model."""
    qemu, *arguments = [*PLATFORM.emulator(), "-cpu", "neoverse-n1"]  # It has no SVE, which glibc would use.
    output, executed = PLATFORM.count([code], folder, "-cpu", "neoverse-n1")
    plugin = built(HERE / "trace_plugin.c", ".so", "gcc", "-O2", "-shared", "-fPIC")
    trace = run(qemu, "-plugin", f"{plugin},gap={executed // STRETCHES}", *arguments, folder / "program", cwd=folder)
    words = "\n".join(re.findall(r"^trace (.*)", trace.stderr, re.MULTILINE))
    text = run("llvm-mc-22", "-triple=aarch64", "-mattr=+all", "--disassemble", input=words).stdout
    flags = ["-mtriple=aarch64", "-iterations=1", "-call-latency=1", "-skip-unsupported-instructions=any"]
    cycles = []
    for cpu in MODELS:
        report = run("llvm-mca-22", *flags, f"-mcpu={cpu}", "-all-views=0", "-summary-view", input=text).stdout
        sampled, taken = (int(re.search(rf"{word}: +(\d+)", report)[1]) for word in ("Instructions", "Total Cycles"))
        cycles.append(executed * taken / sampled)
    return output, cycles


def ratios(source, folder):
    ir = PLATFORM.to_ir(source, *includes(folder))
    output, ours = modelled(PLATFORM.build(ir, folder, verify=False, jobs=0), folder)
    right, theirs = modelled(PLATFORM.build_with_llc(ir, folder), folder)
    assert output == right, f"{source.name} does not print what llc's build prints"
    return [one / other for one, other in zip(ours, theirs, strict=True)]


def print_row(label, row):
    print(f"| {label} | {' | '.join(f'{ratio:.2f}' for ratio in row)} |", flush=True)


def main():
    print(f"| pyllc / llc | {' | '.join(MODELS)} |\n|---|{'--:|' * len(MODELS)}")
    rows = []
    for source in sorted(HERE.glob("programs/*.c*")):
        with tempfile.TemporaryDirectory() as folder:
            rows.append(ratios(source, Path(folder)))
        print_row(source.stem, rows[-1])
    print_row("**geometric mean**", [statistics.geometric_mean(column) for column in zip(*rows, strict=True)])


if __name__ == "__main__":
    main()
