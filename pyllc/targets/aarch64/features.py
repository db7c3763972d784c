"""The CPUs, their features, and what the assemblers call those."""

from __future__ import annotations

from typing import Final

# The levels of the architecture, from the oldest. Each maps to the newest level within it that GNU as 2.40 knows.
LEVELS: Final = {
    **{f"v8.{n}a": f"v8.{min(n, 8)}a" for n in range(1, 10)},
    "v8r": "v8r",
    "v9a": "v9a",
    **{f"v9.{n}a": f"v9.{min(n, 3)}a" for n in range(1, 8)},
}
# The extensions that pyllc's own code uses.
OWN_EXTENSIONS: Final = ["crc", "aes", "sha2", "lse", "dotprod"]
# By feature, the name of each extension that both GNU as 2.40 and llvm-mc know.
EXTENSIONS: Final = {
    **{name: name for name in OWN_EXTENSIONS},
    **{name: name for name in "bf16 cssc f32mm f64mm flagm fp16fml hbc i8mm lor ls64 mops pan pauth predres".split()},
    **{name: name for name in "ras rcpc rdm sb sha3 sm4 sme ssbs sve sve2".split()},
    **{f"{prefix}-{name}": f"sve2-{name}" for prefix in ("sve", "sve2") for name in ("aes", "bitperm", "sha3", "sm4")},
    "complxnum": "compnum",
    "fullfp16": "fp16",
    "mte": "memtag",
    "rand": "rng",
    "spe": "profile",
}
# GNU as has these extensions only from some level on.
LEAST_LEVELS: Final = {
    **{name: "v8.2a" for name in "dotprod bf16 f32mm f64mm fp16fml i8mm sha3 sm4".split()},
    "mte": "v8.5a",
    "ls64": "v8.6a",
}
# Those that only llvm-mc is sure to know.
NEWER_EXTENSIONS: Final = {
    **{
        name: name
        for name in """brbe btie ccdp ccpp cmh cmpbr cpa d128 dit f16f32dot f16f32mm f16mm f8f16mm f8f32mm faminmax fp8
        fp8dot2 fp8dot4 fp8fma fprcvt gcie gcs ite lscp lse128 lsfe lsui lut mec mops-go mpamv2 mtetc occmo pan-rwv
        pauth-lr pcdphint poe2 pops rasv2 rcpc3 rme sme-b16b16 sme-f16f16 sme-f64f64 sme-f8f16 sme-f8f32 sme-fa64
        sme-i16i64 sme-lutv2 sme-mop4 sme-tmop sme2 sme2p1 sme2p2 sme2p3 ssve-aes ssve-bitperm ssve-fexpa ssve-fp8dot2
        ssve-fp8dot4 ssve-fp8fma sve-aes2 sve-b16b16 sve-b16mm sve-bfscale sve-f16f32mm sve2p1 sve2p2 sve2p3 tev the
        tlb-rmi tlbid tlbiw wfxt xs""".split()
    },
    "jsconv": "jscvt",
    "specres2": "predres2",
}

V8: Final = "fp-armv8 neon"
V8_2: Final = f"{V8} v8.2a crc lse dotprod fullfp16 ras rcpc rdm"
V8_4: Final = f"{V8_2} v8.4a bf16 fp16fml i8mm spe ssbs"
V9: Final = f"{V8_4} v9a mte sve sve2 sve-bitperm"
CPUS: Final = {
    "generic": V8,
    **{f"cortex-a{n}": f"{V8} crc aes sha2" for n in (35, 53, 57, 72, 73)},
    **{f"cortex-a{n}": f"{V8_2} aes sha2" for n in (55, 75)},
    **{f"cortex-a{n}": f"{V8_2} aes sha2 ssbs" for n in (76, 77)},
    **{name: f"{V8_2} aes sha2 ssbs spe" for name in ("cortex-a78", "cortex-x1", "neoverse-n1")},
    "neoverse-v1": f"{V8_4} aes sha2 sha3 sm4 ccdp rand sve",
    "neoverse-n2": V9,
    "neoverse-v2": f"{V9} rand",
}
# What turning a feature on also turns on.
IMPLIED: Final = {
    "crypto": "aes sha2",
    "neon": "fp-armv8",
    **{level: "crc lse" if level in ("v8.1a", "v8.2a", "v8.3a") else "crc lse dotprod" for level in LEVELS},
    "v8r": "crc",
}
# These allow instructions that pyllc has no use for, or routines that do what its own code does.
UNUSED: Final = ["v8a", "bti", "lse2", "outline-atomics", "fmv", *EXTENSIONS, *NEWER_EXTENSIONS]
RESERVABLE: Final = [f"reserve-x{n}" for n in [*range(9, 16), 18, *range(20, 29)]]
# What to call the features of the scalable extensions, which `-mattr` refuses.
SCALABLE: Final = {name: "SME" if "sme" in name else "SVE" for name in UNUSED if "sve" in name or "sme" in name}
# All that `-mattr` may name.
FEATURES: Final = [
    *V8.split(), *IMPLIED, *[name for name in UNUSED if name not in SCALABLE], "strict-align", "fix-cortex-a53-835769",
    *RESERVABLE,
]  # fmt: skip
