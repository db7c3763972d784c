"""Gives random functions source variables, and finds out what those really are at each line.

Each instruction gets a line of its own. Most values are assigned to some variable, or to half of one, and a variable
may be assigned many times. A second module prints each assignment and each block as it runs, which gives the truth.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from random import Random

import llvmlite.binding as llvm

from harness.random_ir import dialects, generator

KINDS = [kind for kind in generator.STEPS if kind not in ("poison", "logical")]  # Poison has no one right value.
SOURCE = "random.src"
LONG = 100  # Lines of a function that is likely to spill.
FIRST_NODE = 2000
TYPE = re.compile(r"(?:<(\d+) x )?(?:i(\d+)|(float)|(double))>?")
HEADER = f"""
!llvm.dbg.cu = !{{!1000}}
!llvm.module.flags = !{{!1002, !1003}}
!1000 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1001, isOptimized: true, emissionKind: FullDebug)
!1001 = !DIFile(filename: "{SOURCE}", directory: "/")
!1002 = !{{i32 2, !"Debug Info Version", i32 3}}
!1003 = !{{i32 7, !"Dwarf Version", i32 VERSION}}
!1004 = !DISubroutineType(types: !{{null}})
"""
# What a record may compute from a value of the type iN, and the instructions that do the same.
EXPRESSIONS = [
    ("DW_OP_plus_uconst, 77", "add {t} {v}, 77"),
    ("DW_OP_constu, 3, DW_OP_shr", "lshr {t} {v}, 3"),
    ("DW_OP_constu, 2, DW_OP_shra", "ashr {t} {v}, 2"),
    ("DW_OP_consts, 18446744073709551611, DW_OP_div", "sdiv {t} {v}, -5"),
    ("DW_OP_constu, 7, DW_OP_mod", "srem {t} {v}, 7"),
]


@dataclass
class Record:
    variable: str
    offset: int
    bits: int


class Annotated:
    """`text` is the module with debug information, and `logging` the one that prints."""

    def __init__(self, seed, count, platform, memories, version):
        self.random, self.nodes, self.line = Random(seed), [], 1
        self.sizes = {}  # The bits of each variable.
        self.blocks = []  # Each one's lines and records, in order.
        self.entries = set()  # The numbers of those that start a function.
        functions = {
            f"f{n}": generator.function(seed, n, KINDS, LONG if n % 4 == 3 else generator.LINES) for n in range(count)
        }
        module = llvm.parse_assembly(dialects.module(functions, memories, platform, False))
        self.described, self.logged = [], []
        for part in re.split(r"(?ms)^(define .*?^}$)", str(module)):
            if part.startswith("define "):
                self._add_function(part, module.get_function(re.search(r"@([\w.]+)", part)[1]))
            else:
                self.described.append(part)
                self.logged.append(part)
        self.text = "\n".join([*self.described, HEADER.replace("VERSION", str(version)), *self.nodes])
        self.logging = "\n".join([*self.logged, "declare void @note(i32, ptr, i32)"])

    def _node(self, text):
        self.nodes.append(f"!{FIRST_NODE + len(self.nodes)} = {text}")
        return self.nodes[-1].partition(" ")[0]

    def _location(self, scope):
        self.line += 1
        return self._node(f"!DILocation(line: {self.line}, scope: {scope})")

    def _add_function(self, text, function):
        header, *lines, _ = re.sub(r"\n    |\n(?=  \])", " ", text).split("\n")  # Each switch is on one line.
        values = [*function.arguments, *[each for block in function.blocks for each in block.instructions]]
        types = {f"%{value.name}": str(value.type) for value in values if value.name}
        flags = "flags: DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized"
        top = self._node(f'distinct !DISubprogram(name: "f", file: !1001, type: !1004, unit: !1000, {flags})')
        self.scopes, self.variables = [top], defaultdict(list)
        for _ in range(3):
            self.scopes.append(self._node(f"distinct !DILexicalBlock(scope: {self.random.choice(self.scopes)})"))
        self.described.append(f"{header[:-1]} !dbg {top} {{")
        self.logged.append(header)
        self.entries.add(len(self.blocks))
        scope, waiting, started = top, [f"%{value.name}" for value in function.arguments], False
        if lines[0].startswith("  "):  # The first block has no label.
            self.blocks.append([])
        for line in filter(None, lines):
            if line.startswith("  "):
                if " = phi " not in line:
                    self._add_records(waiting, types, started)
                    waiting, started = [], True
                scope = self.random.choice(self.scopes) if self.random.random() < 0.2 else scope
                self.described.append(f"{line}, !dbg {self._location(scope)}")
                self.blocks[-1].append(self.line)
                waiting += re.findall(r"^  (%[\w.]+) =", line)
            else:
                self.described.append(line)
                self.blocks.append([])
                started = False
            self.logged.append(line)
        self.described.append("}")
        self.logged.append("}")

    def _add_records(self, names, types, started):
        if not started:
            if len(self.blocks) - 1 in self.entries:
                self.logged.append("%logged = alloca [64 x i8], align 16")
            self.logged.append(f"call void @note(i32 {len(self.blocks) - 1}, ptr %logged, i32 0)")
        for name in names:
            match = TYPE.fullmatch(types.get(name, ""))
            if match is not None and self.random.random() < 0.8:
                lane = int(match[2] or (32 if match[3] else 64))
                bits = lane * int(match[1] or 1)
                if (bits == 1 or lane % 8 == 0) and bits <= 512:
                    self._add_record(name, types[name], bits, is_number=bool(match[2]) and not match[1])

    def _add_record(self, value, ty, bits, is_number):
        random, steps, shown = self.random, [], value
        if is_number and random.random() < 0.1:
            value = shown = str(random.randrange(2 if bits == 1 else 100))
        temporary = f"%logged{len(self.logged)}"
        if bits == 1:
            self.logged.append(f"{temporary} = zext i1 {value} to i8")
            shown, bits = temporary, 8
        elif is_number and bits <= 64 and random.random() < 0.15:
            expression, instruction = random.choice(EXPRESSIONS)
            self.logged.append(f"{temporary} = {instruction.format(t=ty, v=value)}")
            shown, steps = temporary, [expression, "DW_OP_stack_value"]
        self.logged.append(f"store {'i8' if ty == 'i1' else ty} {shown}, ptr %logged")
        self.logged.append(f"call void @note(i32 -1, ptr %logged, i32 {bits // 8})")
        is_half = random.random() < 0.2
        offset = bits * random.randrange(2) if is_half else 0
        if is_half:
            steps.append(f"DW_OP_LLVM_fragment, {offset}, {bits}")
        name, variable, scope = self._variable(2 * bits if is_half else bits)
        self.described.append(
            f"    #dbg_value({ty} {value}, {variable}, !DIExpression({', '.join(steps)}), {self._location(scope)})"
        )
        self.blocks[-1].append(Record(name, offset, bits))

    def _variable(self, bits):
        known = self.variables[bits]
        if len(known) < 4 and (not known or self.random.random() < 0.5):
            name, scope = f"v{len(self.sizes)}", self.random.choice([self.scopes[0], *self.scopes])
            ty = self._node(f'!DIBasicType(name: "u{bits}", size: {bits}, encoding: DW_ATE_unsigned)')
            known.append((name, self._node(f'!DILocalVariable(name: "{name}", scope: {scope}, type: {ty})'), scope))
            self.sizes[name] = bits
        return self.random.choice(known)

    def truth(self, output):
        """From what the second module printed: for each line, the variables at each time that it ran.

        A variable is its value, and the mask of the bits that have been assigned.
        """
        notes = [line.split()[1:] for line in output.splitlines() if line.startswith("note")]
        found, variables, rest = defaultdict(list), {}, []  # No function calls itself, so all can share these.
        for number, *data in [*notes, ["end"]]:
            while rest and not isinstance(rest[-1], Record):
                found[rest.pop()].append(variables)
            if number == "-1":
                variables = _assigned(variables, rest.pop(), int.from_bytes(bytes.fromhex(data[0]), "little"))
            elif number != "end":
                rest += self.blocks[int(number)][::-1]
        return found


def _assigned(variables, record, bits):
    value, known = variables.get(record.variable, (0, 0))
    mask = (1 << record.bits) - 1 << record.offset
    return {**variables, record.variable: (value & ~mask | bits << record.offset, known | mask)}
