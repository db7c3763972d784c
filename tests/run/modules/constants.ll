; What a linker may merge, and its neighbours that it may not.
@format = private unnamed_addr constant [10 x i8] c"%s %d %d\0A\00"
@text = unnamed_addr constant [5 x i8] c"text\00"
@aligned = internal unnamed_addr constant [4 x i8] c"abc\00", align 8
@wide = unnamed_addr constant [3 x i16] [i16 1, i16 2, i16 0], align 2
@wider = unnamed_addr constant [3 x i32] [i32 1, i32 2, i32 0], align 4
@empty = unnamed_addr constant [1 x i8] zeroinitializer
@inner_zero = unnamed_addr constant [5 x i8] c"a\00bc\00"
@unended = unnamed_addr constant [3 x i8] c"abc"
@four = unnamed_addr constant i32 4
@eight = unnamed_addr constant double 8.0
@sixteen = unnamed_addr constant <4 x i32> <i32 1, i32 2, i32 3, i32 4>
@thirty_two = unnamed_addr constant [4 x i64] [i64 1, i64 2, i64 3, i64 4]
@zeros = unnamed_addr constant [2 x i32] zeroinitializer
@overaligned = unnamed_addr constant i32 5, align 16
@has_identity = constant [5 x i8] c"text\00"
@has_local_identity = local_unnamed_addr constant i64 1
@address = unnamed_addr constant ptr @text
@named_text = unnamed_addr constant [2 x i8] c"a\00", section "texts"
@nothing = global [0 x i8] zeroinitializer
@undefined = global i32 undef
@patched = externally_initialized global i32 0

declare i32 @printf(ptr, ...)

define i32 @main() nounwind {
  %four = load volatile i32, ptr @four
  %five = load volatile i32, ptr @overaligned
  call i32 (ptr, ...) @printf(ptr @format, ptr @aligned, i32 %four, i32 %five)
  ret i32 0
}
