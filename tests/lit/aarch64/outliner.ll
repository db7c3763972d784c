; Under minsize, what functions repeat gets a function of its own. A final call becomes a jump there.
; RUN: pyllc -march=aarch64 %s -o - | FileCheck %s
; RUN: pyllc -march=aarch64 -enable-machine-outliner=never %s -o - | FileCheck %s --check-prefix=WHOLE
; WHOLE-NOT: OUTLINED

declare void @g(i32, i32, i32, i32)

; CHECK-LABEL: first:
; CHECK:       bl OUTLINED_FUNCTION_0
; CHECK-NEXT:  bl OUTLINED_FUNCTION_0
define i32 @first() minsize {
  call void @g(i32 1, i32 2, i32 3, i32 4)
  call void @g(i32 1, i32 2, i32 3, i32 4)
  ret i32 0
}

; CHECK-LABEL: second:
; CHECK:       bl OUTLINED_FUNCTION_0
define i32 @second() minsize {
  call void @g(i32 1, i32 2, i32 3, i32 4)
  ret i32 1
}

; CHECK-LABEL: for_speed:
; CHECK:       mov w3, #4
; CHECK-NEXT:  bl g
define i32 @for_speed() {
  call void @g(i32 1, i32 2, i32 3, i32 4)
  ret i32 1
}

; CHECK-LABEL: placed:
; CHECK:       mov w3, #4
; CHECK-NEXT:  bl g
define i32 @placed() minsize section ".boot" {
  call void @g(i32 1, i32 2, i32 3, i32 4)
  ret i32 1
}

; Its return address is still in x30.
; CHECK-LABEL: leaf:
; CHECK:       mov w3, #4
; CHECK-NEXT:  b g
define void @leaf() minsize {
  tail call void @g(i32 1, i32 2, i32 3, i32 4)
  ret void
}

; CHECK-LABEL: OUTLINED_FUNCTION_0:
; CHECK-NEXT:  .cfi_startproc
; CHECK-NEXT:  mov w0, #1
; CHECK-NEXT:  mov w1, #2
; CHECK-NEXT:  mov w2, #3
; CHECK-NEXT:  mov w3, #4
; CHECK-NEXT:  b g
