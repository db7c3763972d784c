"""The `pyllc` command starts here, so that LLVM loads in another process while this one imports the rest."""

import gc
import signal

from pyllc.ir.llvm import Parse


def main() -> None:
    gc.disable()
    interrupt = signal.signal(signal.SIGINT, signal.SIG_DFL)
    parse = Parse()
    from pyllc.cli import command

    signal.signal(signal.SIGINT, interrupt)
    try:
        command(obj=parse, prog_name="pyllc")
    finally:
        parse.stop()


if __name__ == "__main__":
    main()
