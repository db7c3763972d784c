"""The features, by llc's names, and what each implies."""

from __future__ import annotations

from typing import Final

# On the left, features; on the right, what turning one of them on also turns on.
_IMPLICATIONS: Final = {
    # The levels of the architecture.
    "v8a": "el2vmsa el3",
    "v8.1a": "v8a crc lor lse pan rdm vh",
    "v8.2a": "v8.1a ccpp pan-rwv ras uaops",
    "v8.3a": "v8.2a complxnum jsconv pauth rcpc",
    "v8.4a": "v8.3a am dit dotprod flagm lse2 mpam nv rcpc-immo sel2 tlb-rmi tracev8.4",
    "v8.5a": "v8.4a altnzcv bti ccdp fptoint predres sb specrestrict",
    "v8.6a": "v8.5a amvs bf16 ecv fgt i8mm",
    "v8.7a": "v8.6a hcx wfxt xs",
    "v8.8a": "v8.7a hbc mops nmi",
    "v8.9a": "v8.8a chk clrbhb cssc prfm-slc-target rasv2 specres2",
    "v8r": "CONTEXTIDREL2 ccpp crc dit flagm lse pan-rwv pauth ras rcpc-immo sel2 specrestrict tlb-rmi tracev8.4 uaops",
    "v9a": "v8.5a",
    "v9.1a": "v9a v8.6a",
    "v9.2a": "v9.1a v8.7a",
    "v9.3a": "v9.2a v8.8a",
    "v9.4a": "v9.3a v8.9a",
    "v9.5a": "v9.4a cpa",
    "v9.6a": "v9.5a cmpbr lsui occmo",
    "v9.7a": "v9.6a f16f32dot fprcvt sve2p3",
    # Floats and NEON.
    "fprcvt fptoint fullfp16 jsconv lsfe neon": "fp-armv8",
    "aes bf16 complxnum dotprod faminmax fp8 i8mm lut rdm sha2 sm4": "neon",
    "f16f32dot f16f32mm f16mm fp16fml": "fullfp16 neon",
    "f8f16mm f8f32mm fp8dot2 fp8dot4 fp8fma": "fp8",
    "crypto": "aes sha2",
    "sha3": "sha2",
    # Memory and the system.
    "altnzcv": "flagm",
    "amvs": "am",
    "ccdp": "ccpp",
    "d128": "lse128",
    "ete": "trbe",
    "gcs": "chk",
    "ite": "ete",
    "lse128": "lse",
    "mec": "rme",
    "mops-go": "mops mte",
    "mtetc": "mte",
    "pan-rwv": "pan",
    "rasv2": "ras",
    "rcpc-immo": "rcpc",
    "rcpc3": "rcpc-immo",
    "specres2": "predres",
    "vh": "CONTEXTIDREL2",
    # SVE and SME, which only inline assembly uses.
    "sve": "fullfp16",
    "sve2 f32mm f64mm sve-b16mm sve-f16f32mm": "sve",
    "sve2p1": "sve2",
    "sve2p2": "sve2p1",
    "sve2p3": "sve2p2",
    **{f"sve-{name}": name for name in ("aes", "sha3", "sm4")},
    **{f"sve2-{name}": f"sve2 sve-{name}" for name in ("aes", "bitperm", "sha3", "sm4")},
    "sme": "bf16 fullfp16",
    "sme2 sme-f64f64 sme-i16i64": "sme",
    "sme2p1 sme-f16f16 sme-lutv2 sme-mop4 sme-tmop ssve-fexpa": "sme2",
    "sme2p2": "sme2p1",
    "sme2p3": "sme2p2",
    "sme-b16b16": "sme2 sve-b16b16",
    "sme-f8f16 sme-f8f32 ssve-fp8dot2 ssve-fp8dot4 ssve-fp8fma": "sme2 fp8",
    "sme-fa64": "sme sve2",
    "ssve-aes": "sme2 sve-aes",
    "ssve-bitperm": "sme2 sve-bitperm",
    # Two of the names that tune for a core say more.
    "oryon-1": "v8.6a aes fp16fml perfmon sha3 sm4 spe",
    "thunderx3t110": "strict-align",
}
IMPLIED: Final = {name: implied for names, implied in _IMPLICATIONS.items() for name in names.split()}

# The extensions that imply nothing, and that nothing implies.
_ALONE: Final = """
    brbe btie ccidx cmh fpac gcie ls64 lscp mpamv2 pauth-lr pcdphint poe2 pops rand spe-eef ssbs sve-aes2 sve-bfscale
    tev the tlbid tlbiw
"""
# These say how to compile, and not what the CPU has.
_MANNERS: Final = [
    *"all execute-only fix-cortex-a53-835769 fmv outline-atomics reserve-lr-for-ra tagged-globals".split(),
    *"harden-sls-blr harden-sls-nocomdat harden-sls-retbr tpidr-el1 tpidr-el2 tpidr-el3 tpidrro-el0".split(),
    *[f"reserve-x{n}" for n in [*range(1, 8), *range(9, 16), 18, *range(20, 29)]],
    *[f"call-saved-x{n}" for n in [*range(8, 16), 18]],
]
# These only tune llc's choices, for a core or for one of its habits. They change nothing here.
_TUNINGS: Final = """
    a320 a35 a510 a520 a520ae a53 a55 a57 a64fx a65 a710 a715 a72 a720 a720ae a73 a75 a76 a77 a78 a78ae a78c ampere1
    ampere1a ampere1b ampere1c apple-a7 apple-a10 apple-a11 apple-a12 apple-a13 apple-a14 apple-a15 apple-a16 apple-a17
    apple-m4 apple-m5 c1-nano c1-premium c1-pro c1-ultra carmel cortex-a725 cortex-r82 cortex-r82ae cortex-x1 cortex-x2
    cortex-x3 cortex-x4 cortex-x925 exynosm3 exynosm4 falkor fujitsu-monaka kryo neoverse512tvb neoversee1 neoversen1
    neoversen2 neoversen3 neoversev1 neoversev2 neoversev3 neoversev3AE olympus saphira thunderx thunderx2t99
    thunderxt81 thunderxt83 thunderxt88 tsv110

    addr-lsl-slow-14 aggressive-fma aggressive-interleaving alternate-sextload-cvt-f32-pattern alu-lsl-fast
    arith-bcc-fusion arith-cbz-fusion ascend-store-address avoid-ldapur balance-fp-ops cmp-bcc-fusion
    disable-fast-inc-vl disable-latency-sched-heuristic disable-ldp disable-maximize-scalable-bandwidth disable-stp
    disable-unpredicated-ld-st-lower enable-select-opt exynos-cheap-as-move force-32bit-jump-tables fuse-address
    fuse-addsub-2reg-const1 fuse-adrp-add fuse-aes fuse-arith-logic fuse-crypto-eor fuse-csel fuse-cset fuse-literals
    ldp-aligned-only max-interleave-factor-4 no-bti-at-return-twice no-neg-immediates no-sve-fp-ld1r no-zcz-fpr64
    predictable-select-expensive slow-misaligned-128store slow-paired-128 slow-strqro-store store-pair-suppress
    stp-aligned-only use-experimental-zeroing-pseudos use-fixed-over-scalable-if-equal-cost use-postra-scheduler
    use-reciprocal-square-root use-wzr-to-vec-move zcm-fpr128 zcm-fpr32 zcm-fpr64 zcm-gpr32 zcm-gpr64
    zcz-fp-workaround zcz-fpr128 zcz-gpr32 zcz-gpr64
"""
FEATURES: Final = " ".join([*IMPLIED, *IMPLIED.values(), _ALONE, *_MANNERS, _TUNINGS])  # All that `-mattr` may name.
