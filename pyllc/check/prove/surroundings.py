"""What a rule can ask about besides instructions. Each answer is decided by the case when it is first asked for."""

from __future__ import annotations

from functools import cached_property

from pyllc.check.prove.cases import Case
from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.layout import DataLayout
from pyllc.mir.function import Function
from pyllc.mir.machine import Machine
from pyllc.mir.memory import ORDERINGS, UNKNOWN_OFFSET, Memory
from pyllc.mir.numbers import Number
from pyllc.mir.operands import PoolEntry, Symbol

LAST_ADDRESS_SPACE = 255


class LazyMachine(Machine):
    """A machine with any features. `asked` has those that are decided."""

    def __init__(self, case: Case, real: Machine) -> None:
        vars(self).update(vars(real))
        del self.pic
        self.case = case
        self.asked: dict[str, bool] = {}

    def has(self, feature: str) -> bool:
        if feature not in self.asked:
            self.asked[feature] = self.case.flip()
        return self.asked[feature]

    @cached_property
    def pic(self) -> bool:  # type: ignore[override]
        return self.case.flip()


class LazyAttributes(ir.Attributes):
    """Any word may be there. Those with a value have one of `values`."""

    def __init__(self, case: Case, values: dict[str, tuple[str, ...]]) -> None:
        super().__init__()
        self.case = case
        self.values = values
        self.asked: dict[str, bool] = {}

    def has(self, word: str) -> bool:
        if word not in self.asked:
            self.asked[word] = self.case.flip()
        return self.asked[word]

    def get(self, word: str) -> str:
        if word not in self.words:
            self.words[word] = self.case.pick(self.values.get(word, ("",)))
        return self.words[word]


class LazyModule(ir.Module):
    def __init__(self, case: Case, layout: DataLayout) -> None:
        self.case = case
        self.layout = layout
        self.globals = {}
        self.asked: dict[str, int] = {}

    def flag(self, name: str) -> int:
        if name not in self.asked:
            self.asked[name] = int(self.case.flip())
        return self.asked[name]


class LazyFunction(Function):
    def __init__(self, case: Case, machine: Machine, layout: DataLayout) -> None:
        source = ir.Function("proof", ir.NO_ATTRIBUTES, ir.Signature(types.VOID))
        super().__init__(source, LazyModule(case, layout), machine, 2)
        source.attributes = LazyAttributes(case, {})
        del self.for_size
        self.new_block()

    @cached_property
    def for_size(self) -> bool:  # type: ignore[override]
        return self.source.attributes.has("optsize") or self.source.attributes.has("minsize")

    def pooled(self, size: int, value: int | Symbol) -> PoolEntry:
        """Nothing is shared, as a symbolic value cannot be looked up."""
        self.pool.append(PoolEntry(len(self.pool), size, value))
        return self.pool[-1]


class LazyGlobal(ir.Global):
    def __init__(self, case: Case, name: str) -> None:
        self.case = case
        self.name = name
        self.type = types.integer(512)
        models = ("", "localdynamic", "initialexec", "localexec")
        self.attributes = LazyAttributes(case, {"thread_local": models, "align": ("", "1", "2", "4", "8", "16")})

    @cached_property
    def kind(self) -> str:  # type: ignore[override]
        return self.case.pick(("global", "constant", "function"))

    @cached_property
    def defined(self) -> bool:  # type: ignore[override]
        return self.case.flip()

    @cached_property
    def local(self) -> bool:
        return self.case.flip()


class LazySymbol(Symbol):
    def __init__(self, case: Case, name: str, pointer_bits: int) -> None:
        self.case = case
        self.name = name
        self.modifier = ""
        offset: Number = case.number("offset", -1 << pointer_bits - 1, (1 << pointer_bits - 1) - 1)
        self.offset = offset

    @cached_property
    def target(self) -> ir.Global | None:  # type: ignore[override]
        return None if self.case.flip() else LazyGlobal(self.case, self.name)

    @cached_property
    def block(self) -> str:  # type: ignore[override]
        return self.case.pick(("", "label"))


class LazyMemory(Memory):
    def __init__(self, case: Case, size: int, atomic: bool) -> None:
        self.case = case
        self.size = size
        self.atomic = atomic
        self.variable, self.offset, self.tags = None, UNKNOWN_OFFSET, None

    @cached_property
    def align(self) -> int:  # type: ignore[override]
        return self.size if self.atomic else self.case.pick((1, 2, 4, 8, 16))

    @cached_property
    def space(self) -> Number:  # type: ignore[override]
        return self.case.number("space", 0, LAST_ADDRESS_SPACE)

    @cached_property
    def volatile(self) -> bool:  # type: ignore[override]
        return self.case.flip()

    @cached_property
    def invariant(self) -> bool:  # type: ignore[override]
        return self.case.flip()

    @cached_property
    def ordering(self) -> str:  # type: ignore[override]
        return self.case.pick(ORDERINGS) if self.atomic else ""
