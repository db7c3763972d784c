"""All that is proved of the rewrites that are code."""

from __future__ import annotations

from pyllc.check.prove.rewrites.knownbits import known_bits_obligations
from pyllc.check.prove.rewrites.legalizer import legalizer_obligations
from pyllc.check.prove.rewrites.miniature import miniature_obligations
from pyllc.check.prove.rewrites.simplifier import simplifier_obligations
from pyllc.check.prove.subject import Subject
from pyllc.check.prove.verdicts import Obligation


def rewrite_obligations(subject: Subject) -> list[Obligation]:
    parts = (simplifier_obligations, known_bits_obligations, legalizer_obligations, miniature_obligations)
    return [obligation for part in parts for obligation in part(subject)]
