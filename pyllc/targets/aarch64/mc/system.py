"""The operands of the system instructions: registers, maintenance operations, barriers and prefetches.

The names are those of Armv8.0, and a few later ones that programs use. Any system register can also be written by its
fields, as `s3_3_c13_c0_2`.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from pyllc.mc.fragments import Operand
from pyllc.mc.kinds import Choice, Kind, listed

if TYPE_CHECKING:
    from pyllc.mc.parse.tokens import Tokens

# By the fields op0, op1, CRn and CRm: the name for each value of op2, from 0. A `-` leaves one out.
Table = dict[tuple[int, int, int, int], str]

REGISTERS: Final[Table] = {
    (2, 0, 0, 2): "mdccint_el1 - mdscr_el1",
    (2, 0, 1, 0): "mdrar_el1 - - - oslar_el1",
    (2, 0, 1, 1): "- - - - oslsr_el1",
    (2, 0, 1, 3): "- - - - osdlr_el1",
    (2, 3, 0, 1): "mdccsr_el0",
    (2, 3, 0, 4): "dbgdtr_el0",
    (3, 0, 0, 0): "midr_el1 - - - - mpidr_el1 revidr_el1",
    (3, 0, 0, 1): "id_pfr0_el1 id_pfr1_el1 id_dfr0_el1 id_afr0_el1 id_mmfr0_el1 id_mmfr1_el1 id_mmfr2_el1 id_mmfr3_el1",
    (3, 0, 0, 2): "id_isar0_el1 id_isar1_el1 id_isar2_el1 id_isar3_el1 id_isar4_el1 id_isar5_el1 id_mmfr4_el1",
    (3, 0, 0, 3): "mvfr0_el1 mvfr1_el1 mvfr2_el1",
    (3, 0, 0, 4): "id_aa64pfr0_el1 id_aa64pfr1_el1 - - id_aa64zfr0_el1",
    (3, 0, 0, 5): "id_aa64dfr0_el1 id_aa64dfr1_el1 - - id_aa64afr0_el1 id_aa64afr1_el1",
    (3, 0, 0, 6): "id_aa64isar0_el1 id_aa64isar1_el1 id_aa64isar2_el1",
    (3, 0, 0, 7): "id_aa64mmfr0_el1 id_aa64mmfr1_el1 id_aa64mmfr2_el1",
    (3, 0, 1, 0): "sctlr_el1 actlr_el1 cpacr_el1",
    (3, 0, 2, 0): "ttbr0_el1 ttbr1_el1 tcr_el1",
    (3, 0, 4, 0): "spsr_el1 elr_el1",
    (3, 0, 4, 1): "sp_el0",
    (3, 0, 4, 2): "spsel - currentel pan uao",
    (3, 0, 4, 6): "icc_pmr_el1",
    (3, 0, 5, 1): "afsr0_el1 afsr1_el1",
    (3, 0, 5, 2): "esr_el1",
    (3, 0, 6, 0): "far_el1",
    (3, 0, 7, 4): "par_el1",
    (3, 0, 9, 14): "- pmintenset_el1 pmintenclr_el1",
    (3, 0, 10, 2): "mair_el1",
    (3, 0, 10, 3): "amair_el1",
    (3, 0, 12, 0): "vbar_el1 rvbar_el1 rmr_el1",
    (3, 0, 12, 1): "isr_el1",
    (3, 0, 12, 8): "icc_iar0_el1 icc_eoir0_el1 icc_hppir0_el1 icc_bpr0_el1",
    (3, 0, 12, 11): "- icc_dir_el1 - icc_rpr_el1 - icc_sgi1r_el1 icc_asgi1r_el1 icc_sgi0r_el1",
    (3, 0, 12, 12): "icc_iar1_el1 icc_eoir1_el1 icc_hppir1_el1 icc_bpr1_el1 icc_ctlr_el1 icc_sre_el1 icc_igrpen0_el1 "
    "icc_igrpen1_el1",
    (3, 0, 13, 0): "- contextidr_el1 - - tpidr_el1",
    (3, 0, 14, 1): "cntkctl_el1",
    (3, 1, 0, 0): "ccsidr_el1 clidr_el1 - - - - - aidr_el1",
    (3, 2, 0, 0): "csselr_el1",
    (3, 3, 0, 0): "- ctr_el0 - - - - - dczid_el0",
    (3, 3, 2, 4): "rndr rndrrs",
    (3, 3, 4, 2): "nzcv daif - - - dit ssbs tco",
    (3, 3, 4, 4): "fpcr fpsr",
    (3, 3, 4, 5): "dspsr_el0 dlr_el0",
    (3, 3, 9, 12): "pmcr_el0 pmcntenset_el0 pmcntenclr_el0 pmovsclr_el0 pmswinc_el0 pmselr_el0 pmceid0_el0 pmceid1_el0",
    (3, 3, 9, 13): "pmccntr_el0 pmxevtyper_el0 pmxevcntr_el0",
    (3, 3, 9, 14): "pmuserenr_el0 - - pmovsset_el0",
    (3, 3, 13, 0): "- - tpidr_el0 tpidrro_el0",
    (3, 3, 14, 0): "cntfrq_el0 cntpct_el0 cntvct_el0",
    (3, 3, 14, 2): "cntp_tval_el0 cntp_ctl_el0 cntp_cval_el0",
    (3, 3, 14, 3): "cntv_tval_el0 cntv_ctl_el0 cntv_cval_el0",
    (3, 3, 14, 15): "- - - - - - - pmccfiltr_el0",
    (3, 4, 0, 0): "vpidr_el2 - - - - vmpidr_el2",
    (3, 4, 1, 0): "sctlr_el2 actlr_el2",
    (3, 4, 1, 1): "hcr_el2 mdcr_el2 cptr_el2 hstr_el2 - - - hacr_el2",
    (3, 4, 2, 0): "ttbr0_el2 - tcr_el2",
    (3, 4, 2, 1): "vttbr_el2 - vtcr_el2",
    (3, 4, 4, 0): "spsr_el2 elr_el2",
    (3, 4, 4, 1): "sp_el1",
    (3, 4, 5, 1): "afsr0_el2 afsr1_el2",
    (3, 4, 5, 2): "esr_el2",
    (3, 4, 6, 0): "far_el2 - - - hpfar_el2",
    (3, 4, 10, 2): "mair_el2",
    (3, 4, 10, 3): "amair_el2",
    (3, 4, 12, 0): "vbar_el2 rvbar_el2 rmr_el2",
    (3, 4, 12, 9): "- - - - - icc_sre_el2",
    (3, 4, 13, 0): "- - tpidr_el2",
    (3, 4, 14, 0): "- - - cntvoff_el2",
    (3, 4, 14, 1): "cnthctl_el2",
    (3, 4, 14, 2): "cnthp_tval_el2 cnthp_ctl_el2 cnthp_cval_el2",
    (3, 6, 1, 0): "sctlr_el3 actlr_el3",
    (3, 6, 1, 1): "scr_el3 - cptr_el3",
    (3, 6, 1, 3): "- mdcr_el3",
    (3, 6, 2, 0): "ttbr0_el3 - tcr_el3",
    (3, 6, 4, 0): "spsr_el3 elr_el3",
    (3, 6, 4, 1): "sp_el2",
    (3, 6, 5, 1): "afsr0_el3 afsr1_el3",
    (3, 6, 5, 2): "esr_el3",
    (3, 6, 6, 0): "far_el3",
    (3, 6, 10, 2): "mair_el3",
    (3, 6, 10, 3): "amair_el3",
    (3, 6, 12, 0): "vbar_el3 rvbar_el3 rmr_el3",
    (3, 6, 12, 12): "- - - - icc_ctlr_el3 icc_sre_el3 - icc_igrpen1_el3",
    (3, 6, 13, 0): "- - tpidr_el3",
    (3, 7, 14, 2): "cntps_tval_el1 cntps_ctl_el1 cntps_cval_el1",
    **{(2, 0, 0, n): f"- - - - dbgbvr{n}_el1 dbgbcr{n}_el1 dbgwvr{n}_el1 dbgwcr{n}_el1" for n in range(16) if n != 2},
}
REGISTERS[2, 0, 0, 2] += " - dbgbvr2_el1 dbgbcr2_el1 dbgwvr2_el1 dbgwcr2_el1"

# By the kind's name. Those that end in `_all` take no register.
OPERATIONS: Final[dict[str, Table]] = {
    "dc": {
        (1, 0, 7, 6): "- ivac isw",
        (1, 0, 7, 10): "- - csw",
        (1, 0, 7, 14): "- - cisw",
        (1, 3, 7, 4): "- zva",
        (1, 3, 7, 10): "- cvac",
        (1, 3, 7, 11): "- cvau",
        (1, 3, 7, 14): "- civac",
    },
    "ic": {(1, 3, 7, 5): "- ivau"},
    "ic_all": {(1, 0, 7, 1): "ialluis", (1, 0, 7, 5): "iallu"},
    "at": {
        (1, 0, 7, 8): "s1e1r s1e1w s1e0r s1e0w",
        (1, 4, 7, 8): "s1e2r s1e2w - - s12e1r s12e1w s12e0r s12e0w",
        (1, 6, 7, 8): "s1e3r s1e3w",
    },
    "tlbi": {
        (1, 0, 8, 3): "- vae1is aside1is vaae1is - vale1is - vaale1is",
        (1, 0, 8, 7): "- vae1 aside1 vaae1 - vale1 - vaale1",
        (1, 4, 8, 0): "- ipas2e1is - - - ipas2le1is",
        (1, 4, 8, 3): "- vae2is - - - vale2is",
        (1, 4, 8, 4): "- ipas2e1 - - - ipas2le1",
        (1, 4, 8, 7): "- vae2 - - - vale2",
        (1, 6, 8, 3): "- vae3is - - - vale3is",
        (1, 6, 8, 7): "- vae3 - - - vale3",
    },
    "tlbi_all": {
        (1, 0, 8, 3): "vmalle1is",
        (1, 0, 8, 7): "vmalle1",
        (1, 4, 8, 3): "alle2is - - - alle1is - vmalls12e1is",
        (1, 4, 8, 7): "alle2 - - - alle1 - vmalls12e1",
        (1, 6, 8, 3): "alle3is",
        (1, 6, 8, 7): "alle3",
    },
    # What `msr` can set to a constant, which takes the place of CRm.
    "state": {(0, 0, 4, 0): "- - - - - spsel", (0, 3, 4, 0): "- - - - - - daifset daifclr"},
}
BARRIERS: Final = "- oshld oshst osh - nshld nshst nsh - ishld ishst ish - ld st sy".split()
PREFETCHES: Final = [
    kind + cache + policy
    for kind in ("pld", "pli", "pst")
    for cache in ("l1", "l2", "l3", "slc")
    for policy in ("keep", "strm")
]
BY_FIELDS: Final = re.compile(r"s([23])_([0-7])_c(1[0-5]|[0-9])_c(1[0-5]|[0-9])_([0-7])")


def _code(op0: int, op1: int, crn: int, crm: int, op2: int) -> int:
    return op0 << 14 | op1 << 11 | crn << 7 | crm << 3 | op2


def _codes(table: Table) -> dict[int | str, int]:
    rows = [(fields, op2, name) for fields, names in table.items() for op2, name in enumerate(names.split())]
    return {name: _code(*fields, op2) for fields, op2, name in rows if name != "-"}


class SystemRegister(Choice):
    """By its name or its fields, in either case."""

    def _find(self, value: int | str) -> int | None:
        name = str(value).lower()
        fields = BY_FIELDS.fullmatch(name)
        return self.codes.get(name) if fields is None else _code(*[int(field) for field in fields.groups()])

    def accepts(self, value: int | str) -> bool:
        return self._find(value) is not None

    def encode(self, value: int | str) -> int:
        code = self._find(value)
        assert code is not None
        return code

    def parse(self, tokens: Tokens) -> Operand | None:
        return tokens.take().lower()


class NameOrNumber(Choice):
    """`names` has those of the first codes. Any code may be given as a number."""

    def __init__(self, name: str, width: int, names: list[str]) -> None:
        super().__init__(name, width, {code: code for code in range(1 << width)})
        self.codes.update({word: code for code, word in enumerate(names) if word != "-"})

    def text(self, value: int | str) -> str:
        return f"#{value}" if isinstance(value, int) else value


def system_kind(name: str, table: str) -> Kind:
    if table == "register":
        return SystemRegister(name, 16, _codes(REGISTERS))
    if table == "barrier":
        return NameOrNumber(name, 4, BARRIERS)
    if table == "control":
        return listed(name, 4, [f"c{number}" for number in range(16)])
    if table == "prefetch":
        return NameOrNumber(name, 5, PREFETCHES)
    return Choice(name, 16, _codes(OPERATIONS[table]))
