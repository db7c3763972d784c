; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=xtensa -mcpu=esp8266 -verify-machineinstrs < %s | FileCheck %s --check-prefixes=CALL0
; RUN: pyllc -march=xtensa -mcpu=esp32 -verify-machineinstrs < %s | FileCheck %s --check-prefixes=WINDOWED

; Values that no register can keep.

declare void @callee()

; A call keeps no float register.
define float @float_across_call(float %x) nounwind {
; CALL0-LABEL: float_across_call:
; CALL0:       # %bb.0:
; CALL0-NEXT:  addi a1, a1, -16
; CALL0-NEXT:  s32i.n a0, a1, 12
; CALL0-NEXT:  l32r a8, .LCPI0
; CALL0-NEXT:  mov.n a3, a2
; CALL0-NEXT:  callx0 a8
; CALL0-NEXT:  l32r a8, .LCPI1
; CALL0-NEXT:  mov.n a3, a2
; CALL0-NEXT:  s32i.n a3, a1, 0
; CALL0-NEXT:  callx0 a8
; CALL0-NEXT:  l32i.n a3, a1, 0
; CALL0-NEXT:  l32r a8, .LCPI2
; CALL0-NEXT:  mov.n a2, a3
; CALL0-NEXT:  callx0 a8
; CALL0-NEXT:  l32i.n a0, a1, 12
; CALL0-NEXT:  addi a1, a1, 16
; CALL0-NEXT:  ret.n
; WINDOWED-LABEL: float_across_call:
; WINDOWED:       .Lentry1:
; WINDOWED-NEXT:  # %bb.0:
; WINDOWED-NEXT:  entry a1, 48
; WINDOWED-NEXT:  wfr f0, a2
; WINDOWED-NEXT:  mul.s f0, f0, f0
; WINDOWED-NEXT:  l32r a8, .LCPI0
; WINDOWED-NEXT:  ssi f0, a1, 0
; WINDOWED-NEXT:  callx8 a8
; WINDOWED-NEXT:  lsi f0, a1, 0
; WINDOWED-NEXT:  add.s f0, f0, f0
; WINDOWED-NEXT:  rfr a2, f0
; WINDOWED-NEXT:  retw.n
  %square = fmul float %x, %x
  call void @callee()
  %sum = fadd float %square, %square
  ret float %sum
}

define i32 @every_register_clobbered(i32 %x) nounwind {
; CALL0-LABEL: every_register_clobbered:
; CALL0:       # %bb.0:
; CALL0-NEXT:  addi a1, a1, -32
; CALL0-NEXT:  s32i.n a12, a1, 28
; CALL0-NEXT:  s32i.n a13, a1, 24
; CALL0-NEXT:  s32i.n a14, a1, 20
; CALL0-NEXT:  s32i.n a15, a1, 16
; CALL0-NEXT:  s32i.n a2, a1, 0
; CALL0-NEXT:  #APP
; CALL0:       #NO_APP
; CALL0-NEXT:  l32i.n a2, a1, 0
; CALL0-NEXT:  l32i.n a12, a1, 28
; CALL0-NEXT:  l32i.n a13, a1, 24
; CALL0-NEXT:  l32i.n a14, a1, 20
; CALL0-NEXT:  l32i.n a15, a1, 16
; CALL0-NEXT:  addi a1, a1, 32
; CALL0-NEXT:  ret.n
; WINDOWED-LABEL: every_register_clobbered:
; WINDOWED:       .Lentry2:
; WINDOWED-NEXT:  # %bb.0:
; WINDOWED-NEXT:  entry a1, 48
; WINDOWED-NEXT:  s32i.n a2, a1, 0
; WINDOWED-NEXT:  #APP
; WINDOWED:       #NO_APP
; WINDOWED-NEXT:  l32i.n a2, a1, 0
; WINDOWED-NEXT:  retw.n
  call void asm sideeffect "", "~{a2},~{a3},~{a4},~{a5},~{a6},~{a7},~{a8},~{a9},~{a10},~{a11},~{a12},~{a13},~{a14},~{a15}"()
  ret i32 %x
}
