"""The CPUs, by llc's names. Each has these features, and all that they imply."""

from __future__ import annotations

from typing import Final

_CRYPTO: Final = "aes sha2 perfmon"
_CORTEX_V8_2: Final = f"v8.2a {_CRYPTO} dotprod fullfp16 rcpc"
_APPLE: Final = "aes fp16fml perfmon sha3"
_AMPERE: Final = "aes ccidx fullfp16 perfmon rand sha3 ssbs"
_NEOVERSE_V1: Final = "v8.4a aes bf16 ccdp ccidx fp16fml i8mm perfmon rand sha3 sm4 spe ssbs sve"
_ARMV9: Final = "ccidx ete fp16fml perfmon ssbs sve2 sve-bitperm"  # What the cores of Armv9 share, but for Ampere's.
_V9_0: Final = f"v9a {_ARMV9} bf16 fpac i8mm mte"
_V9_2: Final = f"v9.2a {_ARMV9} fpac mte"
_V9_3: Final = f"v9.3a {_ARMV9} clrbhb fpac specres2"
_SVE_CRYPTO: Final = "sve-aes sve-sha3 sve-sm4"
_FP8: Final = "faminmax fp8dot2 fp8dot4 fp8fma lut"

_GROUPS: Final = {
    "generic": "neon fp-armv8 ete",
    # Arm's own.
    "cortex-a34 cortex-a35 cortex-a53 cortex-a57 cortex-a72 cortex-a73": f"v8a {_CRYPTO} crc",
    "cortex-a55 cortex-a75": _CORTEX_V8_2,
    "cortex-a65 cortex-a65ae cortex-a76 cortex-a76ae cortex-a77 neoverse-e1": f"{_CORTEX_V8_2} ssbs",
    "cortex-a78 cortex-a78ae cortex-x1 neoverse-n1": f"{_CORTEX_V8_2} spe ssbs",
    "cortex-a78c": f"{_CORTEX_V8_2} flagm pauth spe ssbs",
    "cortex-x1c": f"{_CORTEX_V8_2} flagm lse2 pauth rcpc-immo spe ssbs",
    "cortex-r82 cortex-r82ae": "v8r ccdp complxnum dotprod fp16fml fpac jsconv perfmon predres rdm sb ssbs",
    "neoverse-v1": _NEOVERSE_V1,
    "neoverse-512tvb": f"{_NEOVERSE_V1} fpac",
    "cortex-a510 cortex-a710 cortex-x2 neoverse-n2 cobalt-100": _V9_0,
    "cortex-a715 cortex-x3": f"{_V9_0} spe",
    "neoverse-v2": f"{_V9_0} rand spe",
    "cortex-a320": f"v9.2a {_ARMV9} mte",
    "cortex-a520 cortex-a520ae": _V9_2,
    "cortex-a720 cortex-a720ae cortex-a725 cortex-x4 cortex-x925": f"{_V9_2} spe spe-eef",
    "neoverse-n3": f"{_V9_2} rand spe spe-eef",
    "neoverse-v3 neoverse-v3ae": f"{_V9_2} brbe ls64 rand rme spe spe-eef",
    "c1-nano": f"{_V9_3} chk mte rcpc3 sme2",
    "c1-premium c1-pro c1-ultra": f"{_V9_3} chk mte rcpc3 sme2 spe spe-eef",
    # Apple's.
    "apple-a7 apple-a8 apple-a9 cyclone": f"v8a {_CRYPTO}",
    "apple-a10": f"v8a {_CRYPTO} crc lor pan rdm vh",
    "apple-a11": f"v8.2a {_CRYPTO} fullfp16",
    "apple-a12 apple-s4 apple-s5": f"v8.3a {_CRYPTO} fullfp16",
    "apple-a13 apple-s6 apple-s7 apple-s8": f"v8.4a {_APPLE}",
    "apple-a14 apple-m1": f"v8.4a {_APPLE} altnzcv ccdp fptoint predres sb specrestrict ssbs",
    "apple-a15 apple-m2": f"v8.6a {_APPLE} fpac ssbs",
    "apple-a16 apple-a17 apple-m3 apple-s9 apple-s10": f"v8.6a {_APPLE} fpac hcx ssbs",
    "apple-a18 apple-m4": f"v8.7a {_APPLE} fpac sme2 sme-f64f64 sme-i16i64",
    "apple-a19 apple-m5 apple-latest": f"v8.7a {_APPLE} cssc fpac hbc mte specres2 sme2p1 sme-b16b16 sme-f16f16 "
    "sme-f64f64 sme-i16i64",
    # The others'.
    "ampere1": f"v8.6a {_AMPERE}",
    "ampere1a": f"v8.6a {_AMPERE} mte sm4",
    "ampere1b": f"v8.7a {_AMPERE} cssc mte sm4",
    "ampere1c": f"v9.2a {_AMPERE} {_SVE_CRYPTO} cssc faminmax fp16fml fp8fma lut mte sve2 sve-b16b16",
    "a64fx": f"v8.2a {_CRYPTO} complxnum sve",
    "fujitsu-monaka": f"{_V9_3} {_SVE_CRYPTO} {_FP8} ls64 mec rand",
    "carmel": "v8.2a aes fullfp16 sha2",
    "grace": f"{_V9_0} {_SVE_CRYPTO} spe",
    "gb10": f"{_V9_2} {_SVE_CRYPTO} spe spe-eef",
    "olympus": f"{_V9_2} {_SVE_CRYPTO} {_FP8} brbe chk ls64 mec rand spe spe-eef",
    "exynos-m3 kryo thunderx thunderxt81 thunderxt83 thunderxt88": f"v8a {_CRYPTO} crc",
    "exynos-m4 exynos-m5": f"v8.2a {_CRYPTO} dotprod fullfp16",
    "falkor": f"v8a {_CRYPTO} crc rdm",
    "saphira": f"v8.4a {_CRYPTO} ccidx spe",
    "oryon-1": "v8.6a aes ccidx fp16fml perfmon rand sha3 sm4 spe ssbs",
    "thunderx2t99": "v8.1a aes sha2",
    "thunderx3t110": f"v8.3a {_CRYPTO} ccidx strict-align",
    "tsv110": f"v8.2a {_CRYPTO} complxnum dotprod fp16fml jsconv spe",
}
CPUS: Final = {name: features for names, features in _GROUPS.items() for name in names.split()}
# `generic` is among them, as an order that suits these costs the others nothing.
IN_ORDER_CPUS: Final = """
generic cortex-a34 cortex-a35 cortex-a53 cortex-a55 cortex-a320 cortex-a510 cortex-a520 cortex-a520ae cortex-r82
cortex-r82ae c1-nano thunderx thunderxt81 thunderxt83 thunderxt88
""".split()
