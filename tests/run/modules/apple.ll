; What C does not give: aliases, literals, distances between pieces, verbatim names, and notes for the linker.
@format = private unnamed_addr constant [13 x i8] c"%s %d %d %d\0A\00"
@"\01verbatim" = constant [4 x i8] c"abc\00"
@"a name; with %% signs" = internal global [2 x i32] [i32 6, i32 7]
@second = alias i32, getelementptr (i32, ptr @"a name; with %% signs", i64 1)
@0 = private unnamed_addr constant i64 8
@distance = constant i32 trunc (i64 sub (i64 ptrtoint (ptr @one to i64), i64 ptrtoint (ptr @distance to i64)) to i32)
@hideable = linkonce_odr unnamed_addr constant i32 1
@llvm.used = appending global [1 x ptr] [ptr @never], section "llvm.metadata"

declare i32 @printf(ptr, ...)

define internal void @never() {
  unreachable
}

define internal i32 @one() noinline {
  %r = load volatile i32, ptr @hideable
  ret i32 %r
}

define i32 @main() {
  %seven = load volatile i32, ptr @second
  %eight = load volatile i32, ptr @0
  %step = load volatile i32, ptr @distance
  %callee = getelementptr i8, ptr @distance, i32 %step
  %one = call i32 %callee()
  call i32 (ptr, ...) @printf(ptr @format, ptr @"\01verbatim", i32 %seven, i32 %eight, i32 %one)
  ret i32 0
}

!llvm.module.flags = !{!0, !1, !2, !3}
!0 = !{i32 2, !"SDK Version", [2 x i32] [i32 14, i32 2]}
!1 = !{i32 1, !"Objective-C Image Info Version", i32 0}
!2 = !{i32 1, !"Objective-C Image Info Section", !"__DATA,__objc_imageinfo,regular,no_dead_strip"}
!3 = !{i32 1, !"Objective-C Class Properties", i32 64}
