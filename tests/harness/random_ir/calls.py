"""Steps that call a function with a random signature. The callee reports some of what it was given."""

from typing import NamedTuple

from harness.random_ir.builder import Builder
from harness.random_ir.inputs import SCRATCH_AT
from harness.random_ir.values import DOUBLE, FLOAT, HALF, I1, I8, I16, I32, I64, VECTORS, Type, Value

REPORTED = 4  # How many of its parameters a callee looks at. More would make it slow to compile.
# These use up AArch64's registers of one bank, so that later arguments go on the stack.
FILLERS = ["[8 x float]", "[7 x float]", "[8 x i32]", "[6 x i32]"]


class Shape(NamedTuple):
    """A parameter or a result: one field, or an array or a struct of them."""

    type: str
    fields: list[Type]
    attribute: str = ""

    @property
    def is_aggregate(self) -> bool:
        return self.type[0] in "[{"


def field_type(b: Builder, halves: bool) -> Type:
    if b.chance(0.06):
        return b.one_of(*VECTORS)
    return b.one_of(I1, I8, I16, I32, I64, FLOAT, DOUBLE, b.scalar_type(), b.scalar_type(), *[HALF] * 3 * halves)


def random_shape(b: Builder, halves: bool) -> Shape:
    ty, kind = field_type(b, halves), b.one_of("plain", "plain", "plain", "array", "struct")
    if kind == "array":
        length = b.one_of(1, 2, 3, 4, 4) if ty.size <= 8 else 2
        return Shape(f"[{length} x {ty}]", [ty] * length)
    if kind == "struct":
        fields = [ty, *(field_type(b, halves) for _ in range(b.random.randint(0, 2)))]
        return Shape(f"{{{', '.join(map(str, fields))}}}", fields)
    extends = not ty.is_float and not ty.lanes and ty.bits < 64
    return Shape(str(ty), [ty], b.one_of("", "signext", "zeroext") if extends else "")


def pack(b: Builder, shape: Shape, variables: float) -> str:
    """A value of this shape, which holds a variable with the probability `variables`."""
    if not shape.is_aggregate:
        return (b.variable if b.chance(variables) else b.constant)(shape.fields[0]).name
    name = shape.type[0] + ", ".join(str(b.constant(ty)) for ty in shape.fields) + shape.type[-1]
    if b.chance(variables):
        index = b.random.randrange(len(shape.fields))
        name = b.define(f"insertvalue {shape.type} {name}, {b.variable(shape.fields[index])}, {index}")
    return name


def unpack(b: Builder, shape: Shape, name: str) -> Value:
    """One field of a value of this shape."""
    if not shape.is_aggregate:
        return Value(shape.fields[0], name)
    index = b.random.randrange(len(shape.fields))
    return b.op(shape.fields[index], f"extractvalue {shape.type} {name}, {index}")


def pass_by_value(b: Builder, callee: Builder) -> tuple[str, str]:
    """A `byval` parameter and its argument. The callee changes its copy, and the original must stay as it was."""
    element, length = b.one_of(I8, I8, I16, I32, I64), b.one_of(1, 2, 3, 5, 7)
    kind = f"ptr byval([{length} x {element}]) align {b.one_of(element.size, 8)}"
    pointer = callee.address(b.one_of(0, length - 1) * element.size, "%copy")
    callee.keep(callee.load(element, pointer, element.size))
    callee.emit(f"store volatile {callee.constant(element)}, ptr {pointer}, align {element.size}")
    return f"{kind} %copy", f"{kind} {b.address(SCRATCH_AT)}"


def forward(b: Builder, head: str, parameters: list[str], result: Shape) -> str:
    """Defines a function that passes its parameters on in a tail call, two of one type swapped, and gives its head."""
    kinds, names = (list(texts) for texts in zip(*(parameter.rsplit(" ", 1) for parameter in parameters), strict=True))
    first, second = b.random.choices(range(len(names)), k=2)
    if kinds[first] == kinds[second] and "%filler" not in names[first] + names[second]:
        names[first], names[second] = names[second], names[first]
    arguments = ", ".join(f"{kind} {name}" for kind, name in zip(kinds, names, strict=True))
    b.callees.append(
        f"define {head}.forward({', '.join(parameters)}) nounwind {{\n"
        f"  %result = tail call {head}({arguments})\n  ret {result.type} %result\n}}"
    )
    return head + ".forward"


def call(b: Builder, halves: bool = False) -> None:
    callee = Builder(b.fresh(b.name + ".callee"), b.random, [])
    shapes = [random_shape(b, halves) for _ in range(b.one_of(1, 2, 3, 5, 9))]
    if halves and b.chance(0.5):
        shapes += [Shape(f"[{n} x half]", [HALF] * n) for n in b.random.choices([1, 2, 3, 4, 4], k=2)]
    result, convention = random_shape(b, halves), b.one_of("", "", "", "fastcc")
    pairs = []  # Each parameter with its argument.
    for index, shape in enumerate(shapes):
        kind = f"{shape.type} {shape.attribute}"
        pairs.append((f"{kind} %p{index}", f"{kind} {pack(b, shape, 2 / (len(shapes) + 1))}"))
    callee.next_result = b.next_result
    with callee.scope():
        for index in b.random.sample(range(len(shapes)), min(len(shapes), REPORTED)):
            callee.keep(unpack(callee, shapes[index], f"%p{index}"))
        extras = [("ptr %m", "ptr %m"), *([pass_by_value(b, callee)] if b.chance(0.25) else [])]
        returned = pack(callee, result, 0.9)
    callee.emit(f"ret {result.type} {returned}")
    b.next_result = callee.next_result
    for pair in extras:
        pairs.insert(b.random.randint(0, len(pairs)), pair)
    for index, filler in enumerate(b.random.sample(FILLERS, b.one_of(0, 1, 1, 2))):
        pairs.insert(0, (f"{filler} %filler{index}", f"{filler} {b.one_of('poison', 'poison', 'zeroinitializer')}"))
    parameters, arguments = (", ".join(texts) for texts in zip(*pairs, strict=True))
    head = f"{convention} {result.attribute} {result.type} @{callee.name}"
    b.callees.append(callee.text(f"define {b.one_of('', 'internal')} {head}({parameters}) nounwind"))
    if b.chance(0.25):
        head = forward(b, head, [parameter for parameter, _ in pairs], result)
    # A local lies just above the stack arguments, where a store that is too wide would land.
    reload = b.hide(b.operand(I32)) if b.chance(0.6) else None
    b.keep(unpack(b, result, b.define(f"call {head}({arguments})")))
    if reload:
        b.keep(reload())


def call_with_halves(b: Builder) -> None:
    call(b, halves=True)
