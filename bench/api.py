"""`python bench/api.py`: the time of a call to the API, and the memory after many. It reads Linux's /proc."""

import os
import statistics
import time
from pathlib import Path

import pyllc

CALLS = 10_000
WARM = 100


def module(number):
    return f"define i32 @times{number}(i32 %x) {{\n  %r = mul i32 %x, {number}\n  ret i32 %r\n}}"


def megabytes():
    """Resident in this process and its children."""
    processes = ["self", *Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()]
    pages = [int(Path(f"/proc/{each}/statm").read_text().split()[1]) for each in processes]
    return sum(pages) * os.sysconf("SC_PAGESIZE") / 2**20


def main():
    times, memory = [], []
    for number in range(CALLS):
        start = time.perf_counter()
        pyllc.compile_object(module(number), march="aarch64")
        times.append(1000 * (time.perf_counter() - start))
        if number + 1 in (WARM, CALLS):
            memory.append(f"{megabytes():.0f} MB after {number + 1} calls")
    print(f"first call {times[0]:.0f} ms, then {statistics.mean(times[1:]):.1f} ms each; {', '.join(memory)}")


if __name__ == "__main__":
    main()
