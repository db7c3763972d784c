#!/usr/bin/env python3
"""Runs random functions on each platform beside the host, and ends with status 1 if pyllc failed on any."""

import argparse
import random
import re
import shlex
import sys
import tempfile
import time
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.random_ir import dialects, generator, inputs
from harness.random_ir.runner import LEVELS, PLATFORM_NAMES, Batch, Finding, Functions


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=random.randrange(10**9), help="by default a new one")
    add("--count", type=int, default=1000, help="how many functions (default: %(default)s)")
    add("--first", type=int, default=0, help="the number of the first function")
    add("--platform", action="append", choices=PLATFORM_NAMES, help="may be repeated; by default all")
    add("-O", dest="levels", action="append", type=int, choices=range(4), help="may be repeated; by default 0 and 2")
    add("--jobs", type=int, default=1, help="how many batches run at once")
    add("--batch", type=int, default=400, help="functions in a module (default: %(default)s)")
    add("--pyllc", default="pyllc", metavar="COMMAND", help="the compiler to test, with any further flags")
    add("--steps", default=",".join(generator.STEPS), help="the kinds of step to use (default: %(default)s)")
    add("--lines", type=int, default=generator.LINES, help="the least length of a function (default: %(default)s)")
    add("--keep", type=Path, default=Path("build/fuzz"), help="where failing functions go (default: %(default)s)")
    add("--file", type=Path, help="run a kept .portable file, perhaps edited, on the inputs of --seed")
    options = parser.parse_args()
    if unknown := set(options.steps.split(",")) - set(generator.STEPS):
        parser.error(f"unknown steps: {', '.join(sorted(unknown))}")
    if min(options.count, options.jobs, options.batch) < 1:
        parser.error("--count, --jobs and --batch must be at least 1")
    options.platform, options.levels = options.platform or PLATFORM_NAMES, options.levels or LEVELS
    return options


def check(options: argparse.Namespace, functions: Functions) -> list[tuple[Finding, str]]:
    """Each finding, with the text of its function."""
    with tempfile.TemporaryDirectory() as folder:
        batch = Batch(functions, inputs.memories(options.seed), Path(folder), shlex.split(options.pyllc))
        return [(finding, functions[finding.function]) for finding in batch.check(options.platform, options.levels)]


def check_numbers(options: argparse.Namespace, numbers: range) -> list[tuple[Finding, str]]:
    kinds = options.steps.split(",")
    return check(options, {f"f{n}": generator.function(options.seed, n, kinds, options.lines) for n in numbers})


def keep(options: argparse.Namespace, finding: Finding, text: str) -> str:
    """Saves the function, portable and as pyllc saw it, and gives the command that runs it alone."""
    options.keep.mkdir(parents=True, exist_ok=True)
    stem = options.keep / f"{options.seed}-{finding.function}"
    Path(f"{stem}.portable").write_text(text + "\n")
    Path(f"{stem}-{finding.platform}.ll").write_text(dialects.spell(text, finding.platform) + "\n")
    words = [sys.argv[0], "--seed", options.seed, "--file", f"{stem}.portable", "--platform", finding.platform]
    return shlex.join(map(str, [*words, f"-O{finding.level}", "--pyllc", options.pyllc]))


def main() -> int:
    options, started = parse_arguments(), time.monotonic()
    numbers = range(options.first, options.first + options.count)
    counts: Counter[str] = Counter()
    pool = ThreadPoolExecutor(options.jobs)
    if options.file:
        text = options.file.read_text()
        if not (name := re.search(r"define void @(f\d+)\(", text)):
            sys.exit(f"fuzz.py: error: {options.file} defines no `void @f<number>(ptr %m)`")
        results, total = [check(options, {name[1]: text})], 1
    else:
        batches = [numbers[at : at + options.batch] for at in range(0, len(numbers), options.batch)]
        results, total = pool.map(lambda batch: check_numbers(options, batch), batches), len(numbers)
    try:
        for findings in results:
            for finding, text in findings:
                counts[finding.kind] += 1
                print(finding, flush=True)
                if not options.file:
                    print("   ", keep(options, finding, text), flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    print(
        f"seed {options.seed}: {total} functions, {total * len(options.platform) * len(options.levels)} runs, "
        f"{counts['wrong']} wrong, {counts['crashed']} crashed, {counts['not compiled']} not compiled, "
        f"{counts['host']} where the host was wrong, {time.monotonic() - started:.0f} s"
    )
    return 1 if counts.keys() - {"host"} else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (AssertionError, unittest.SkipTest, OSError) as error:  # A missing or broken tool, or a bad path.
        sys.exit(f"fuzz.py: error: {error}")
