"""`python -m pyllc`."""

from pyllc.cli import main

main()
