"""The numbers of a module's source files. They are settled before any function, so that workers agree on them."""

from __future__ import annotations

from pyllc.ir.metadata import MetadataTable, Node
from pyllc.mc import fragments as F


def _bytes(text: str) -> bytes:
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
        self._paths: dict[str, tuple[int, str]] = {}  # The number of each, from 1, and its checksum.
        for file in [self.root, *metadata.of_kind("DIFile")]:
            folder, path = file.string("directory"), file.string("filename") or "<unknown>"
            if folder and folders != {folder} and not path.startswith("/"):
                path = f"{folder}/{path}"
            number, checksum = self._paths.get(path, (len(self._paths) + 1, ""))
            self._numbers[file], self._paths[path] = number, (number, checksum or _checksum(file))

    def number(self, node: Node) -> int:
        """Of the file that a node is in; 0 if it names none."""
        return self._numbers.get(node.node("file"), 0)

    def fragments(self) -> list[F.Fragment]:
        """A table has checksums for all of its files or for none."""
        checked = self.version >= 5 and all([checksum for _, checksum in self._paths.values()])
        files = [
            F.SourceFile(number, _bytes(path), md5 if checked else "") for path, (number, md5) in self._paths.items()
        ]
        if self.version < 5:
            return list(files)
        return [F.RootFile(_bytes(self.root.string("directory")), files[0].path, files[0].checksum), *files]
