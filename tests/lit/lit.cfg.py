# ruff: noqa: F821
import os

import lit.formats

config.name = "pyllc"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".mir"]
config.test_exec_root = lit_config.params.get("output")
config.environment["PATH"] = os.environ["PATH"]
config.substitutions.append((r"\bFileCheck\b", lit_config.params.get("filecheck", "filecheck")))
