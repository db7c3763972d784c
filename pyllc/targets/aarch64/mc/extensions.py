"""What the assemblers call the levels and the extensions of the architecture."""

from __future__ import annotations

from typing import Final

# The levels of the architecture, from the oldest. Each maps to the newest level within it that GNU as 2.40 knows.
LEVELS: Final = {
    **{f"v8.{n}a": f"v8.{min(n, 8)}a" for n in range(1, 10)},
    "v8r": "v8r",
    "v9a": "v9a",
    **{f"v9.{n}a": f"v9.{min(n, 3)}a" for n in range(1, 8)},
}
# By feature, the name of each extension that both GNU as 2.40 and llvm-mc know.
EXTENSIONS: Final = {
    **{name: name for name in "crc aes sha2 lse dotprod".split()},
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
    "complxnum": "v8.3a",
    "jsconv": "v8.3a",
    "rcpc-immo": "v8.4a",
    "fptoint": "v8.5a",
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
