"""The `pyllc` command starts here, so that LLVM loads in another process while this one imports the rest."""

import gc
import signal
import sys

from pyllc.ir.llvm import ForkedParse
from pyllc.support.output import hold_standard_streams
from pyllc.support.processes import can_fork, see_children_end


def main() -> None:
    gc.disable()
    interrupt = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        hold_standard_streams()
        see_children_end()
        parse = ForkedParse() if can_fork() else None
        from pyllc.driver.cli import command
    except OSError as error:  # Out of descriptors or processes; `diagnostics` could not be imported either.
        sys.exit(f"pyllc: error: cannot start: {error.strerror}")

    signal.signal(signal.SIGINT, interrupt)
    try:
        command(parse)
    finally:
        if parse is not None:
            parse.stop()


if __name__ == "__main__":
    main()
