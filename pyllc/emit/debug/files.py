"""The numbers of a module's source files. They are settled before any function, so that workers agree on them."""

from __future__ import annotations

from pyllc.ir.metadata import MetadataTable, Node
from pyllc.mc import fragments as F


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape").replace(b"\0", b"")


def _checksum(file: Node) -> str:
    return file.string("checksum") if file.written("checksumkind") == "CSK_MD5" else ""


class SourceFiles:
    """All units share one line table, as an assembler makes only one. Its numbers start at `first`."""

    def __init__(self, metadata: MetadataTable, units: list[Node], version: int) -> None:
        self.root = units[0].node("file")
        self.first = 0 if version >= 5 else 1
        folders = {unit.node("file").string("directory") for unit in units}
        self._numbers: dict[Node, int] = {}
        self._paths: dict[str, tuple[int, str]] = {}  # The number of each, and its checksum.
        for file in [self.root, *metadata.of_kind("DIFile")]:
            folder, path = file.string("directory"), file.string("filename") or "<unknown>"
            if folder and folders != {folder} and not path.startswith("/"):
                path = f"{folder}/{path}"
            number, checksum = self._paths.get(path, (self.first + len(self._paths), ""))
            self._numbers[file], self._paths[path] = number, (number, checksum or _checksum(file))

    def number(self, node: Node) -> int:
        """Of the file that a node is in."""
        return self._numbers.get(node.node("file"), self.first)

    def fragments(self) -> list[F.Fragment]:
        """Only DWARF 5 has a file 0, and checksums: for all files or for none."""
        checked = not self.first and all([checksum for _, checksum in self._paths.values()])
        out: list[F.Fragment] = []
        for path, (number, checksum) in self._paths.items():
            if number:
                out.append(F.SourceFile(number, _bytes(path), checksum if checked else ""))
            else:
                out.append(F.RootFile(_bytes(self.root.string("directory")), _bytes(path), checksum if checked else ""))
        return out
