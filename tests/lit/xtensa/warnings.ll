; RUN: pyllc -march=xtensa -o %t < %s 2>&1 | FileCheck %s

declare void @variadic(ptr byval([2 x i32]), ...)

; CHECK-NOT: 'named_struct'
define void @named_struct(ptr %p) {
  call void (ptr, ...) @variadic(ptr byval([2 x i32]) %p, i32 1)
  ret void
}

; CHECK: warning: in function 'unnamed_struct': a call passes a struct through '...' by value
define void @unnamed_struct(ptr %p) {
  call void (ptr, ...) @variadic(ptr byval([2 x i32]) %p, ptr byval([2 x i32]) %p)
  ret void
}

; CHECK: warning: in function 'large_frame': {{.*}}1008
define void @large_frame() "warn-stack-size"="500" {
  %room = alloca [1000 x i8]
  store volatile i8 0, ptr %room
  ret void
}
