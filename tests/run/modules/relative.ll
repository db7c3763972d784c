; Tables of offsets, as in relative vtables and lookup tables.
@text = private unnamed_addr constant [9 x i8] c"relative\00"
@offsets = internal constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @puts to i64), i64 ptrtoint (ptr @offsets to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr @text to i64), i64 ptrtoint (ptr @offsets to i64)) to i32)]

declare i32 @puts(ptr)

define i32 @main() nounwind {
  %function = call ptr @llvm.load.relative.i32(ptr @offsets, i32 0)
  %text = call ptr @llvm.load.relative.i32(ptr @offsets, i32 4)
  call i32 %function(ptr %text)
  ret i32 0
}
