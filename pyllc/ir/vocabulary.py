"""What pyllc does about each word that LLVM 22 can attach to a function, a call, a variable or a module.

A word is honoured, or a hint that the right code does not depend on, or refused. A `*` at its end stands for any
ending. Strings and metadata may have any name, so one that is not here is a hint, as it is for llc.
"""

from __future__ import annotations

from typing import Final

HONOURED: Final = "honoured"
HINT: Final = "hint"
REFUSED: Final = "refused"
TURNED_OFF: Final = ("0", "false", "skip", "xray-never")  # With such a value, a refused word asks for nothing.


class Vocabulary:
    """Each argument has words between spaces. A `+` in one stands for a space."""

    def __init__(self, honoured: str, hints: str, refused: str) -> None:
        self.words: dict[str, str] = {}
        self.prefixes: dict[str, str] = {}
        for treatment, words in ((HONOURED, honoured), (HINT, hints), (REFUSED, refused)):
            for word in words.split():
                if word.endswith("*"):
                    self.prefixes[word[:-1].replace("+", " ")] = treatment
                else:
                    self.words[word.replace("+", " ")] = treatment

    def treatment(self, word: str) -> str:
        """Nothing for a word that is not listed."""
        if word not in self.words:
            found = [treatment for prefix, treatment in self.prefixes.items() if word.startswith(prefix)]
            self.words[word] = found[0] if found else ""
        return self.words[word]

    def refuses(self, word: str, value: str = "") -> bool:
        return self.treatment(word) == REFUSED and value not in TURNED_OFF


# The attributes of functions, parameters and calls; the keywords of definitions; and metadata, with its `!`.
ATTRIBUTES: Final = Vocabulary(
    honoured="""
    align alignstack byref byval elementtype immarg signext sret zeroext
    cold hot minsize naked nomerge nounwind optnone optsize returns_twice shadowcallstack ssp sspreq sspstrong strictfp
    uwtable null_pointer_is_valid convergent noduplicate noimplicitfloat
    appending available_externally common dso_local dso_preemptable extern_weak external internal linkonce linkonce_odr
    private weak weak_odr default hidden protected comdat section thread_local unnamed_addr addrspace personality
    "target-cpu" "target-features" "frame-pointer" "probe-stack" "stack-probe-size" "stack-protector-buffer-size"
    "warn-stack-size" "disable-tail-calls" "trap-func-name" "dontcall-error" "dontcall-warn" "no-jump-tables"
    "bss-section" "data-section" "rodata-section" "relro-section"
    "branch-target-enforcement" "sign-return-address" "sign-return-address-key" "guarded-control-stack"
    "zero-call-used-regs" "patchable-function-entry" "patchable-function-prefix" "patchable-function-entry-section"
    "instrument-function-entry-inlined" "instrument-function-exit-inlined"
    !dbg !prof !associated !exclude !section_prefix !func_sanitize
    """,
    hints="""
    allocalign allocptr allockind allocsize captures dead_on_return dead_on_unwind dereferenceable
    dereferenceable_or_null initializes inreg memory noalias noext nofpclass nonnull noundef range readnone readonly
    returned writable writeonly
    alwaysinline builtin coro_elide_safe coro_only_destroy_when_complete disable_sanitizer_instrumentation inlinehint
    jumptable mustprogress nobuiltin nocallback nocreateundeforpoison nodivergencesource nofree noinline nonlazybind
    noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync optdebug optforfuzzing
    skipprofile speculatable vscale_range willreturn fn_ret_thunk_extern hybrid_patchable nocf_check
    sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_numerical_stability
    sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type
    dllexport dllimport externally_initialized local_unnamed_addr no_sanitize_address no_sanitize_hwaddress
    sanitize_address_dyninit
    "tune-cpu" "use-soft-float" "fmv-features" "stackrealign" "no-realign-stack" "no-stack-arg-probe" "nooutline"
    "no-builtin* "no-infs-fp-math" "no-nans-fp-math" "no-signed-zeros-fp-math" "no-trapping-math" "unsafe-fp-math"
    "approx-func-fp-math" "less-precise-fpmad" "reciprocal-estimates" "denormal-fp-math*
    "correctly-rounded-divide-sqrt-fp-math" "min-legal-vector-width" "prefer-vector-width" "alloc-family"
    "alloc-variant-zeroed" "modular-format" "vector-function-abi-variant" "inline-* "function-inline-*
    "no-inline-line-tables" "profile-sample-accurate" "use-sample-profile" "sample-profile-suffix-elision-policy"
    "memprof" "cfi-canonical-jump-table" "thunk" "no-prototype" "llvm.assume" "sanitize_thread_no_checking_at_run_time"
    "no_sanitize_thread" "gc-leaf-function" "instrument-function-entry" "instrument-function-exit"
    "xray-ignore-loops" "xray-log-args" "xray-skip-entry" "xray-skip-exit"
    "ptrauth-auth-traps" "hwasan-abi"
    "uniform-work-group-size" "amdgpu-* "loader-replaceable" "marked_for_windows_hot_patching"
    "allow_direct_access_in_hot_patch_function"
    !tbaa !tbaa.struct !range !fpmath !invariant.load !invariant.group !alias.scope !noalias !noalias.addrspace
    !nontemporal !nonnull !noundef !align !dereferenceable !dereferenceable_or_null !nofree !captures !callees !callback
    !llvm.loop !llvm.access.group !llvm.mem.parallel_loop_access !irr_loop !unpredictable !make.implicit !mmra !srcloc
    !type !callee_type !absolute_symbol !implicit.ref !vcall_visibility !annotation !nosanitize !memprof !callsite
    !DIAssignID !coro.outside.frame !alloc_token !llvm.preserve.access.index !heapallocsite !stack-protector
    !PGOFuncName !PGOName !kernel_arg_* !reqd_work_group_size !work_group_size_hint !vec_type_hint !amdgpu.* !clang.*
    """,
    refused="""
    inalloca nest preallocated swiftasync swifterror swiftself
    gc prefix prologue partition code_model presplitcoroutine safestack sanitize_memtag speculative_load_hardening
    "split-stack" "patchable-function" "fentry-call" "function-instrument"
    "xray-instruction-threshold" "branch-protection-pauth-lr" "ptrauth-calls" "ptrauth-returns"
    "ptrauth-indirect-gotos" "aarch64-jump-table-hardening" "aarch64_*
    !kcfi_type !pcsections
    """,
)

MODULE_FLAGS: Final = Vocabulary(
    honoured="""
    PIC+Level PIE+Level Code+Model stack-protector-guard stack-protector-guard-symbol probe-stack stack-probe-size
    branch-target-enforcement sign-return-address guarded-control-stack aarch64-elf-pauthabi-platform
    aarch64-elf-pauthabi-version stack-protector-guard-reg stack-protector-guard-offset SDK+Version Objective-C+*
    clang.arc.retainAutoreleasedReturnValueMarker
    """,
    hints="""
    SemanticInterposition direct-access-external-data RtLibUseGOT Large+Data+Threshold override-stack-alignment
    target-abi float-abi uwtable frame-pointer wchar_size
    min_enum_size kcfi kcfi-* cfi-normalize-integers sign-return-address-* branch-protection-pauth-lr
    tag-stack-memory-buildattr CG+Profile Dwarf+Version Debug+Info+Version DWARF64 CodeView CodeViewGHash
    debug-info-assignment-tracking ProfileSummary CSProfileSummary EnableSplitLTOUnit ThinLTO UnifiedLTO LTOPostLink
    Virtual+Function+Elim CFI+Canonical+Jump+Tables Cross-DSO+CFI StrictVTablePointers* Unique+Source+File+Identifier
    EnableValueProfiling EnableDataAccessProf MemProfProfileFilename nosanitize_* alloc-token-* openmp openmp-device
    MaxTLSAlign cf-protection-* amdhsa_code_object_version amdgpu_printf_kind
    """,
    refused="ptrauth-elf-got ptrauth-sign-personality",
)

NAMED_METADATA: Final = Vocabulary(
    honoured="""
    !llvm.module.flags !llvm.dbg.cu !llvm.ident !llvm.commandline !llvm.dependent-libraries !llvm.linker.options
    !llvm.named.register.*
    """,
    hints="""
    !llvm.errno.tbaa !llvm.gcov !llvm.tysan.globals !llvm.asan.globals !llvm.debugify !llvm.embedded.objects
    !llvm.offloading.symbols !llvm.printf.fmts !cfi.functions !aliases !symvers !omp_offload.info !clang.* !opencl.*
    """,
    refused="!llvm.pseudo_probe_desc !llvm.stats",
)


def binds_callers(attribute: str) -> bool:
    """Whether a refused attribute of a function also changes the code that calls it."""
    return attribute.startswith(('"aarch64_', "preallocated")) and attribute != '"aarch64_pstate_sm_compatible"'
