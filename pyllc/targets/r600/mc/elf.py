"""R600's object files.

They suit Mesa's loader, which uploads the whole words of `.text` and applies no relocation: so an address is in place,
as an offset in `.text`. It also shares `.AMDGPU.config` equally among the global symbols, so those are exactly the
kernels.
"""

from __future__ import annotations

from typing import Final

from pyllc.mc import fragments as F
from pyllc.mc.assemble.contents import Contents
from pyllc.mc.elf.section import TEXT
from pyllc.mc.elf.target import ElfTarget
from pyllc.mc.elf.writer import ElfMachine
from pyllc.mc.forms import FormTable
from pyllc.support.errors import unsupported
from pyllc.targets.r600.gpus import Gpu

EM_AMDGPU: Final = 224
R_AMDGPU_ABS32: Final = 6


class R600Elf(ElfTarget):
    def __init__(self, forms: FormTable, gpu: Gpu) -> None:
        machine = ElfMachine(EM_AMDGPU, 4, gpu.machine, {("data4", ""): R_AMDGPU_ABS32})
        machine.addends_in_place = True
        super().__init__(forms, machine)

    def object_file(self, fragments: list[F.Fragment]) -> bytes:
        kept: list[F.Fragment] = []
        for fragment in fragments:
            if isinstance(fragment, F.Common):  # No linker will make room for it.
                kept += [TEXT, F.Align(fragment.align), F.Label(fragment.name), F.Zeros(fragment.size)]
                kept.append(F.Size(fragment.name, fragment.size))
            elif not isinstance(fragment, F.SourceFile | F.Ident):
                kept.append(fragment)
        return super().object_file([*kept, TEXT, F.Align(4)])

    def annotate(self) -> None:
        for symbol in self.assembler.evaluator.symbols.values():
            is_kernel = symbol.location is not None and F.Trait.FUNCTION in symbol.traits
            symbol.traits = [trait for trait in symbol.traits if trait not in (F.Trait.GLOBAL, F.Trait.WEAK)]
            if is_kernel:
                self.assembler.add(F.Declare(symbol.name, F.Trait.GLOBAL))

    def order(self, sections: list[Contents]) -> list[Contents]:
        for contents in sections:
            for relocation in contents.relocations:
                if relocation.symbol.exported:
                    name = relocation.symbol.name
                    raise unsupported(f"the address of '{name}', which is not a constant that the module defines,")
        return [contents for contents in sections if contents.size or contents.section is TEXT]
