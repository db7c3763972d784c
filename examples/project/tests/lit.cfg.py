# ruff: noqa: F821
import os

import lit.formats

config.name = "example"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".mir"]
config.environment["PATH"] = os.environ["PATH"]
config.substitutions.append((r"\bFileCheck\b", "filecheck"))
