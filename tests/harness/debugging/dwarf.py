"""Reads a linked program's debug information with pyelftools, and evaluates it at a stop."""

import io
import operator
from bisect import bisect_right

from elftools.dwarf.callframe import FDE, RegisterRule
from elftools.dwarf.dwarf_expr import DWARFExprParser
from elftools.elf.elffile import ELFFile

from harness.debugging.stepper import number

WRAPPING = {
    "plus": operator.add, "minus": operator.sub, "mul": operator.mul, "and": operator.and_, "or": operator.or_,
    "xor": operator.xor, "shl": lambda a, b: a << min(b, 64), "shr": operator.rshift,
}  # fmt: skip
SIGNED = {"shra": operator.rshift, "div": lambda a, b: abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)}


def absolute(entries):
    """The start, the end and the entry of each range of a list."""
    base = 0
    for entry in entries:
        if hasattr(entry, "base_address"):
            base = entry.base_address
        else:
            start = 0 if entry.is_absolute else base
            yield start + entry.begin_offset, start + entry.end_offset, entry


class Program:
    """The unit of the source file `name`. `functions` has each one's range, and `variables` where each is in force."""

    def __init__(self, path, name):
        self.dwarf = dwarf = ELFFile(io.BytesIO(path.read_bytes())).get_dwarf_info(relocate_dwarf_sections=False)
        self.unit = next(unit for unit in dwarf.iter_CUs() if _name(unit.get_top_DIE()).endswith(name))
        self.parser = DWARFExprParser(self.unit.structs)
        entries = [entry for entry in self.unit.iter_DIEs() if entry.tag == "DW_TAG_subprogram"]
        self.functions = {self._ranges(entry)[0]: entry for entry in entries if "DW_AT_low_pc" in entry.attributes}
        self.functions = {edges: entry for edges, entry in self.functions.items() if edges[0]}  # 0 was discarded.
        frames = dwarf.CFI_entries() if dwarf.has_CFI() else dwarf.EH_CFI_entries()
        self.frames = {frame["initial_location"]: frame for frame in frames if isinstance(frame, FDE)}
        rows = [entry.state for entry in dwarf.line_program_for_CU(self.unit).get_entries() if entry.state]
        self.lines = sorted({row.address: row.line for row in rows if not row.end_sequence}.items())
        self.starts = sorted(self.functions)
        self._variables = {}

    def _ranges(self, entry):
        attributes = entry.attributes
        if "DW_AT_ranges" in attributes:
            listed = self.dwarf.range_lists().get_range_list_at_offset(attributes["DW_AT_ranges"].value, self.unit)
            return [(start, end) for start, end, _ in absolute(listed)]
        start = attributes["DW_AT_low_pc"].value
        return [(start, start + attributes["DW_AT_high_pc"].value)]

    def function_at(self, pc):
        return self.starts[bisect_right(self.starts, (pc, 1 << 64)) - 1]

    def line_at(self, pc):
        return self.lines[bisect_right(self.lines, (pc, 1 << 64)) - 1][1]

    def _locations(self, scope):
        """Each variable's name, the ranges of its scope, and a range with the operations that hold in it."""
        ranges = self._ranges(scope)
        for entry in scope.iter_children():
            location = entry.attributes.get("DW_AT_location")
            if entry.tag == "DW_TAG_lexical_block":
                yield from self._locations(entry)
            elif location is not None and location.form == "DW_FORM_exprloc":
                yield _name(entry), ranges, 0, 1 << 64, self.parser.parse_expr(location.value)
            elif location is not None:
                listed = self.dwarf.location_lists().get_location_list_at_offset(location.value, entry)
                for start, end, item in absolute(listed):
                    yield _name(entry), ranges, start, end, self.parser.parse_expr(item.loc_expr)

    def variables_at(self, pc):
        function = self.function_at(pc)
        if function not in self._variables:
            self._variables[function] = list(self._locations(self.functions[function]))
        for name, ranges, start, end, operations in self._variables[function]:
            if start <= pc < end and any(low <= pc < high for low, high in ranges):
                yield name, operations

    def global_location(self, name):
        entries = [entry for entry in self.unit.iter_DIEs() if entry.tag == "DW_TAG_variable"]
        return self.parser.parse_expr(next(e for e in entries if _name(e) == name).attributes["DW_AT_location"].value)

    def unwind(self, state):
        """The CFA, the return address, and the caller's values of the registers that a call preserves."""
        frame = self.frames[self.function_at(state.pc)[0]]
        row = [row for row in frame.get_decoded().table if row["pc"] <= state.pc][-1]
        cfa = state.value(row["cfa"].reg) + row["cfa"].offset

        def restored(n):
            rule = row.get(n)
            if rule is not None and rule.type == RegisterRule.OFFSET:
                return number(state.stub.memory(cfa + rule.arg, state.word))
            return state.value(rule.arg if rule is not None and rule.type == RegisterRule.REGISTER else n)

        return_address = state.code_address(restored(frame.cie["return_address_register"]))
        return cfa, return_address, {n: restored(n) for n in state.preserved}


def _name(entry):
    return entry.attributes["DW_AT_name"].value.decode()


def evaluate(operations, state, activation, bits):
    """A variable of so many bits, as a number, and the mask of those bits that are not missing."""
    value = mask = offset = 0
    pending = []
    for operation in operations:
        if operation.op_name not in ("DW_OP_piece", "DW_OP_bit_piece"):
            pending.append(operation)
            continue
        size, skipped = operation.args if len(operation.args) == 2 else (8 * operation.args[0], 0)
        if pending:
            value |= (_read(pending, state, activation, size + skipped) >> skipped) << offset
            mask |= (1 << size) - 1 << offset
        offset, pending = offset + size, []
    return (_read(pending, state, activation, bits), (1 << bits) - 1) if pending else (value, mask)


def _register_of(operation):
    name = operation.op_name.removeprefix("DW_OP_")
    return operation.args[0] if name.endswith("x") else int(name.lstrip("breg"))


def _read(operations, state, activation, bits):
    first, last = operations[0], operations[-1]
    if first.op_name.startswith("DW_OP_reg"):
        data = state.register(_register_of(first))
    elif first.op_name == "DW_OP_implicit_value":
        data = bytes(first.args[0])
    elif last.op_name == "DW_OP_stack_value":
        data = _compute(operations[:-1], state, activation).to_bytes(state.word, "little")
    else:
        data = state.stub.memory(_compute(operations, state, activation), (bits + 7) // 8)
    assert 8 * len(data) >= bits, f"{operations} gives too few bits"
    return number(data) % (1 << bits)


def _compute(operations, state, activation):
    stack, limit = [], 1 << 8 * state.word
    for operation in operations:
        name, args = operation.op_name.removeprefix("DW_OP_"), operation.args
        if name in WRAPPING or name in SIGNED:
            b, a = stack.pop(), stack.pop()
            result = WRAPPING[name](a, b) if name in WRAPPING else SIGNED[name](_signed(a, limit), _signed(b, limit))
        elif name.startswith("breg"):
            result = state.value(_register_of(operation)) + args[-1]
        elif name.endswith("entry_value"):
            result = activation.entry[_register_of(args[0][0])]
        elif name.startswith("deref"):
            result = number(state.stub.memory(stack.pop(), args[0] if args else state.word))
        elif name in ("fbreg", "plus_uconst"):
            result = args[0] + (activation.cfa if name == "fbreg" else stack.pop())
        else:
            assert name.startswith(("lit", "const", "addr")), name
            result = args[0] if args else int(name.removeprefix("lit"))
        stack.append(result % limit)
    assert len(stack) == 1, operations
    return stack[0]


def _signed(value, limit):
    return value - limit if 2 * value >= limit else value
