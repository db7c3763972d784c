"""Reads R600 assembly, pyllc's or llc's, for the encoder and the simulator."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Final

from pyllc.support.errors import CompileError, unsupported
from pyllc.targets.r600.emit.codes import ALU_CODES, ALU_FLOW, LDS_CODES, RAT_CODES, TRANS_ONLY
from pyllc.targets.r600.gpus import Gpu
from pyllc.targets.r600.registers import CHANNELS, TRANS

RESOURCES: Final = 0x288D4
SHADER_CONTROL: Final = 0x2880C
LDS_DWORDS: Final = 0x288E8
INLINE: Final = {"0.0": 0, "1.0": 0x3F800000, "1": 1, "-1": 0xFFFFFFFF, "0.5": 0x3F000000}
SWIZZLES: Final = ["", "BS:VEC_021/SCL_122", "BS:VEC_120/SCL_212", "BS:VEC_102/SCL_221", "BS:VEC_201", "BS:VEC_210"]
DATA_SIZES: Final = {".byte": 1, ".short": 2, ".long": 4, ".quad": 8}
QUOTED: Final = r'"(?:\\.|[^"\\])*"'
NAME: Final = rf"{QUOTED}|[\w.$]+"
NUMBER: Final = r"0x[\da-fA-F]+|0|[1-9]\d*"
ESCAPES: Final = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f"}
OPERANDS: Final = {
    "T": r"T(\d+)\.([XYZW])",
    "relative": r"T\((\d+) \+ AR\.x\)\.([XYZW])\+",
    "KC0": r"KC0\[(\d+)\]\.([XYZW])",
    "KC1": r"KC1\[(\d+)\]\.([XYZW])",
    "previous": r"PV()\.([XYZW])",
    "literal": r"literal()\.([xyzw])",
}


@dataclass(frozen=True)
class AsmOperand:
    kind: str  # One of `OPERANDS`, or inline, OQAP, AR.x or PredicateBit.
    index: int = 0
    channel: int = 0
    negated: bool = False
    absolute: bool = False


@dataclass
class Alu:
    text: str
    op: str
    destination: AsmOperand | None
    sources: list[AsmOperand]
    last: bool
    masked: bool
    sets_mask: bool
    swizzle: int
    slot: int = 0


@dataclass
class Group:
    instructions: list[Alu] = field(default_factory=list)
    literals: list[str] = field(default_factory=list)

    @property
    def words(self) -> int:
        return len(self.instructions) + len(self.literals) // 2


@dataclass
class Fetch:
    text: str
    size: int
    destinations: list[AsmOperand]
    address: AsmOperand
    offset: int
    buffer: int


@dataclass
class Flow:
    """A control-flow instruction."""

    text: str
    op: str
    target: int = 0
    count: int = 0
    pops: int = 0
    locks: dict[str, range] = field(default_factory=dict)  # The constants that KC0 and KC1 show.
    data: list[AsmOperand] = field(default_factory=list)
    address: AsmOperand | None = None
    ends: bool = False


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


@dataclass
class Program:
    """`image` is the `.text` section, with zeros for the kernels and for the `numbers`: place, size and expression."""

    gpu: Gpu
    kernels: dict[str, Kernel] = field(default_factory=dict)
    config: list[int] = field(default_factory=list)
    image: bytearray = field(default_factory=bytearray)
    numbers: list[tuple[int, int, str]] = field(default_factory=list)
    symbols: dict[str, int] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)
    directives: set[tuple[str, str]] = field(default_factory=set)  # Such as `.globl`, with their symbols.

    def value(self, expression: str) -> int:
        """A symbol counts as its offset in `.text`, as nothing links or relocates a program."""
        symbols, number = terms(expression)
        for sign, name in symbols:
            if name not in self.symbols:
                raise unsupported(f"the address of '{name}', which is not a constant that the module defines,")
            number += sign * self.symbols[name]
        return number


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
        return AsmOperand("inline", INLINE[text])
    if text.startswith(("-", "|")):
        negated = text.startswith("-")
        inner = _operand(text[1:] if negated else "".join(parts(r"\|([^-].*)\|(\+?)", text)))
        return AsmOperand(inner.kind, inner.index, inner.channel, negated, inner.absolute or not negated)
    if text in ("OQAP", "AR.x", "PredicateBit"):
        return AsmOperand(text)
    for kind, pattern in OPERANDS.items():
        if match := re.fullmatch(pattern, text):
            return AsmOperand(kind, int(match[1] or "0"), CHANNELS.index(match[2].upper()))
    parts("PS", text)
    return AsmOperand("previous", 0, TRANS)


def _registers(number: str, channels: str) -> list[AsmOperand]:
    return [_operand(f"T{number}.{channel}") for channel in channels]


def _alu(line: str) -> Alu:
    op, last, mask, rest, swizzle = parts(
        r"(\w+)\s*(\*?)\s*(ExecMask,)?(.*?)\s*(BS:\S+)?", line.replace(" NON-IEEE", "")
    )
    words = [word.strip() for word in rest.split(",") if word.strip()]
    destination, masked = None, ""
    if op in ALU_CODES and op != "GROUP_BARRIER":
        name, masked, relative = parts(r"(.*?)( \(MASKED\))?(\+?)", words.pop(0))
        destination = _operand(name + relative)
    elif op not in ALU_CODES and (op not in LDS_CODES or (op.endswith("_RET") and words.pop(0) != "OQAP")):
        raise ValueError(line)
    sources = [_operand(word) for word in words]
    ends = bool(last) or op == "GROUP_BARRIER"
    return Alu(line, op, destination, sources, ends, bool(masked), bool(mask), SWIZZLES.index(swizzle))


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
    return Fetch(line, int(bits) // 8, _registers(register, channels), _operand(address), int(offset), int(buffer))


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
    return Flow(line, op, data=_registers(register, channels or CHANNELS), address=_operand(address), ends=ends == "1")


def _flow(line: str, gpu: Gpu) -> Flow:
    op = line.split()[0]
    if op in ALU_FLOW:
        lock = r"\[(?:CB0:(\d+)-(\d+))?\]"
        n = [int(word or "0") for word in parts(rf"\w+ (\d+), @(\d+), KC0{lock}, KC1{lock}", line)]
        return Flow(line, op, n[1], n[0] + 1, locks={"KC0": range(n[2], n[3]), "KC1": range(n[4], n[5])})
    if op == "TEX":
        count, target = parts(r"\w+ (\d+) @(\d+)", line)
        return Flow(line, op, int(target), int(count) + 1)
    if op in ("JUMP", "ELSE", "PUSH", "POP"):
        target, pops = parts(r"\w+ @(\d+) POP:([0-7])", line)
        return Flow(line, op, int(target), pops=int(pops))
    if op in ("LOOP_START_DX10", "END_LOOP", "LOOP_BREAK", "CONTINUE"):
        return Flow(line, op, int(parts(r"\w+ @(\d+)", line)[0]))
    return (
        _store(line, gpu) if op.startswith("MEM_RAT") else Flow(line, parts("(CF_END|PAD)", line)[0], ends=op != "PAD")
    )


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
        program.directives.add((word, name))
        if word == ".type" and rest.endswith("@function"):
            self.function = name
        elif word == ".size":
            program.image += bytes(0 if self.kernel is None else 8 * self.kernel.words)
            program.sizes[name], self.kernel = len(program.image) - program.symbols[name], None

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
            terms(rest)
            self.program.numbers.append((len(image), DATA_SIZES[word], rest))
            image += bytes(DATA_SIZES[word])
        elif word in (".zero", ".space", ".p2align"):
            count = int(rest.split(",")[0])
            image += bytes(-len(image) % (1 << count) if word == ".p2align" else count)
        elif word in (".ascii", ".asciz"):
            image += _string(rest) + bytes(word == ".asciz")
        elif word == ".comm":
            name, size, align = parts(rf"({NAME}),(\d+),([1-9]\d*)", rest)
            image += bytes(-len(image) % int(align))
            self.program.symbols[_name(name)], self.program.sizes[_name(name)] = len(image), int(size)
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
