; The stack pointer plus llvm.get.dynamic.area.offset is the last dynamic allocation, whatever room calls need.
; ANSWER 0 ON aarch64
define void @many([30 x i64] %words) noinline nounwind {
  ret void
}

define i32 @gap(i64 %size) noinline nounwind {
  %array = alloca i8, i64 %size, align 16
  %top = call ptr @llvm.stacksave()
  %offset = call i64 @llvm.get.dynamic.area.offset.i64()
  %start = getelementptr i8, ptr %top, i64 %offset
  call void @many([30 x i64] zeroinitializer)
  %differ = icmp ne ptr %start, %array
  %result = zext i1 %differ to i32
  ret i32 %result
}

define i32 @answer() nounwind {
  %result = call i32 @gap(i64 40)
  ret i32 %result
}
