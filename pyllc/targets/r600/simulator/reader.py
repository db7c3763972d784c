"""Reads R600 assembly, pyllc's or llc's, for the simulator."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Final

from pyllc.support.errors import CompileError, unsupported
from pyllc.targets.r600.gpus import Gpu
from pyllc.targets.r600.mc.codes import ALU_CODES, ALU_FLOW, LDS_CODES, RAT_CODES, TRANS_ONLY
from pyllc.targets.r600.mc.encode import words
from pyllc.targets.r600.mc.instructions import (
    INLINE,
    LDS_DWORDS,
    OF_LOOPS,
    RESOURCES,
    SWIZZLES,
    WITH_POPS,
    Alu,
    AsmOperand,
    Fetch,
    Flow,
    operand_named,
)
from pyllc.targets.r600.registers import CHANNELS, TRANS

DATA_SIZES: Final = {".byte": 1, ".short": 2, ".long": 4, ".quad": 8}
QUOTED: Final = r'"(?:\\.|[^"\\])*"'
NAME: Final = rf"{QUOTED}|[\w.$]+"
NUMBER: Final = r"0x[\da-fA-F]+|0|[1-9]\d*"
ESCAPES: Final = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f"}


@dataclass
class Group:
    instructions: list[Alu] = field(default_factory=list)
    literals: list[str] = field(default_factory=list)

    @property
    def words(self) -> int:
        return len(self.instructions) + len(self.literals) // 2


@dataclass
class Kernel:
    gprs: int
    stack: int
    lds_bytes: int
    flow: list[Flow] = field(default_factory=list)
    alu: dict[int, list[Group]] = field(default_factory=dict)
    fetches: dict[int, list[Fetch]] = field(default_factory=dict)
    clause_order: list[int] = field(default_factory=list)

    @property
    def words(self) -> int:
        groups = sum([group.words for clause in self.alu.values() for group in clause])
        return len(self.flow) + groups + 2 * sum([len(clause) for clause in self.fetches.values()])

    def encoded(self, gpu: Gpu) -> list[int | str]:
        """Words of 32 bits; a literal stays an expression."""
        found: list[int | str] = [word for flow in self.flow for word in words(flow, gpu)]
        for start in self.clause_order:
            found += [word for fetch in self.fetches.get(start, []) for word in words(fetch, gpu)]
            for group in self.alu.get(start, []):
                found += [word for alu in group.instructions for word in words(alu, gpu)]
                found += group.literals
        return found


@dataclass
class Program:
    """`image` is the `.text` section, with zeros for the kernels and for the `numbers`: place, size and expression."""

    gpu: Gpu
    kernels: dict[str, Kernel] = field(default_factory=dict)
    config: list[int] = field(default_factory=list)
    image: bytearray = field(default_factory=bytearray)
    numbers: list[tuple[int, int, str]] = field(default_factory=list)
    symbols: dict[str, int] = field(default_factory=dict)

    def value(self, expression: str) -> int:
        """A symbol counts as its offset in `.text`, as nothing links or relocates a program."""
        symbols, number = terms(expression)
        for sign, name in symbols:
            if name not in self.symbols:
                raise unsupported(f"the address of '{name}', which is not a constant that the module defines,")
            number += sign * self.symbols[name]
        return number

    def fill(self) -> None:
        """Puts the code, the numbers and the symbols' offsets in the image."""
        numbers = list(self.numbers)
        for name, kernel in self.kernels.items():
            numbers += [(self.symbols[name] + 4 * n, 4, str(word)) for n, word in enumerate(kernel.encoded(self.gpu))]
        for offset, size, expression in numbers:
            self.image[offset : offset + size] = (self.value(expression) % 256**size).to_bytes(size, "little")
        self.image += bytes(-len(self.image) % 4)


def parts(pattern: str, text: str) -> list[str]:
    match = re.fullmatch(pattern, text)
    if match is None:
        raise ValueError(text)
    return list(match.groups(""))


def _escaped_byte(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 8)]) if escape[1] else ESCAPES.get(escape[2], escape[2])


def _string(text: str) -> bytes:
    """The bytes that a quoted string stands for."""
    inner = parts(f"({QUOTED})", text)[0][1:-1]
    return re.sub(rb"\\(?:([0-7]{1,3})|(.))", _escaped_byte, inner.encode(errors="surrogateescape"))


def _name(text: str) -> str:
    return _string(text).decode(errors="surrogateescape") if text.startswith('"') else text


def terms(expression: str) -> tuple[list[tuple[int, str]], int]:
    """The symbols of a sum, each after its sign, 1 or -1; and the total of its numbers."""
    parts(rf"-?(?:{NAME})(?:[+-](?:{NAME}))*", expression)
    symbols, number = [], 0
    for operator, term in re.findall(rf"([+-]?)({NAME})", expression):
        sign = -1 if operator == "-" else 1
        if re.fullmatch(NUMBER, term):
            number += sign * int(term, 0)
        else:
            symbols.append((sign, _name(term)))
    return symbols, number


def _operand(text: str) -> AsmOperand:
    if text in INLINE:
        return operand_named(text)
    sign, bar, name = parts(r"(-?)(\|?)(.+?)\2\+?", text)
    return operand_named(name).modified(bool(sign), bool(bar))


def _registers(number: str, channels: str) -> list[AsmOperand]:
    return [_operand(f"T{number}.{channel}") for channel in channels]


def _alu(line: str) -> Alu:
    op, last, mask, rest, swizzle = parts(
        r"(\w+)\s*(\*?)\s*(ExecMask,)?(.*?)\s*(BS:\S+)?", line.replace(" NON-IEEE", "")
    )
    operands = [word.strip() for word in rest.split(",") if word.strip()]
    destination, masked = None, ""
    if op in ALU_CODES and op != "GROUP_BARRIER":
        name, masked, relative = parts(r"(.*?)( \(MASKED\))?(\+?)", operands.pop(0))
        destination = _operand(name + relative)
    elif op not in ALU_CODES and (op not in LDS_CODES or (op.endswith("_RET") and operands.pop(0) != "OQAP")):
        raise ValueError(line)
    alu = Alu(op, destination, [_operand(word) for word in operands])
    alu.last = bool(last) or op == "GROUP_BARRIER"
    alu.masked = bool(masked)
    alu.sets_mask = bool(mask)
    alu.swizzle = SWIZZLES.index(swizzle)
    return alu


def _add_to_clause(clause: list[Group], line: str, gpu: Gpu) -> None:
    if re.match(r"[-@\d]", line):
        literal = rf'@?((?:{QUOTED}|[^(,"])+)(?:\([^)]*\))?'
        clause[-1].literals += parts(f"{literal}, {literal}", line)
        return
    if not clause or clause[-1].instructions[-1].last:
        clause.append(Group())
    new, others = _alu(line), clause[-1].instructions
    new.slot = 0 if new.destination is None else new.destination.channel
    if not gpu.cayman and (new.op in TRANS_ONLY or any([other.slot == new.slot for other in others])):
        new.slot = TRANS
    others.append(new)


def _mark_returning_swaps(clause: list[Group]) -> None:
    """LDS_CMPST_RET prints as LDS_CMPST. It is the one that returns if the reads of OQAP after it need a value."""
    wanted = 0
    for alu in reversed([alu for group in clause for alu in group.instructions]):
        if alu.op == "LDS_CMPST" and wanted:
            alu.op += "_RET"
        wanted -= wanted > 0 and alu.op.endswith("_RET")
        wanted += any([source.kind == "OQAP" for source in alu.sources])


def _fetch(line: str) -> Fetch:
    pattern = r"VTX_READ_(8|16|32|64|128) T(\d+)\.([XYZW]+), (T\d+\.[XYZW]), (\d+), #([123])"
    bits, register, channels, address, offset, buffer = parts(pattern, line)
    if not len(channels) == len(set(channels)) == max(1, int(bits) // 32):
        raise ValueError(line)
    return Fetch(int(bits) // 8, _registers(register, channels), _operand(address), int(offset), int(buffer))


def _store(line: str, gpu: Gpu) -> Flow:
    op, ends = line.split()[1], ""
    if op in RAT_CODES:
        register, address = parts(r"MEM_RAT \w+ T(\d+)(?:\.XW)?, (T\d+\.X)", line)
        channels = "WX" if op in ("MSKOR", "ATOMIC_CMPXCHG_INT") else "X"
        if op == "ATOMIC_CMPXCHG_INT" and gpu.cayman:
            channels += "Z"
    elif gpu.cayman:
        register, channels, address = parts(r"MEM_RAT_CACHELESS STORE_DWORD T(\d+)(?:\.(X|XY))?, (T\d+\.X)", line)
    else:
        pattern = r"MEM_RAT_CACHELESS STORE_RAW T(\d+)\.(X|XY|XYZW), (T\d+\.X), ([01])"
        register, channels, address, ends = parts(pattern, line)
    flow = Flow(op)
    flow.data = _registers(register, channels or CHANNELS)
    flow.address = _operand(address)
    flow.ends = ends == "1"
    return flow


def _flow(line: str, gpu: Gpu) -> Flow:
    op = line.split()[0]
    if op in ALU_FLOW:
        lock = r"\[(?:CB0:(\d+)-(\d+))?\]"
        n = [int(word or "0") for word in parts(rf"\w+ (\d+), @(\d+), KC0{lock}, KC1{lock}", line)]
        flow = Flow(op, n[1], n[0] + 1)
        flow.locks = {"KC0": range(n[2], n[3]), "KC1": range(n[4], n[5])}
        return flow
    if op == "TEX":
        count, target = parts(r"\w+ (\d+) @(\d+)", line)
        return Flow(op, int(target), int(count) + 1)
    if op in WITH_POPS:
        target, pops = parts(r"\w+ @(\d+) POP:([0-7])", line)
        return Flow(op, int(target), pops=int(pops))
    if op in OF_LOOPS:
        return Flow(op, int(parts(r"\w+ @(\d+)", line)[0]))
    return _store(line, gpu) if op.startswith("MEM_RAT") else Flow(parts("(CF_END|PAD)", line)[0])


class Reader:
    def __init__(self, gpu: Gpu) -> None:
        self.program = Program(gpu)
        self.section = ".text"
        self.function = ""  # The one that `.type` has announced.
        self.kernel: Kernel | None = None

    def line(self, line: str) -> None:
        program = self.program
        if label := re.fullmatch(rf"({NAME}):", line):
            self._label(_name(label[1]))
            return
        word, rest = parts(r"(\S+)\s*(.*)", line)
        if word in (".section", ".text"):
            self.section = rest.split(",")[0] or word
        elif self.section == ".AMDGPU.config":
            program.config.append(int(parts(r"\.long\s+(\w+)", line)[0], 0))
        elif word in (".type", ".size", ".globl", ".weak", ".hidden", ".protected"):
            self._describe(word, _name(parts(rf"({QUOTED}|[^,]+).*", rest)[0]), rest)
        elif self.kernel is not None:
            self._code(self.kernel, line)
        elif self.section == ".text":
            self._data(word, rest)

    def _label(self, name: str) -> None:
        program = self.program
        if name in program.symbols:
            raise CompileError(f"the assembly defines the symbol '{name}' twice")
        program.symbols[name] = len(program.image)
        if name == self.function:
            config = dict(zip(program.config[::2], program.config[1::2], strict=True))
            self.kernel = Kernel(config[RESOURCES] & 255, config[RESOURCES] >> 8 & 255, 4 * config.get(LDS_DWORDS, 0))
            program.kernels[name] = self.kernel

    def _describe(self, word: str, name: str, rest: str) -> None:
        program = self.program
        if word == ".type" and rest.endswith("@function"):
            self.function = name
        elif word == ".size":
            program.image += bytes(0 if self.kernel is None else 8 * self.kernel.words)
            self.kernel = None

    def _code(self, kernel: Kernel, line: str) -> None:
        if match := re.fullmatch(r"(ALU|Fetch) clause starting at (\d+):", line):
            kernel.clause_order.append(int(match[2]))
            if match[1] == "ALU":
                kernel.alu[int(match[2])] = []
            else:
                kernel.fetches[int(match[2])] = []
        elif not kernel.clause_order:
            kernel.flow.append(_flow(line, self.program.gpu))
        elif kernel.clause_order[-1] in kernel.alu:
            _add_to_clause(kernel.alu[kernel.clause_order[-1]], line, self.program.gpu)
        else:
            kernel.fetches[kernel.clause_order[-1]].append(_fetch(line))

    def _data(self, word: str, rest: str) -> None:
        image = self.program.image
        if word in DATA_SIZES:
            for number in rest.split(",") if rest.startswith("0x") else [rest]:  # A name may have a comma.
                terms(number)
                self.program.numbers.append((len(image), DATA_SIZES[word], number))
                image += bytes(DATA_SIZES[word])
        elif word in (".zero", ".space", ".p2align"):
            count = int(rest.split(",")[0])
            image += bytes(-len(image) % (1 << count) if word == ".p2align" else count)
        elif word in (".ascii", ".asciz"):
            image += _string(rest) + bytes(word == ".asciz")
        elif word == ".comm":
            name, size, align = parts(rf"({NAME}),(\d+),([1-9]\d*)", rest)
            image += bytes(-len(image) % int(align))
            self.program.symbols[_name(name)] = len(image)
            image += bytes(int(size))
        elif word not in (".file", ".ident", ".local", ".set"):
            raise ValueError(word)


def read(text: str, gpu: Gpu) -> Program:
    reader = Reader(gpu)
    for number, whole in enumerate(text.split("\n"), 1):
        try:
            line = parts(rf'((?:[^;"]+|{QUOTED})*+).*', whole)[0].strip()
            if line:
                reader.line(line)
        except (ValueError, LookupError):
            raise CompileError(
                f"'{whole.strip()[:40]}' is not assembly for {gpu.name} that pyllc knows", "", number, 0, whole
            ) from None
    for kernel in reader.program.kernels.values():
        for clause in kernel.alu.values():
            _mark_returning_swaps(clause)
    return reader.program
