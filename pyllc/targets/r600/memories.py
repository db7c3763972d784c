"""The kinds of memory: the address spaces, and the buffers through which a kernel reads them."""

from typing import Final

# LLVM's address spaces.
GLOBAL: Final = 1
LDS: Final = 3  # The local data share, which a work-group has in common.
CONSTANT: Final = 4
PRIVATE: Final = 5
ARGUMENTS: Final = 7

# Those that `r600-address-spaces` adds.
CODE: Final = 254  # The module's own constants, which follow the kernels in `.text`.
CODE_OR_GLOBAL: Final = 255  # Either of the two. An address in CODE has `CODE_TAG` set.
ARRAYS: Final = 256  # Plus the number of a stack object: a private array, which lives in registers.
CODE_TAG: Final = 1 << 31

# The buffers that a fetch can name.
GLOBAL_BUFFER: Final = 1
CODE_BUFFER: Final = 2
ARGUMENT_BUFFER: Final = 3

# An ALU clause can lock two ranges of the arguments, KC0 and KC1, and then reads them with no fetch: `KC0[2].Y`.
LOCKED_BYTES: Final = 512  # In each range.
CONSTANT_BYTES: Final = 16  # Of `KC0[2]`, which has four channels.

MOST_LDS_BYTES: Final = 32768
MOST_LDS_BYTES_ON_CAYMAN: Final = 32640  # What Mesa sets aside; llc allows the whole.

# A private array takes one channel of neighbouring registers. One that would leave too few registers that way is dealt
# out, word by word, among four shorter ones. These stripes follow it among the stack objects.
LONGEST_ARRAY: Final = 400  # In bytes.
STRIPES: Final = 4
