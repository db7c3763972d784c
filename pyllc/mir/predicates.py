"""The predicates of G_ICMP and G_FCMP, which are words as in LLVM IR."""

from typing import Final


def _both_ways(pairs: str) -> dict[str, str]:
    """From words in pairs, a table that gives each word's partner."""
    words = pairs.split()
    return {word: words[index ^ 1] for index, word in enumerate(words)}


INVERSE: Final = _both_ways("eq ne ult uge ule ugt slt sge sle sgt")
FLOAT_INVERSE: Final = _both_ways("oeq une one ueq olt uge ole ugt ogt ule oge ult ord uno true false")
_SWAPPED: Final = _both_ways("ult ugt ule uge slt sgt sle sge olt ogt ole oge")


def swapped(predicate: str) -> str:
    """The predicate that gives the same answer with the operands exchanged."""
    return _SWAPPED.get(predicate, predicate)


def is_signed(predicate: str) -> bool:
    return predicate.startswith("s")


def is_equality(predicate: str) -> bool:
    return predicate == "eq" or predicate == "ne"
