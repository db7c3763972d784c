"""The instructions of a finished kernel, with their text and their bits, and the object file."""
