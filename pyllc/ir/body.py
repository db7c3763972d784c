"""Reads the instructions of one function from LLVM's canonical text.

Each form of instruction has a function that reads from the cursor `c` into the instruction `i`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.strings import unquote
from pyllc.ir.syntax import CASTS, Cursor, name_of
from pyllc.support.errors import unsupported

BINARY: Final = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem".split()
SPACE: Final = 32
DEBUG_RECORD: Final = "    #"
TAIL_MARKS: Final = frozenset(("tail", "musttail", "notail"))
FLAGS: Final = frozenset(
    "nsw nuw exact disjoint nneg samesign inbounds nusw fast nnan ninf nsz arcp contract afn reassoc volatile "
    "atomic weak inalloca swifterror".split()
)
FUNCLETS: Final = " (Windows exception handling: catchswitch, catchpad, catchret, cleanuppad, cleanupret)"


def read_body(module: ir.Module, function: ir.Function) -> ir.Body:
    cursor = Cursor(module)
    unnamed = sum([parameter.isdigit() for parameter in function.parameters])
    body = ir.Body([ir.BasicBlock(str(unnamed))])  # An entry block with no label takes the next number.
    blocks, lines, at = body.blocks, function.body.split("\n"), 0
    records: list[str] = []
    while at < len(lines):
        first, line = at, lines[at]
        at += 1
        if not line:
            continue
        if line.startswith(DEBUG_RECORD):
            records.append(line)
            continue
        if not line.startswith("  "):
            if not blocks[-1].instructions:
                blocks.pop()
            blocks.append(ir.BasicBlock(_label(line)))
            continue
        while at < len(lines) and _continues(lines[at]):
            at += 1
        cursor.start(line if at == first + 1 else "".join(lines[first:at]))
        instruction = _instruction(cursor)
        blocks[-1].instructions.append(instruction)
        if records:
            instruction.records, records = records, []
        if instruction.signature is not None:
            _note_call(body, instruction)
    return body


def _label(line: str) -> str:
    end = line.index('"', 1) + 1 if line.startswith('"') else line.index(":")
    return name_of("%" + line[:end])


def _note_call(body: ir.Body, call: ir.Instruction) -> None:
    callee = call.operands[0]
    if "musttail" in call.words:
        body.has_musttail = True
    if isinstance(callee, ir.Address) and callee.name.startswith("llvm.va_start"):
        body.starts_va_list = True
    if isinstance(callee, ir.Address) and callee.name.startswith("llvm.lifetime.start"):
        body.marks_lifetimes = True


def _continues(line: str) -> bool:
    """Whether a line is part of the instruction before it: a case of a switch, its `]`, or a clause."""
    if len(line) < 3 or ord(line[0]) != SPACE:
        return False
    return (ord(line[2]) == SPACE or ord(line[2]) == ord("]")) and not line.startswith(DEBUG_RECORD)


def _instruction(c: Cursor) -> ir.Instruction:
    name = ""
    if c.tokens[1] == "=":
        name, c.at = name_of(c.tokens[0]), 2
    opcode = c.take()
    i = ir.Instruction(opcode)
    i.name = name
    if opcode in TAIL_MARKS:
        i.words, i.opcode = [opcode], c.take()
    while c.peek() in FLAGS:
        i.words = [*i.words, c.take()]
    form = FORMS.get(i.opcode)
    if form is None:
        raise unsupported(f"the instruction '{opcode}'{FUNCLETS if opcode in FUNCLETS else ''}")
    form(c, i)
    _trailer(c, i)
    return i


def _trailer(c: Cursor, i: ir.Instruction) -> None:
    """What follows the operands: the alignment, metadata, orderings and a synchronisation scope."""
    while c.peek():
        token = c.take()
        if token == "align":
            i.align = int(c.take())
        elif token.startswith("!"):
            if i.metadata is None:
                i.metadata = {}
            i.metadata[token[1:]] = c.take()
        elif token == "(":
            c.at -= 1
            i.words = [*i.words, c.bracketed()]
        elif token != ",":
            i.words = [*i.words, token]


def _operands(c: Cursor, i: ir.Instruction) -> None:
    """Typed values between commas."""
    i.operands.append(c.typed_value())
    while c.peek() == ",":
        after = c.tokens[c.at + 1]
        if after == "align" or after == "addrspace" or after.startswith("!") or after.isdigit():
            break
        c.at += 1
        i.operands.append(c.typed_value())


def _like_first(c: Cursor, i: ir.Instruction) -> None:
    """Operands, of which the first has the result's type."""
    _operands(c, i)
    i.type = i.operands[0].type


def _binary(c: Cursor, i: ir.Instruction) -> None:
    """`TYPE VALUE, VALUE`."""
    i.type = c.type()
    i.operands.append(c.value(i.type))
    c.at += 1
    i.operands.append(c.value(i.type))


def _compare(c: Cursor, i: ir.Instruction) -> None:
    i.words = [*i.words, c.take()]
    _binary(c, i)
    i.type = types.sequence(types.VECTOR, i.type.count, types.I1) if i.type.kind == types.VECTOR else types.I1


def _cast(c: Cursor, i: ir.Instruction) -> None:
    """`TYPE VALUE to TYPE`."""
    i.operands.append(c.typed_value())
    c.at += 1
    i.type = c.type()


def _load(c: Cursor, i: ir.Instruction) -> None:
    i.type = c.type()
    c.at += 1
    i.operands.append(c.typed_value())


def _alloca(c: Cursor, i: ir.Instruction) -> None:
    i.subject = c.type()
    if c.tokens[c.at + 1] != "align":
        c.at += 1
        i.operands.append(c.typed_value())
    rest = c.tokens[c.at :]
    i.type = types.pointer(int(rest[rest.index("addrspace") + 2]) if "addrspace" in rest else 0)


def _element_pointer(c: Cursor, i: ir.Instruction) -> None:
    i.subject = c.type()
    c.at += 1
    _like_first(c, i)
    for index in i.operands:
        if index.type.kind == types.VECTOR:
            i.type = types.sequence(types.VECTOR, index.type.count, i.type.element)


def _like_second(c: Cursor, i: ir.Instruction) -> None:
    """Operands, of which the second has the result's type. A cmpxchg adds a flag to it."""
    if i.opcode == "atomicrmw":
        i.words = [*i.words, c.take()]
    _operands(c, i)
    i.type = types.struct([i.operands[1].type, types.I1]) if i.opcode == "cmpxchg" else i.operands[1].type


def _extract_element(c: Cursor, i: ir.Instruction) -> None:
    _operands(c, i)
    i.type = i.operands[0].type.element


def _shuffle(c: Cursor, i: ir.Instruction) -> None:
    _operands(c, i)
    vector = i.operands[0].type
    i.type = types.sequence(types.VECTOR, i.operands[2].type.count, vector.element) if vector.count else vector


def _member(c: Cursor, i: ir.Instruction) -> None:
    """The indices of an extractvalue or insertvalue follow its other operands."""
    _like_first(c, i)
    while c.peek() == "," and c.tokens[c.at + 1].isdigit():
        index = int(c.tokens[c.at + 1])
        c.at += 2
        i.operands.append(ir.Bits(types.I32, index))
        if i.opcode == "extractvalue":
            i.type = i.type.member(index)


def _phi(c: Cursor, i: ir.Instruction) -> None:
    i.type, i.labels = c.type(), []
    while c.accept("["):
        i.operands.append(c.value(i.type))
        i.labels.append(name_of(c.tokens[c.at + 1]))
        c.at += 3
        c.accept(",")


def _terminator(c: Cursor, i: ir.Instruction) -> None:
    """Values and labels in the order of the text."""
    i.labels = []
    while c.peek() and not c.peek().startswith("!"):
        if c.accept("label"):
            i.labels.append(name_of(c.take()))
        elif c.peek() in (",", "]", "void", "to", "unwind") or (c.peek() == "[" and i.opcode not in ("ret", "resume")):
            c.at += 1
        else:
            i.operands.append(c.typed_value())


def _call(c: Cursor, i: ir.Instruction) -> None:
    """`call`, `invoke` or `callbr`: the signature as it is used here, the callee, the arguments and the bundles."""
    result_attributes = c.attributes()
    i.type = c.type()
    signature = i.signature = ir.Signature(i.type)
    signature.result_attributes = result_attributes
    if c.accept("("):
        signature.fixed = 0
        while not c.accept("..."):
            c.type()
            c.accept(",")
            signature.fixed += 1
        c.at += 1
    i.operands.append(c.value(types.PTR))
    c.at += 1
    while not c.accept(")"):
        if c.accept("..."):
            i.words = [*i.words, "..."]
            continue
        ty = c.type()
        signature.add(ty, c.attributes())
        i.operands.append(_metadata(c, ty) if ty.text == "metadata" else c.value(ty))
        c.accept(",")
    signature.function_attributes = c.attributes()
    if c.accept("["):
        while not c.accept("]"):
            i.words = [*i.words, f"bundle:{unquote(c.take())}"]
            operands = c.bracketed()
            if operands.startswith("ptr @") and "," not in operands:
                signature.bundled = name_of(operands.removeprefix("ptr "))
            c.accept(",")
    if i.opcode != "call":
        _terminator(c, i)


def _metadata(c: Cursor, ty: types.Type) -> ir.Value:
    """An argument of the type `metadata`, kept as text."""
    start = c.at
    while c.peek() != "," and c.peek() != ")":
        if c.peek() in ("(", "{"):
            c.bracketed()
        else:
            c.at += 1
    return ir.Metadata(ty, " ".join(c.tokens[start : c.at]))


def _landing_pad(c: Cursor, i: ir.Instruction) -> None:
    """`words` has `cleanup`, then `catch` or `filter` for each operand."""
    i.type, i.words = c.type(), []
    while c.peek() in ("cleanup", "catch", "filter"):
        i.words.append(c.take())
        if i.words[-1] != "cleanup":
            i.operands.append(c.typed_value())


def _nothing(c: Cursor, i: ir.Instruction) -> None:
    pass


FORMS: Final[dict[str, Callable[[Cursor, ir.Instruction], None]]] = {
    opcode: form
    for opcodes, form in [
        (BINARY, _binary),
        ([*CASTS, "va_arg"], _cast),
        (["icmp", "fcmp"], _compare),
        (["fneg", "freeze", "insertelement"], _like_first),
        (["select", "atomicrmw", "cmpxchg"], _like_second),
        (["load"], _load),
        (["store"], _operands),
        (["alloca"], _alloca),
        (["getelementptr"], _element_pointer),
        (["extractelement"], _extract_element),
        (["shufflevector"], _shuffle),
        (["extractvalue", "insertvalue"], _member),
        (["phi"], _phi),
        (["ret", "br", "switch", "indirectbr", "resume"], _terminator),
        (["call", "invoke", "callbr"], _call),
        (["landingpad"], _landing_pad),
        (["fence", "unreachable"], _nothing),
    ]
    for opcode in opcodes
}
