"""All that is proved of the rewrites that are code."""

from __future__ import annotations

from typing import Final

from pyllc.check.prove.rewrites.knownbits import known_bits_obligations
from pyllc.check.prove.rewrites.legalizer import legalizer_obligations
from pyllc.check.prove.rewrites.miniature import miniature_obligations
from pyllc.check.prove.rewrites.simplifier import simplifier_obligations
from pyllc.check.prove.subject import Subject
from pyllc.check.prove.verdicts import Obligation

ON_BOOLEANS: Final = ("G_ICMP", "G_FCMP", "G_SELECT")


def rewrite_obligations(subject: Subject) -> list[Obligation]:
    """What is the same for every target is proved with one, whose `meanings` module says `PROVES_SHARED`.

    The simplifier and known bits ask a machine only for its `true_value`, which is 1 there.
    """
    proves_shared = subject.meanings.namespace.get("PROVES_SHARED", False)
    shared = []
    if proves_shared or subject.richest.machine.true_value != 1:
        shared = simplifier_obligations(subject) + known_bits_obligations(subject)
    if proves_shared:
        return shared + legalizer_obligations(subject) + miniature_obligations(subject)
    return [each for each in shared if each.name.endswith(ON_BOOLEANS)] + legalizer_obligations(subject)
