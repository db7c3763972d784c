"""The kinds of constant whose bits are not simply their value."""

from __future__ import annotations

import re
import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Final

from pyllc.ir.floats import IEEE_FORMATS
from pyllc.mc.fragments import Operand
from pyllc.mc.kinds import Kind, Number
from pyllc.mir.types import ones, signed, trailing_zeros
from pyllc.targets.aarch64 import immediates

if TYPE_CHECKING:
    from pyllc.mc.parse.tokens import Tokens

STRUCT_FORMATS: Final = {16: ">e", 32: ">f", 64: ">d"}
DECIMAL: Final = r"[0-9]{1,30}(\.[0-9]*)?([eE][-+]?[0-9]{1,2})?"
LARGEST_FMOV: Final = 31.0


class Constant(Kind):
    """A subclass says which numbers fit, and gives the code of each."""

    def fits(self, value: int) -> bool:
        raise NotImplementedError

    def code(self, value: int) -> int:
        raise NotImplementedError

    def accepts(self, value: int | str) -> bool:
        return isinstance(value, int) and self.fits(value)

    def encode(self, value: int | str) -> int:
        assert isinstance(value, int)
        return self.code(value)


class Arithmetic(Constant):
    """Twelve bits, perhaps shifted left by twelve. The highest bit of the code says which."""

    def __init__(self, name: str) -> None:
        super().__init__(name, 13)
        self.modifiers = ["lo12", "tprel_lo12", "tprel_lo12_nc", "tlsdesc_lo12"]

    def values(self) -> Sequence[int | str]:
        return [*range(1 << 12), *range(1 << 12, 1 << 24, 1 << 12)]

    def fits(self, value: int) -> bool:
        return immediates.is_arithmetic(value)

    def relocated(self, address: Any) -> Any:
        return address & immediates.LOW_TWELVE_BITS

    def code(self, value: int) -> int:
        return value if value < 1 << 12 else 1 << 12 | value >> 12

    def text(self, value: int | str) -> str:
        assert isinstance(value, int)
        return str(value) if value < 1 << 12 else f"{value >> 12}, lsl #12"

    def parse(self, tokens: Tokens) -> Operand | None:
        value = tokens.operand()
        if not isinstance(value, int) or tokens.peek() != "," or tokens.peek(1).lower() != "lsl":
            return value
        tokens.at += 2
        shift = tokens.operand()
        if shift == 0:
            return value
        return value << 12 if shift == 12 else None


class Scaled(Number):
    """Twelve bits that count in steps of the size of an access."""

    def __init__(self, name: str, size: int) -> None:
        modifiers = "lo12 got_lo12 gottprel_lo12 tlsdesc_lo12 tlv_lo12" if size == 8 else "lo12"
        super().__init__(name, 0, immediates.LOW_TWELVE_BITS * size, step=size, modifiers=modifiers)

    def relocated(self, address: Any) -> Any:
        return address & immediates.LOW_TWELVE_BITS


class Offset(Constant):
    """What a pseudo that accesses `size` bytes takes. It becomes the scaled or the unscaled instruction."""

    def __init__(self, name: str, size: int) -> None:
        super().__init__(name, 0)
        self.size = size
        self.modifiers = ["lo12"]

    def fits(self, value: int) -> bool:
        return immediates.fits_offset(value, self.size)

    def relocated(self, address: Any) -> Any:
        return address & immediates.LOW_TWELVE_BITS


class Pattern(Constant):
    """All the `bits` of a register. It is kept unsigned and written signed, and may be read as either."""

    def __init__(self, name: str, width: int, bits: int) -> None:
        super().__init__(name, width)
        self.bits = bits

    def text(self, value: int | str) -> str:
        assert isinstance(value, int)
        return str(signed(value, self.bits))

    def parse(self, tokens: Tokens) -> Operand | None:
        value = tokens.operand()
        if isinstance(value, int) and -(1 << self.bits) <= value < 0:
            return value & ones(self.bits)
        return value


class Logical(Pattern):
    """A rotated run of ones, repeated. Its code is `N`, `immr` and `imms`."""

    def __init__(self, name: str, bits: int) -> None:
        super().__init__(name, 13, bits)

    def values(self) -> Sequence[int | str]:
        runs = [(size, ones(count)) for size in (2, 4, 8, 16, 32, 64) if size <= self.bits for count in range(1, size)]
        rotated = [(size, run << left | run >> (size - left)) for size, run in runs for left in range(size)]
        patterns = [immediates.repeated(element, size, self.bits) for size, element in rotated]
        return [pattern for pattern in patterns if self.fits(pattern)]

    def fits(self, value: int) -> bool:
        return 0 <= value < 1 << self.bits and immediates.is_logical(value, self.bits)

    def code(self, value: int) -> int:
        size = immediates.period(value, self.bits)
        element = value & ones(size)
        wraps = element & 1 and element >> (size - 1)
        run_start = (element ^ ones(size)).bit_length() if wraps else trailing_zeros(element)
        size_and_length = (-2 * size | element.bit_count() - 1) & ones(6)
        return int(size == 64) << 12 | (-run_start % size) << 6 | size_and_length


class OnlyLogical(Logical):
    """What `mov` makes by `orr`, as neither `movz` nor `movn` can."""

    def fits(self, value: int) -> bool:
        is_move = immediates.is_wide(value, self.bits) or immediates.is_wide(~value, self.bits)
        return not is_move and super().fits(value)


class Wide(Pattern):
    """What `mov` makes by `movz` or, if it is `inverted`, by `movn` alone. Its code is `hw` and the halfword."""

    def __init__(self, name: str, bits: int, inverted: bool) -> None:
        super().__init__(name, 18, bits)
        self.fill = ones(bits) if inverted else 0

    def values(self) -> Sequence[int | str]:
        patterns = [(half << shift) ^ self.fill for shift in range(0, self.bits, 16) for half in range(1 << 16)]
        return [pattern for pattern in patterns if self.fits(pattern)]

    def fits(self, value: int) -> bool:
        if not 0 <= value < 1 << self.bits or (self.fill and immediates.is_wide(value, self.bits)):
            return False
        return immediates.is_wide(value ^ self.fill, self.bits)

    def code(self, value: int) -> int:
        value ^= self.fill
        position = max(value.bit_length() - 1, 0) // 16
        return position << 16 | value >> 16 * position


class ByteMask(Pattern):
    """Eight bytes, each all zeros or all ones. Its code has a bit for each."""

    def __init__(self, name: str) -> None:
        super().__init__(name, 8, 64)

    def values(self) -> Sequence[int | str]:
        return [sum([0xFF << 8 * byte for byte in range(8) if code >> byte & 1]) for code in range(256)]

    def fits(self, value: int) -> bool:
        return 0 <= value < 1 << 64 and immediates.is_byte_mask(value)

    def code(self, value: int) -> int:
        return sum([(value >> 8 * byte & 1) << byte for byte in range(8)])

    def text(self, value: int | str) -> str:
        return f"{value:#018x}"


class Float(Constant):
    """The bits of a float that `fmov` takes. Its code has the sign, three bits of exponent and four of fraction."""

    def __init__(self, name: str, bits: int) -> None:
        super().__init__(name, 8)
        self.bits = bits

    def _pattern(self, number: float) -> int:
        return int.from_bytes(struct.pack(STRUCT_FORMATS[self.bits], number), "big")

    def values(self) -> Sequence[int | str]:
        exponents = range(immediates.FMOV_LEAST_EXPONENT, immediates.FMOV_GREATEST_EXPONENT + 1)
        sizes = [sixteenths / 16 * 2.0**exponent for exponent in exponents for sixteenths in range(16, 32)]
        return [self._pattern(sign * size) for sign in (1, -1) for size in sizes]

    def fits(self, value: int) -> bool:
        return 0 <= value < 1 << self.bits and immediates.is_float(value, self.bits)

    def code(self, value: int) -> int:
        dropped = IEEE_FORMATS[self.bits].fraction_bits - immediates.FMOV_FRACTION_BITS
        return value >> (self.bits - 1) << 7 | value >> dropped & ones(7)

    def text(self, value: int | str) -> str:
        assert isinstance(value, int)
        number = struct.unpack(STRUCT_FORMATS[self.bits], value.to_bytes(self.bits // 8, "big"))[0]
        return f"{number:.8f}"

    def parse(self, tokens: Tokens) -> Operand | None:
        sign = -1 if tokens.accept("-") else 1
        word = tokens.take()
        if not re.fullmatch(DECIMAL, word) or float(word) > LARGEST_FMOV:
            return None
        pattern = self._pattern(sign * float(word))
        return pattern if float(self.text(pattern)) == sign * float(word) else None


class Relocated(Kind):
    """Only ever a symbol, with one of these modifiers. `-` is none."""

    def __init__(self, name: str, width: int, modifiers: str) -> None:
        super().__init__(name, width)
        self.modifiers = ["" if word == "-" else word for word in modifiers.split()]

    def values(self) -> Sequence[int | str]:
        return []

    def accepts(self, value: int | str) -> bool:
        return False


class AddressPart(Relocated):
    """The sixteen bits of an address that `movz` or `movk` takes. The linker checks only the highest."""

    def __init__(self, name: str, number: int) -> None:
        super().__init__(name, 16, f"abs_g{number}" if number == 3 else f"abs_g{number}_nc")
        self.shift = 16 * number

    def relocated(self, address: Any) -> Any:
        return address >> self.shift & 0xFFFF
