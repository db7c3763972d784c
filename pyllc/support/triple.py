"""Target triples."""


class Triple:
    """Such as `riscv64-unknown-linux-android24`. It may be empty, and any part after the first may be left out."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.parts = text.split("-")
        self.architecture = self.parts[0]

    def has(self, name: str) -> bool:
        """Whether its vendor, system or environment starts with this name."""
        return any(part.startswith(name) for part in self.parts[1:])
