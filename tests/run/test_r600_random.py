"""The random functions of `harness.random_ir` on the R600 simulator, beside the host's results."""

import ctypes
import re
from itertools import islice

import numpy as np
import pytest

from harness import gpu
from harness.cases import host_object
from harness.random_ir import dialects, generator
from harness.random_ir.inputs import MEMORY_SIZE, ROUNDS, memories
from harness.tools import run

KINDS = "integers division overflow lanes poison logical memory branch switch guarded loop".split()
# Floats are flushed and divide inexactly, and the rest is refused.
UNSUITABLE = re.compile(r"float|double|half|alloca|atomic|cmpxchg|trap|@asm")
FUNCTIONS = 12  # For each seed.
GLOBAL, LDS = 1, 3


def name_of(text):
    return re.search(r"define .*@(f\d+)\(", text)[1]


def suitable_functions(seed, folder):
    """Each text, with the host's build of it. llc crashes on a few, which are left out."""
    for number in range(20 * FUNCTIONS):
        text, library = generator.function(seed, number, KINDS), folder / f"{number}.so"
        if UNSUITABLE.search(text):
            continue
        try:
            code = host_object(dialects.spell(dialects.without_promises(text), dialects.HOST), folder)
        except AssertionError:
            continue
        run("gcc", "-shared", code, "-o", library)
        yield text, ctypes.CDLL(str(library))[name_of(text)]


def kernel(text, space):
    """Each work-item runs the function on its own round's memory, or on a copy of it in LDS."""
    pointer, size = f"ptr addrspace({space})", f"i32 {MEMORY_SIZE}, i1 false"
    call = f"call void @{name_of(text)}({pointer} %{'own' if space == GLOBAL else 'copy'})"
    if space == LDS:
        call = f"""%copy = getelementptr [{MEMORY_SIZE} x i8], {pointer} @shared, i32 %id
            call void @llvm.memcpy({pointer} align 4 %copy, ptr addrspace(1) align 4 %own, {size})
            {call}
            call void @llvm.memcpy(ptr addrspace(1) align 4 %own, {pointer} align 4 %copy, {size})"""
    function = re.sub(r"\bptr\b", pointer, dialects.spell(text, "r600"))
    return f"""{function}
        @shared = addrspace(3) global [{ROUNDS * MEMORY_SIZE} x i8] undef, align 64
        define amdgpu_kernel void @k(ptr addrspace(1) %all) {{
          %id = call i32 @llvm.r600.read.tidig.x()
          %own = getelementptr [{MEMORY_SIZE} x i8], ptr addrspace(1) %all, i32 %id
          {call}
          ret void
        }}"""


def on_the_host(function, start):
    room = np.zeros(MEMORY_SIZE + 64, np.uint8)
    memory = room[-room.ctypes.data % 64 :][:MEMORY_SIZE]
    memory[:] = np.frombuffer(start, np.uint8)
    function(ctypes.c_void_p(memory.ctypes.data))
    return memory.tobytes()


@pytest.mark.parametrize(
    "seed, name, level, space",
    [(1, "cypress", 2, GLOBAL), (2, "cayman", 2, GLOBAL), (3, "cedar", 0, GLOBAL), (4, "redwood", 2, LDS)],
)
def test_random_functions(seed, name, level, space, tmp_path):
    functions, starts = list(islice(suitable_functions(seed, tmp_path), FUNCTIONS)), memories(seed)
    assert len(functions) == FUNCTIONS
    for text, on_host in functions:
        memory = bytearray(b"".join(starts))
        gpu.execute(gpu.compiled(kernel(text, space), name, level), "k", ROUNDS, ROUNDS, [memory])
        same = memory == b"".join(on_the_host(on_host, start) for start in starts)
        assert same, text
