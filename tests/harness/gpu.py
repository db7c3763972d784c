"""Runs kernels on the project's R600 simulator."""

import ctypes
import random

import numpy as np

import pyllc
from harness.cases import host_object, module
from harness.tools import run
from pyllc.targets.r600.gpus import GPUS
from pyllc.targets.r600.simulator.launch import launch, load
from pyllc.targets.r600.simulator.reader import read

LANES, BYTES = 48, 256


def compiled(ir, gpu="cypress", level=2):
    program = read(pyllc.compile_assembly(ir, march="r600", mcpu=gpu, level=level, verify=True), GPUS[gpu])
    load(program)
    return program


def execute(program, name, size, group, arguments):
    launch(program, name, [size], [group], arguments, 100_000)


def kernels(cases):
    """Each work-item calls the case on bytes of its own."""
    text = module(cases).replace(" ptr ", " ptr addrspace(1) ").replace("(ptr ", "(ptr addrspace(1) ")
    for case in cases:
        parameters, pointers = [", ".join(f"ptr addrspace(1) %{stem}{n}" for n in range(4)) for stem in "pq"]
        steps = "\n".join(f"%q{n} = getelementptr [{BYTES} x i8], ptr addrspace(1) %p{n}, i32 %id" for n in range(4))
        text += (
            f"define amdgpu_kernel void @k_{case.name}({parameters}) {{\n%id = call i32 @llvm.r600.read.tidig.x()\n"
            f"{steps}\ncall void @{case.name}({pointers})\nret void\n}}\n"
        )
    return text


def inputs(kind, size, rng):
    """Floats are normal, or zero, infinite or NaN, as the GPU flushes denormals."""
    count, top = LANES * BYTES // size, 1 << (8 * size - 1)
    if kind == "f":
        edges = [0.0, 1.0, -1.0, 0.5, -2.5, np.inf, -np.inf, np.nan]
        values = [rng.choice([*edges, *[rng.uniform(-1, 1) * 10 ** rng.randint(-2, 4)] * 12]) for _ in range(count)]
        return np.array(values, f"f{size}").tobytes()
    values = [
        rng.choice(
            [0, 1, 2 * top - 1, top, top - 1, rng.randrange(70), *[rng.getrandbits(rng.randint(1, 8 * size))] * 3]
        )
        for _ in range(count)
    ]
    return b"".join(value.to_bytes(size, "little") for value in values)


def check(cases, gpu, folder, level=2):
    run("gcc", "-shared", host_object(module(cases), folder), "-lm", "-o", folder / "host.so")
    host, program = ctypes.CDLL(str(folder / "host.so")), compiled(kernels(cases), gpu, level)
    rng, given = random.Random(1), {}
    for case in cases:
        if case.reads not in given:
            given[case.reads] = [inputs(*case.reads, rng) for _ in "abc"]
        buffers = [bytearray(LANES * BYTES), *map(bytearray, given[case.reads])]
        copies = [np.frombuffer(buffer, np.uint8).copy() for buffer in buffers]
        for lane in range(LANES):
            host[case.name](*[ctypes.c_void_p(copy.ctypes.data + lane * BYTES) for copy in copies])
        execute(program, f"k_{case.name}", LANES, LANES, buffers)
        if case.writes[0] == "f":
            got, right = (np.frombuffer(data, f"f{case.writes[1]}") for data in (buffers[0], copies[0]))
            exact = not case.name.startswith(("fdiv", "sqrt", "approximate"))
            np.testing.assert_allclose(got, right, rtol=0 if exact else 1e-5, err_msg=case.name)
        else:
            assert buffers[0] == copies[0].tobytes(), case.name


def kernel(body, name="k"):
    """A kernel around `body`, which has `%id`, has the words `%a` and `%b` of its work-item, and leaves `%result`."""
    loads = "".join(
        f"%at.{word} = getelementptr i32, ptr addrspace(1) %in.{word}, i32 %id\n"
        f"%{word} = load i32, ptr addrspace(1) %at.{word}\n"
        for word in "ab"
    )
    return (
        f"define amdgpu_kernel void @{name}(ptr addrspace(1) %out, ptr addrspace(1) %in.a, ptr addrspace(1) %in.b) {{\n"
        f"entry:\n%id = call i32 @llvm.r600.read.tidig.x()\n{loads}{body}\n"
        "%at.out = getelementptr i32, ptr addrspace(1) %out, i32 %id\n"
        "store i32 %result, ptr addrspace(1) %at.out\nret void\n}\n"
    )


def results(program, a, b=None, name="k"):
    """Runs a `kernel` with one work-item for each word of `a`, and gives their unsigned results."""
    words = [np.array([value % 2**32 for value in map(int, each)], np.uint32) for each in (a, a if b is None else b)]
    out = bytearray(4 * len(a))
    execute(program, name, len(a), len(a), [out, *[bytearray(each.tobytes()) for each in words]])
    return np.frombuffer(out, np.uint32).tolist()
