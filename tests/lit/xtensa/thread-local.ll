; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=xtensa -mcpu=esp32 < %s | FileCheck %s

@counter = thread_local global i32 0

define i32 @read() nounwind {
; CHECK-LABEL: read:
; CHECK:       .Lentry1:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  l32r a9, .LCPI0
; CHECK-NEXT:  rur a8, threadptr
; CHECK-NEXT:  add.n a8, a8, a9
; CHECK-NEXT:  l32i.n a2, a8, 0
; CHECK-NEXT:  retw.n
  %p = call ptr @llvm.threadlocal.address(ptr @counter)
  %v = load i32, ptr %p
  ret i32 %v
}
