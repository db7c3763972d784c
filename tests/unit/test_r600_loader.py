"""What Mesa's r600 driver needs of a kernel and its object file; and names that are hard to print or to read back."""

import itertools
import re
import struct

import pytest

import pyllc
from harness import gpu
from harness.tools import run
from pyllc.targets.r600.gpus import GPUS
from pyllc.targets.r600.simulator.launch import load
from pyllc.targets.r600.simulator.reader import read

LOOK_UP = "%at = getelementptr i32, ptr addrspace(4) @TABLE, i32 %a\n%result = load i32, ptr addrspace(4) %at"
TABLE = "addrspace(4) constant [3 x i32] [i32 11, i32 22, i32 33]\n"
NESTED = f"""@first = {TABLE}
@second = internal {TABLE.replace("33", "44")}
@inner = alias i32, getelementptr (i32, ptr addrspace(4) @second, i32 1)
@both = addrspace(4) constant [2 x ptr addrspace(4)]
    [ptr addrspace(4) @first, ptr addrspace(4) getelementptr (i32, ptr addrspace(4) @inner, i32 1)]
@distance = addrspace(4) constant i32
    sub (i32 ptrtoint (ptr addrspace(4) @inner to i32), i32 ptrtoint (ptr addrspace(4) @first to i32))
@odd = addrspace(4) constant [1 x i8] c"x"
""" + gpu.kernel("""%at = getelementptr ptr addrspace(4), ptr addrspace(4) @both, i32 %a
    %table = load ptr addrspace(4), ptr addrspace(4) %at
    %item = load i32, ptr addrspace(4) %table
    %bytes = load i32, ptr addrspace(4) @distance
    %far = getelementptr i8, ptr addrspace(4) @first, i32 %bytes
    %other = load i32, ptr addrspace(4) %far
    %result = add i32 %item, %other""")


def assembly(ir, name):
    return pyllc.compile_assembly(ir, march="r600", mcpu=name, verify=True)


def object_of(ir, folder):
    """The bytes of `.text`, and the offset and binding of each symbol by its name."""
    data = pyllc.compile_object(ir, march="r600", mcpu="cypress")
    (folder / "k.o").write_bytes(data)
    assert not run("llvm-readelf-22", "-S", "-r", folder / "k.o").stderr
    (table,), (count, names) = struct.unpack_from("<I", data, 32), struct.unpack_from("<2H", data, 48)
    headers = [struct.unpack_from("<10I", data, table + 40 * n) for n in range(count)]
    contents = [data[header[4] : header[4] + header[5]] for header in headers]
    by_name = {
        contents[names][header[0] :].split(b"\0")[0]: each for header, each in zip(headers, contents, strict=True)
    }
    symbols = {
        contents[names][name:].split(b"\0")[0]: (offset, "global" if info >> 4 else "local")
        for name, offset, _, info, _, _ in struct.iter_unpack("<3I2BH", by_name[b".symtab"])
    }
    return by_name[b".text"], symbols


def test_offset_of_a_table_is_in_the_code(tmp_path):
    ir = f"@TABLE = {TABLE}" + gpu.kernel(LOOK_UP)
    text, symbols = object_of(ir, tmp_path)
    offset = symbols[b"TABLE"][0]
    assert struct.unpack_from("<3i", text, offset) == (11, 22, 33)
    places = re.findall(
        r"^(\w+) +\w+ +R_AMDGPU_ABS32 +0+ +\.text", run("llvm-readelf-22", "-r", tmp_path / "k.o").stdout, re.M
    )
    assert [struct.unpack_from("<I", text, int(place, 16))[0] for place in places] == [offset]


def test_tables_of_tables_run_as_they_are_in_the_object(tmp_path):
    text, symbols = object_of(NESTED, tmp_path)
    program = gpu.compiled(NESTED)
    assert program.image == text
    assert len(text) % 4 == 0
    pointers = [word % 2**31 for word in struct.unpack_from("<2I", text, symbols[b"both"][0])]
    assert pointers == [symbols[b"first"][0], symbols[b"second"][0] + 8]
    assert gpu.results(program, [0, 1]) == [11 + 22, 44 + 22]


def test_alias_of_a_table():
    ir = f"@whole = {TABLE}@TABLE = alias i32, getelementptr (i32, ptr addrspace(4) @whole, i32 1)\n"
    assert gpu.results(gpu.compiled(ir + gpu.kernel(LOOK_UP)), [0, 1]) == [22, 33]


def test_the_global_symbols_are_the_kernels(tmp_path):
    weak = gpu.kernel(LOOK_UP, "j").replace("define", "define weak")
    _, symbols = object_of(f"@TABLE = {TABLE}" + weak + gpu.kernel(LOOK_UP), tmp_path)
    assert [name for name, (_, binding) in symbols.items() if binding == "global"] == [b"j", b"k"]


def test_object_with_a_table_from_elsewhere_is_refused():
    with pytest.raises(pyllc.CompileError, match="the address of 'TABLE'"):
        pyllc.compile_object("@TABLE = external addrspace(4) constant i32\n" + gpu.kernel(LOOK_UP), march="r600")


@pytest.mark.parametrize("space, value", [(3, "undef"), (4, "zeroinitializer")])
def test_variable_without_align_gets_the_preferred_alignment(space, value):
    ir = f"@byte = addrspace({space}) global i8 {value}, align 16\n"
    ir += f"@large = addrspace({space}) global [17 x i8] {value}\n"
    body = f"""%first = ptrtoint ptr addrspace({space}) @byte to i32
        %second = ptrtoint ptr addrspace({space}) @large to i32
        %result = sub i32 %second, %first"""
    assert gpu.results(gpu.compiled(ir + gpu.kernel(body)), [0]) == [16]


def nest(loops, ifs):
    """A kernel with these ifs inside these loops. Each loop also has the if that breaks it."""
    store = "store volatile i32 %a, ptr addrspace(1) %at.a\n"
    body = store
    for n in range(ifs):
        body = f"%c{n} = icmp ugt i32 %a, {n}\nbr i1 %c{n}, label %in{n}, label %out{n}\nin{n}:\n{body}"
        body += f"br label %out{n}\nout{n}:\n{store}"
    for n in range(loops):
        body = f"br label %loop{n}\nloop{n}:\n{store}{body}%v{n} = load volatile i32, ptr addrspace(1) %at.b\n"
        body += f"%d{n} = icmp eq i32 %v{n}, 99\nbr i1 %d{n}, label %loop{n}, label %end{n}\nend{n}:\n{store}"
    return gpu.kernel(body + "%result = add i32 %a, 1")


@pytest.mark.parametrize(
    "name, loops, ifs, entries",
    [
        ("cayman", 0, 0, 0), ("cayman", 0, 2, 1), ("cayman", 0, 3, 2), ("cayman", 1, 3, 3), ("cedar", 1, 0, 3),
        ("cedar", 2, 0, 5), ("cedar", 0, 4, 2), ("cypress", 0, 3, 1), ("cypress", 0, 4, 2), ("redwood", 1, 0, 2),
    ],
)  # fmt: skip
def test_stack_size(name, loops, ifs, entries):
    program = gpu.compiled(nest(loops, ifs), name)
    assert program.kernels["k"].stack == entries
    assert gpu.results(program, [0, 2, 9]) == [1, 3, 10]
    if entries:
        program.kernels["k"].stack -= 1
        with pytest.raises(pyllc.CompileError, match=f"needs a stack of {entries}"):
            load(program)


@pytest.mark.parametrize("name, safe", [("redwood", 2), ("cedar", 6), ("cypress", 9), ("cayman", 9)])
def test_pushes_near_the_end_of_a_row_stand_alone(name, safe):
    assert assembly(nest(0, 9), name).count("ALU_PUSH_BEFORE") == safe


def test_compare_value_is_in_z_and_w_on_cayman():
    body = """cmpxchg ptr addrspace(1) %at.a, i32 5, i32 %b monotonic monotonic
        %result = load volatile i32, ptr addrspace(1) %at.a"""
    text = assembly(gpu.kernel(body), "cayman")
    assert gpu.results(gpu.compiled(gpu.kernel(body), "cayman"), [5, 6], [70, 80]) == [70, 6]
    register = re.search(r"CMPXCHG_INT (T\d+),", text)[1]
    program = read(re.sub(rf"(MOV[ *]+{register}\.Z, )literal", r"\1-literal", text), GPUS["cayman"])
    load(program)
    with pytest.raises(pyllc.CompileError, match="in both Z and W"):
        gpu.results(program, [5, 6], [70, 80])


NAMES = [
    b"a,b", b"a;b", b'a"b', b"a\\b", b"a\\nb", b"a\tb", b"a b:", b"t+4", b"t+2147483648", b"-1", b"0x10", b"1st",
    b"f(x)", b"x,@function", b".size", b".AMDGPU.config", b"CF_END", b"T0.XYZW", b"caf\xc3\xa9", b"\xff\x85",
    b"a\x0cb", b"ALU clause starting at 4", b"$",
]  # fmt: skip


def spelled(name):
    return '"' + "".join(f"\\{byte:02X}" for byte in name) + '"'


@pytest.mark.parametrize("name", NAMES, ids=repr)
def test_any_name_of_a_kernel(name, tmp_path):
    ir = gpu.kernel("%result = add i32 %a, 1", spelled(name))
    program = gpu.compiled(ir)
    assert gpu.results(program, [4], name=name.decode(errors="surrogateescape")) == [5]
    assert object_of(ir, tmp_path)[1][name] == (0, "global")


@pytest.mark.parametrize(
    "name, linkage",
    [
        *itertools.product(NAMES, ["", "private"]),
        (b"a\nb", "internal"),
        (b".text", "internal"),
        (b"func_end2", "private"),
    ],
    ids=repr,
)
def test_any_name_of_a_table(name, linkage):
    ir = f"@TABLE = {linkage} {TABLE}"
    ir += "@pointer = addrspace(4) constant ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @TABLE, i32 4)\n"
    body = (
        LOOK_UP.replace("%result", "%first")
        + """
        %second = load ptr addrspace(4), ptr addrspace(4) @pointer
        %other = load i32, ptr addrspace(4) %second
        %result = add i32 %first, %other"""
    )
    program = gpu.compiled((ir + gpu.kernel(body)).replace("TABLE", spelled(name)))
    assert gpu.results(program, [0, 2]) == [33, 55]


def test_string_is_never_a_directive():
    data = b'";\n\t.section .data\nk:\\n\\101 ; \\"\xff\x017'
    ir = f"source_filename = {spelled(data)}\n@text = addrspace(4) constant [{len(data)} x i8] c{spelled(data)}\n"
    body = """%at = getelementptr i8, ptr addrspace(4) @text, i32 %a
        %byte = load i8, ptr addrspace(4) %at
        %result = zext i8 %byte to i32"""
    assert bytes(gpu.results(gpu.compiled(ir + gpu.kernel(body)), range(len(data)))) == data


def test_without_kernels_a_function_is_one_unless_it_is_called():
    ir = """define i32 @"a callee"() { ret i32 1 }
        define void @named() { ret void }
        define void @caller(ptr addrspace(1) %p) {
          %"@named(" = call i32 @"a callee"()
          store i32 %"@named(", ptr addrspace(1) %p
          ret void
        }"""
    assert list(gpu.compiled(ir).kernels) == ["named", "caller"]
