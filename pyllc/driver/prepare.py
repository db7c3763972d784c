"""What `setup.py` runs on the files that it is about to install: it prepares every target's rules."""

from importlib import import_module

from pyllc.rules.prepared import prepare
from pyllc.targets import TARGETS


def main() -> None:
    readings: dict[str, list[dict[str, str]]] = {}
    for entry in TARGETS:
        book = import_module(f"pyllc.targets.{entry.name}.target").BOOK
        book.read_all()
        for file, sets in book.files_read:
            readings.setdefault(file, []).append(sets)
    for file, all_sets in readings.items():
        prepare(file, all_sets)


if __name__ == "__main__":
    main()
