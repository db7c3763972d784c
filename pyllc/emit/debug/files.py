"""The numbers of a module's source files. They are settled before any function, so that workers agree on them."""

from __future__ import annotations

from typing import Final

from pyllc.ir.metadata import MetadataTable, Node
from pyllc.mc import fragments as F

FIRST_FILE: Final = 1


def string_bytes(text: str) -> bytes:
    """For a string of DWARF, which a NUL would end."""
    return text.encode(errors="surrogateescape").replace(b"\0", b"")


def _checksum(file: Node) -> str:
    return file.string("checksum") if file.written("checksumkind") == "CSK_MD5" else ""


class SourceFiles:
    """All units share one line table, as an assembler makes only one."""

    def __init__(self, metadata: MetadataTable, units: list[Node], version: int) -> None:
        self.root = units[0].node("file")
        self.version = version
        folders = {unit.node("file").string("directory") for unit in units}
        self._numbers: dict[Node, int] = {}
        self._paths: dict[str, tuple[int, str]] = {}  # The number of each, and its checksum.
        for file in [self.root, *metadata.of_kind("DIFile")]:
            folder, path = file.string("directory"), file.string("filename") or "<unknown>"
            if folder and folders != {folder} and not path.startswith("/"):
                path = f"{folder}/{path}"
            number, checksum = self._paths.get(path, (FIRST_FILE + len(self._paths), ""))
            self._numbers[file], self._paths[path] = number, (number, checksum or _checksum(file))

    def number(self, node: Node) -> int:
        """Of the file that a node is in."""
        return self._numbers.get(node.node("file"), FIRST_FILE)

    def fragments(self) -> list[F.Fragment]:
        """DWARF 5 has checksums, for all files or for none, and wants the first file again as number 0.

        No row names that one, as not every GNU as takes it. It is spelled with a `./`, or llvm-mc would drop number 1.
        """
        checked = self.version >= 5 and all([checksum for _, checksum in self._paths.values()])
        files = []
        for path, (number, checksum) in self._paths.items():
            files.append(F.SourceFile(number, string_bytes(path), checksum if checked else ""))
        if self.version < 5:
            return [*files]
        folder, slash, name = files[0].path.rpartition(b"/")
        root = F.RootFile(string_bytes(self.root.string("directory")), folder + slash + b"./" + name, files[0].checksum)
        return [root, *files]
