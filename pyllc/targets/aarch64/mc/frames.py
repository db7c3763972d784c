"""What call-frame information takes for granted on AArch64, in either object format."""

from typing import Final

from pyllc.mc.assemble.frames import FrameConventions

FRAME_CONVENTIONS: Final = FrameConventions(stack_pointer=31, return_address=30, code_unit=4, slot_unit=-8)
