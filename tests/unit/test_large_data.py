"""Large arrays bypass LLVM. Whatever their spelling, the object holds the bytes that they stand for."""

import io
import random

import pytest
from elftools.elf.elffile import ELFFile

import pyllc
from harness.platforms import PLATFORMS
from pyllc.ir.blobs import cut_blobs

SIZE = 300_003


def spelled(data, rng):
    """With each spelling that LLVM takes for a byte."""
    plain = {byte: chr(byte) for byte in range(32, 127) if byte != ord('"')} | {ord("\\"): "\\\\"}
    return "".join(rng.choice([f"\\{byte:02X}", f"\\{byte:02x}", plain.get(byte, f"\\{byte:02X}")]) for byte in data)


def string(size, text):
    return f'@blob = constant [{size} x i8] c"{text}", align 1\n'


def rodata(code):
    return ELFFile(io.BytesIO(code)).get_section_by_name(".rodata").data()


@pytest.mark.parametrize("name", ["aarch64", "esp8266"])
def test_a_string_in_an_object_and_in_text(name, tmp_path):
    rng, platform = random.Random(1), PLATFORMS[name]
    data = bytes(rng.choices([*range(256), *b"\\=" * 60], k=SIZE))
    ir = string(SIZE, spelled(data, rng))
    assert cut_blobs(ir.encode(), 2)[1] == {"blob": data}
    assert rodata(platform.build_object(ir, tmp_path).read_bytes()) == data
    assert rodata(platform.build(ir, tmp_path).read_bytes()) == data


@pytest.mark.parametrize("bits", [8, 16, 32, 64])
@pytest.mark.parametrize("signed", [True, False])
def test_numbers(bits, signed):
    size = bits // 8
    data = random.Random(bits).randbytes(50_000 * size)
    numbers = [int.from_bytes(data[at : at + size], "little", signed=signed) for at in range(0, len(data), size)]
    ir = f"@blob = constant [50000 x i{bits}] [{', '.join(f'i{bits} {number}' for number in numbers)}]\n"
    assert cut_blobs(ir.encode(), 2)[1] == {"blob": data}
    assert rodata(pyllc.compile_object(ir, march="aarch64")) == data


@pytest.mark.parametrize("odd, meant", [("\\zz", b"\\zz"), ("\n", b"\n"), ("\\4", b"\\4"), ("é", "é".encode())])
def test_unusual_strings_mean_what_llvm_says(odd, meant):
    data = b"x" * SIZE + meant
    assert rodata(pyllc.compile_object(string(len(data), "x" * SIZE + odd), march="aarch64")) == data


@pytest.mark.parametrize("comment", ["; {}", "/*\n{}*/\n"])
def test_one_in_a_comment_is_not_taken(comment):
    ir = comment.format(string(SIZE, "a" * SIZE)) + string(SIZE, "b" * SIZE)
    assert rodata(pyllc.compile_object(ir, march="aarch64")) == b"b" * SIZE


def test_workers_decode_the_same():
    data = random.Random(2).randbytes(3_000_000)
    ir = string(len(data), "\\" + data.hex("\\")).encode()
    assert cut_blobs(ir, 1)[1] == cut_blobs(ir, 2)[1] == {"blob": data}


def test_a_wrong_length_is_refused():
    with pytest.raises(pyllc.CompileError, match="type mismatch"):
        pyllc.compile_object(string(SIZE + 1, "a" * SIZE), march="aarch64")


def test_saved_machine_ir_has_all_of_it():
    ir = string(SIZE, "a" * SIZE) + "define void @f() {\n  ret void\n}\n"
    saved = pyllc.compile_assembly(ir, march="aarch64", stop_after="legalizer")
    assert rodata(pyllc.compile_object(saved)) == b"a" * SIZE
