"""llc's flags that only steer its own passes, or that only allow it something. None changes what the code means.

One for a pass that pyllc has too turns that pass off, as `-disable-pass` does. Any other is ignored, with a warning.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

FALSE: Final = ("0", "false", "False", "FALSE")
TRUE: Final = ("", "1", "true", "True", "TRUE")


class Steering:
    """`disabling` and `enabling` have pyllc's pass for each switch. `switches` and `valued` name the ignored flags."""

    def __init__(self, disabling: dict[str, str], enabling: dict[str, str], switches: str, valued: str) -> None:
        self.disabling = disabling
        self.enabling = enabling
        self.switches = switches.split()
        self.valued = valued.split()

    def names(self) -> list[str]:
        return [*self.disabling, *self.enabling, *self.switches, *self.valued]


SHARED: Final = Steering(
    disabling={
        "disable-branch-fold": "branch-folder",
        "disable-cgp": "codegen-prepare",
        "disable-copyprop": "redundant-moves",
        "disable-lsr": "codegen-prepare",
        "disable-machine-cse": "machine-cse",
        "disable-machine-licm": "machine-licm",
        "disable-machine-sink": "machine-sink",
        "disable-post-ra": "postmisched",
    },
    enabling={
        "combiner-store-merging": "store-merge",
        "enable-misched": "machine-scheduler",
        "enable-post-misched": "postmisched",
        "enable-shrink-wrap": "shrink-wrap",
        "enable-tail-merge": "tail-merge",
    },
    switches="""
    fast-isel fast-isel-report-on-fallback debugify-and-strip-all-safe
    post-RA-scheduler misched-cluster misched-fusion misched-postra
    optimize-regalloc enable-ipra enable-subreg-liveness enable-machine-outliner enable-global-merge
    global-merge-on-external global-merge-group-by-use global-merge-ignore-single-use jump-is-expensive
    disable-block-placement disable-cgp-branch-opts disable-cgp-select2branch disable-constant-hoisting
    disable-early-ifcvt disable-early-taildup disable-machine-dce disable-mergeicmps disable-peephole
    disable-postra-machine-licm disable-postra-machine-sink disable-ssc disable-tail-duplicate no-stack-coloring
    stress-early-ifcvt tail-dup-placement consthoist-gep pbqp-coalescing enable-aa-sched-mi force-fast-cluster
    enable-linkonceodr-outlining outliner-leaf-descendants sink-insts-to-avoid-spills hoist-const-loads
    enable-andcmp-sinking cgp-icmp-eq2icmp-st cgp-verify-bfi-updates disable-cgp-delete-phis disable-expand-reductions
    enable-cse-in-irtranslator force-legal-indexing disable-strictnode-mutation machine-combiner-verify-pattern-order
    pass-remarks-with-hotness
    verify-coalescing verify-dom-info verify-loop-info verify-machine-dom-info verify-misched verify-regalloc
    enable-no-infs-fp-math enable-no-nans-fp-math enable-no-signed-zeros-fp-math enable-no-trapping-fp-math
    """,
    valued="""
    fast-isel-abort misched pre-RA-sched regalloc min-jump-table-entries max-jump-table-size jump-table-density
    tail-dup-size tail-dup-placement-threshold pass-remarks pass-remarks-analysis pass-remarks-missed
    pass-remarks-filter pass-remarks-hotness-threshold outliner-benefit-threshold misched-limit
    machine-combiner-inc-threshold regalloc-csr-first-time-cost align-loops align-all-nofallthru-blocks
    max-bytes-for-alignment
    """,
)


def follow(flags: Sequence[str], tables: list[Steering]) -> tuple[list[str], list[str]]:
    """The passes that flags turn off, and the warnings about the others. Each flag is `name=value`."""
    passes, warnings = [], []
    for name, _, given in [flag.partition("=") for flag in flags]:
        table = next((table for table in tables if name in table.disabling or name in table.enabling), None)
        if table is None:
            warnings.append(f"-{name} only steers llc's own passes, and is ignored")
        elif name in table.disabling and given in TRUE:
            passes.append(table.disabling[name])
        elif name in table.enabling and given in (*FALSE, "never"):
            passes.append(table.enabling[name])
    return passes, list(dict.fromkeys(warnings))
