"""R600 kernels on the simulator: control flow, and each kind of memory."""

import random
import re
import struct

import pytest

import pyllc
from harness import corpus, gpu, graphs
from pyllc.targets.r600.gpus import GPUS


@pytest.mark.parametrize("seed", range(40))
def test_random_control_flow(seed):
    name, entry, rng = list(GPUS)[seed % len(GPUS)], graphs.Generator(seed).graph(), random.Random(seed)
    uniform, *table = [rng.getrandbits(32) for _ in range(1 + graphs.TABLE)]
    out = bytearray(4 * graphs.ITEMS * graphs.SLOTS)
    arguments = [out, bytearray(struct.pack(f"<{graphs.TABLE}I", *table)), struct.pack("<I", uniform)]
    program = gpu.compiled(graphs.kernel_ir(entry), name, level=2 * (seed % 3 > 0))
    gpu.execute(program, "flow", graphs.ITEMS, graphs.GROUP, arguments)
    right = [graphs.walk(entry, {"id": item, "uniform": uniform}, table) for item in range(graphs.ITEMS)]
    assert [list(slots) for slots in struct.iter_unpack(f"<{graphs.SLOTS}I", out)] == right


@pytest.mark.parametrize("name", GPUS)
def test_a_feature_that_means_nothing_here_changes_nothing(name):
    plain = graphs.kernel_ir(graphs.Generator(2).graph())
    marked, count = re.subn(r"(define amdgpu_kernel .*) \{", r'\1 "target-features"="+fp64" {', plain)
    assert count == 1
    assert pyllc.compile_assembly(marked, march="r600", mcpu=name) == pyllc.compile_assembly(
        plain, march="r600", mcpu=name
    )


def test_ifs_nested_deeper_than_the_structurizer_nests():
    depth, lines = (
        150,
        ["%id = call i32 @llvm.r600.read.tidig.x()", "%p = getelementptr i32, ptr addrspace(1) %out, i32 %id"],
    )
    for n in range(depth):
        lines += [f"%c{n} = icmp ugt i32 %id, {n}", f"br i1 %c{n}, label %in{n}, label %out{n}", f"in{n}:"]
    for n in reversed(range(depth)):
        lines += [f"atomicrmw add ptr addrspace(1) %p, i32 {n} monotonic", f"br label %out{n}", f"out{n}:"]
    program = gpu.compiled(
        "define amdgpu_kernel void @k(ptr addrspace(1) %out) {\n" + "\n".join(lines) + "\nret void\n}"
    )
    out = bytearray(4 * 192)
    gpu.execute(program, "k", 192, 192, [out])
    assert list(struct.unpack("<192I", out)) == [sum(range(min(item, depth))) for item in range(192)]
    assert program.kernels["k"].stack < 16


SQUARES = [n * n for n in range(8)]
# What work-item `i` of 8 leaves in its word, for each kernel of kernels.cl.
ANSWERS = {
    "private_array": lambda i: 3 * ((i + 5) % 12) + 100,
    "private_bytes": lambda i: sum(-1 if n == i else n for n in range(10)),
    "private_escaping": lambda i: 7 + i if i % 2 else 20 + i,
    "private_large": lambda i: (37 * i % 150) * 2 + 1,
    "constant_table": lambda i: SQUARES[7 - i] + ord("constant"[i]),
    "constant_either": lambda i: SQUARES[i] if i % 2 else 1000 + i,
    "constant_pointers": lambda i: SQUARES[2 + i % 2 * 3],
    "local_reverse": lambda i: 7 - i + (7 - i) * 256 + (7 - i) * 65536 - 2,
    "local_atomics": lambda i: 28 + 7 * 100 + 255 * 1000 + 8 * 1000000,
    "global_atomics": lambda i: [28, -28, 255, 0, 7, 5, 8, 3][i],
    "copies": lambda i: sum(range(i + 1, 2 * i + 1)) + 0x01010101,
    "by_value": lambda i: 2 * (10 + i) + 11,
    "grid": lambda i: i % 4 + 10 * (i // 4) + 100 * 4 + 1000 * 2 + 10000 * 8 + 100000,
    "natives": lambda i: 2**i + i + 4 + 3,
}


@pytest.mark.parametrize("name, level", [("cypress", 2), ("cayman", 2), ("cedar", 0)])
def test_opencl_kernels(name, level):
    program, results = gpu.compiled(corpus.opencl_module(), name, level), {}
    for kernel in program.kernels:
        out, table = bytearray(32), bytearray(struct.pack("<8i", *range(1000, 1008)))
        gpu.execute(program, kernel, 8, 4 if kernel == "grid" else 8, [out, table, struct.pack("<4i", 10, 11, 12, 13)])
        results[kernel] = list(struct.unpack("<8i", out))
    assert results == {kernel: [answer(i) for i in range(8)] for kernel, answer in ANSWERS.items()}
