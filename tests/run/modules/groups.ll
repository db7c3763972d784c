; COMDATs, associated and excluded sections, section prefixes, and the lists of used symbols.
$shared = comdat any
$unmerged = comdat nodeduplicate
$no_such_symbol = comdat any

@shared = linkonce_odr global i32 1, comdat
@shared_zero = linkonce_odr global i32 0, comdat($shared)
@shared_text = private unnamed_addr constant [3 x i8] c"ab\00", comdat($shared)
@shared_named = linkonce_odr global i32 2, section "named", comdat($shared)
@unmerged = global i32 3, comdat
@unmerged_own = internal global i32 4, section "named", comdat($unmerged)
@keyless = weak_odr constant i32 5, comdat($no_such_symbol)
@follower = internal global ptr @often, section "followers", !associated !{ptr @often}
@other_follower = internal global ptr @unmerged, section "followers", !associated !{ptr @unmerged}
@excluded = private constant [2 x i8] c"xy", section ".offload", !exclude !{}
@used = internal global i32 6
@compiler_used = internal global i32 7
@common = common global i64 0, align 16
@borrowed = available_externally global i32 8
@hot_data = global i32 9, !section_prefix !{!"section_prefix", !"hot"}
@pair = global [2 x i32] [i32 10, i32 11]

@inside = alias i32, getelementptr (i8, ptr @pair, i32 4)
@own_alias = internal alias i32, ptr @used
@shared_alias = weak_odr hidden alias i32, ptr @shared

@llvm.used = appending global [2 x ptr] [ptr @used, ptr @excluded], section "llvm.metadata"
@llvm.compiler.used = appending global [1 x ptr] [ptr @compiler_used], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 300, ptr @start, ptr @shared}]

define linkonce_odr void @start() nounwind comdat($shared) {
  store i32 11, ptr @shared
  ret void
}

define void @often() nounwind !section_prefix !{!"section_prefix", !"hot"} {
  ret void
}

define void @seldom() nounwind !section_prefix !{!"section_prefix", !"unlikely"} {
  ret void
}

define void @at_startup() nounwind !section_prefix !{!"section_prefix", !"startup"} {
  ret void
}

define i32 @main() nounwind {
  %stored = load i32, ptr @shared_alias
  %expected = load i32, ptr @inside
  %difference = sub i32 %stored, %expected
  ret i32 %difference
}
