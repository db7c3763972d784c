; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 < %s | FileCheck %s --check-prefix=A64
; RUN: pyllc -march=xtensa -mcpu=esp32 < %s | FileCheck %s --check-prefix=ESP32

define i32 @clamp(i32 %x) nounwind {
; A64-LABEL: clamp:
; A64:       // %bb.0:
; A64-NEXT:  cmn w0, #8, lsl #12
; A64-NEXT:  mov w8, #-32768
; A64-NEXT:  csel w8, w0, w8, gt
; A64-NEXT:  mov w9, #32767
; A64-NEXT:  cmp w8, w9
; A64-NEXT:  csel w0, w8, w9, lt
; A64-NEXT:  ret
; ESP32-LABEL: clamp:
; ESP32:       .Lentry0:
; ESP32-NEXT:  # %bb.0:
; ESP32-NEXT:  entry a1, 16
; ESP32-NEXT:  clamps a2, a2, 15
; ESP32-NEXT:  retw.n
  %low = call i32 @llvm.smax.i32(i32 %x, i32 -32768)
  %both = call i32 @llvm.smin.i32(i32 %low, i32 32767)
  ret i32 %both
}
