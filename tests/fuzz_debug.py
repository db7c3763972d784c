"""Single-steps random functions with random variables, and checks all that their debug information shows.

python tests/fuzz_debug.py --seed 7 --count 100
"""

import argparse
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness.debugging.checks import OPTIONS, check_random_functions

FUNCTIONS = 25  # In each module.


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=1, help="of the first module")
    parser.add_argument("--count", type=int, default=10, help="modules, for each platform")
    parser.add_argument("--platform", action="append", choices=OPTIONS)
    options, counts = parser.parse_args(), Counter(failed=0)
    for seed in range(options.seed, options.seed + options.count):
        for name in options.platform or OPTIONS:
            folder = Path(tempfile.mkdtemp(prefix=f"pyllc-debug-{seed}-"))
            level, as_object, version = 2 if seed % 5 else 0, seed % 4 != 3, 4 + seed % 2
            try:
                counts.update(check_random_functions(name, level, seed, FUNCTIONS, folder, as_object, version))
                shutil.rmtree(folder)
            except AssertionError as fault:
                print(f"seed {seed} on {name}: {fault}", flush=True)
                counts["failed"] += 1
    print(
        f"seed {options.seed}: {counts['values']} values at {counts['stops']} stops, {counts['failed']} modules failed"
    )
    return counts["failed"] != 0


if __name__ == "__main__":
    sys.exit(main())
