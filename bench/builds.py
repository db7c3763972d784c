"""`python bench/builds.py`: the time of whole builds, of test suites, of each level and of data, on AArch64."""

import os
import random
import resource
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import HERE, PLATFORMS, includes, run

ROUNDS = 3
FILES = 40
BLOB = 50_000_000
PLATFORM = PLATFORMS["aarch64"]


def project(folder):
    """The JavaScript engine with debug information, cut into files of the size that a C project has."""
    whole = PLATFORM.to_ir(HERE / "programs/javascript.c", "-g", *includes(folder))
    run("llvm-split-22", f"-j={FILES}", "-o", folder / "piece", input=whole)
    for piece in list(folder.glob("piece*")):
        run("opt-22", "-passes=globaldce,strip-dead-prototypes,strip-dead-debug-info", piece, "-o", f"{piece}.bc")
    return sorted(folder.glob("piece*.bc"))


def small_tests(folder):
    files = [folder / f"test{number}.ll" for number in range(FILES)]
    for number, file in enumerate(files):
        file.write_text(f"define i32 @f(i32 %a) {{\n  %r = mul i32 %a, {number}\n  ret i32 %r\n}}\n")
    return files


def engine(folder):
    (folder / "engine.ll").write_text(PLATFORM.to_ir(HERE / "programs/javascript.c", *includes(folder)))
    return [folder / "engine.ll"]


def blob(folder):
    """Random bytes, spelled as LLVM prints them."""
    escapes = random.Random(0).randbytes(BLOB).hex("\\")
    run("opt-22", "-S", "-o", folder / "blob.ll", input=f'@blob = constant [{BLOB} x i8] c"\\{escapes}"\n')
    return [folder / "blob.ll"]


def processor_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds(compiler, files, flags):
    """Wall and processor time, with a process for each file, and as many at once as there are cores."""
    commands = [[compiler, *PLATFORM.flags, *flags, file, "-o", file.with_suffix(".out")] for file in files]
    start, used = time.perf_counter(), processor_time()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(subprocess.check_call, commands))
    return time.perf_counter() - start, processor_time() - used


def print_row(label, files, *flags):
    rounds = [(seconds("pyllc", files, flags), seconds("llc-22", files, flags)) for _ in range(ROUNDS)]
    wall, processor = (statistics.median(ours[n] / theirs[n] for ours, theirs in rounds) for n in (0, 1))
    print(f"| {label} | {wall:.2f} | {processor:.2f} |", flush=True)


def main():
    print("| pyllc / llc | wall time | processor time |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        print_row(f"A project of {FILES} files with `-g`, to objects", project(Path(one)), "-filetype=obj")
        print_row(f"{FILES} tests of one function", small_tests(Path(one)))
        module = engine(Path(other))
        for level in 2, 1, 0:
            print_row(f"The JavaScript engine at `-O{level}`", module, f"-O{level}")
        array = blob(Path(other))
        print_row(f"An array of {BLOB // 10**6} MB, to text", array)
        print_row("The same, to an object", array, "-filetype=obj")


if __name__ == "__main__":
    main()
