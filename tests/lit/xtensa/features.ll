; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=xtensa < %s | FileCheck %s --check-prefixes=GENERIC
; RUN: pyllc -march=xtensa -mattr=+density,+mul32,+minmax < %s | FileCheck %s --check-prefixes=SOME
; RUN: pyllc -mtriple=xtensa-esp32-elf < %s | FileCheck %s --check-prefixes=ESP32

define i32 @arithmetic(i32 %a, i32 %b) nounwind {
; GENERIC-LABEL: arithmetic:
; GENERIC:       # %bb.0:
; GENERIC-NEXT:  addi a1, a1, -16
; GENERIC-NEXT:  s32i a0, a1, 12
; GENERIC-NEXT:  s32i a12, a1, 8
; GENERIC-NEXT:  l32r a8, .LCPI0
; GENERIC-NEXT:  or a12, a3, a3
; GENERIC-NEXT:  callx0 a8
; GENERIC-NEXT:  blt a2, a12, .LBB0_2
; GENERIC-NEXT:  # %bb.1:
; GENERIC-NEXT:  or a2, a12, a12
; GENERIC-NEXT:  .LBB0_2:
; GENERIC-NEXT:  l32i a0, a1, 12
; GENERIC-NEXT:  l32i a12, a1, 8
; GENERIC-NEXT:  addi a1, a1, 16
; GENERIC-NEXT:  ret
; SOME-LABEL: arithmetic:
; SOME:       # %bb.0:
; SOME-NEXT:  mull a8, a2, a3
; SOME-NEXT:  min a2, a8, a3
; SOME-NEXT:  ret.n
; ESP32-LABEL: arithmetic:
; ESP32:       .Lentry0:
; ESP32-NEXT:  # %bb.0:
; ESP32-NEXT:  entry a1, 16
; ESP32-NEXT:  mull a8, a2, a3
; ESP32-NEXT:  min a2, a8, a3
; ESP32-NEXT:  retw.n
  %m = mul i32 %a, %b
  %r = call i32 @llvm.smin.i32(i32 %m, i32 %b)
  ret i32 %r
}

define void @fill(ptr %p, i32 %n) nounwind {
; GENERIC-LABEL: fill:
; GENERIC:       # %bb.0:
; GENERIC-NEXT:  movi a8, 400
; GENERIC-NEXT:  add a8, a2, a8
; GENERIC-NEXT:  .LBB1_1:
; GENERIC-NEXT:  memw
; GENERIC-NEXT:  s32i a3, a2, 0
; GENERIC-NEXT:  addi a2, a2, 4
; GENERIC-NEXT:  bne a2, a8, .LBB1_1
; GENERIC-NEXT:  # %bb.2:
; GENERIC-NEXT:  ret
; SOME-LABEL: fill:
; SOME:       # %bb.0:
; SOME-NEXT:  movi a8, 400
; SOME-NEXT:  add.n a8, a2, a8
; SOME-NEXT:  .LBB1_1:
; SOME-NEXT:  memw
; SOME-NEXT:  s32i.n a3, a2, 0
; SOME-NEXT:  addi.n a2, a2, 4
; SOME-NEXT:  bne a2, a8, .LBB1_1
; SOME-NEXT:  # %bb.2:
; SOME-NEXT:  ret.n
; ESP32-LABEL: fill:
; ESP32:       .Lentry1:
; ESP32-NEXT:  # %bb.0:
; ESP32-NEXT:  entry a1, 16
; ESP32-NEXT:  movi a8, 100
; ESP32-NEXT:  # %bb.4:
; ESP32-NEXT:  loop a8, .LBB1_3
; ESP32-NEXT:  # %bb.1:
; ESP32-NEXT:  memw
; ESP32-NEXT:  s32i.n a3, a2, 0
; ESP32-NEXT:  addi.n a2, a2, 4
; ESP32-NEXT:  .LBB1_3:
; ESP32-NEXT:  # %bb.2:
; ESP32-NEXT:  retw.n
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %j, %loop ]
  %q = getelementptr i32, ptr %p, i32 %i
  store volatile i32 %n, ptr %q
  %j = add i32 %i, 1
  %k = icmp eq i32 %j, 100
  br i1 %k, label %end, label %loop
end:
  ret void
}
