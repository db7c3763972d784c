; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=xtensa -mcpu=esp8266 -verify-machineinstrs < %s | FileCheck %s --check-prefixes=CALL0
; RUN: pyllc -march=xtensa -mcpu=esp32 -verify-machineinstrs < %s | FileCheck %s --check-prefixes=WINDOWED

; Calls in both ABIs.

declare void @far(i32, i64, i32, i8, i8)
declare void @pair(ptr byval([2 x i32]))

define internal i32 @near(i32 %x) nounwind {
; CALL0-LABEL: near:
; CALL0:       # %bb.0:
; CALL0-NEXT:  ret.n
; WINDOWED-LABEL: near:
; WINDOWED:       # %bb.0:
; WINDOWED-NEXT:  entry a1, 16
; WINDOWED-NEXT:  retw.n
  ret i32 %x
}

; A callee in the same section needs no literal. Only call0 has tail calls.
define i32 @tail(i32 %x) nounwind {
; CALL0-LABEL: tail:
; CALL0:       # %bb.0:
; CALL0-NEXT:  j near
; WINDOWED-LABEL: tail:
; WINDOWED:       .Lentry3:
; WINDOWED-NEXT:  # %bb.0:
; WINDOWED-NEXT:  entry a1, 32
; WINDOWED-NEXT:  mov.n a10, a2
; WINDOWED-NEXT:  call8 near
; WINDOWED-NEXT:  mov.n a2, a10
; WINDOWED-NEXT:  retw.n
  %y = tail call i32 @near(i32 %x)
  ret i32 %y
}

; An i64 starts at an even register. The seventh word goes on the stack.
define void @registers_and_stack() nounwind {
; CALL0-LABEL: registers_and_stack:
; CALL0:       # %bb.0:
; CALL0-NEXT:  addi a1, a1, -32
; CALL0-NEXT:  s32i.n a0, a1, 28
; CALL0-NEXT:  movi.n a8, 5
; CALL0-NEXT:  s32i.n a8, a1, 0
; CALL0-NEXT:  l32r a8, .LCPI0
; CALL0-NEXT:  movi.n a2, 1
; CALL0-NEXT:  movi.n a4, 2
; CALL0-NEXT:  movi.n a5, 0
; CALL0-NEXT:  movi.n a6, 3
; CALL0-NEXT:  movi.n a7, 4
; CALL0-NEXT:  callx0 a8
; CALL0-NEXT:  l32i.n a0, a1, 28
; CALL0-NEXT:  addi a1, a1, 32
; CALL0-NEXT:  ret.n
; WINDOWED-LABEL: registers_and_stack:
; WINDOWED:       .Lentry4:
; WINDOWED-NEXT:  # %bb.0:
; WINDOWED-NEXT:  entry a1, 48
; WINDOWED-NEXT:  movi.n a8, 5
; WINDOWED-NEXT:  s32i.n a8, a1, 0
; WINDOWED-NEXT:  l32r a8, .LCPI0
; WINDOWED-NEXT:  movi.n a10, 1
; WINDOWED-NEXT:  movi.n a12, 2
; WINDOWED-NEXT:  movi.n a13, 0
; WINDOWED-NEXT:  movi.n a14, 3
; WINDOWED-NEXT:  movi.n a15, 4
; WINDOWED-NEXT:  callx8 a8
; WINDOWED-NEXT:  retw.n
  call void @far(i32 1, i64 2, i32 3, i8 4, i8 5)
  ret void
}

; A struct that fits goes in registers.
define void @by_value(ptr %p) nounwind {
; CALL0-LABEL: by_value:
; CALL0:       # %bb.0:
; CALL0-NEXT:  addi a1, a1, -16
; CALL0-NEXT:  s32i.n a0, a1, 12
; CALL0-NEXT:  l32i.n a8, a2, 0
; CALL0-NEXT:  l32i.n a3, a2, 4
; CALL0-NEXT:  mov.n a2, a8
; CALL0-NEXT:  l32r a8, .LCPI1
; CALL0-NEXT:  callx0 a8
; CALL0-NEXT:  l32i.n a0, a1, 12
; CALL0-NEXT:  addi a1, a1, 16
; CALL0-NEXT:  ret.n
; WINDOWED-LABEL: by_value:
; WINDOWED:       .Lentry5:
; WINDOWED-NEXT:  # %bb.0:
; WINDOWED-NEXT:  entry a1, 32
; WINDOWED-NEXT:  l32i.n a10, a2, 0
; WINDOWED-NEXT:  l32i.n a11, a2, 4
; WINDOWED-NEXT:  l32r a8, .LCPI1
; WINDOWED-NEXT:  callx8 a8
; WINDOWED-NEXT:  retw.n
  call void @pair(ptr byval([2 x i32]) align 4 %p)
  ret void
}

define i32 @indirect(ptr %callee) nounwind {
; CALL0-LABEL: indirect:
; CALL0:       # %bb.0:
; CALL0-NEXT:  addi a1, a1, -16
; CALL0-NEXT:  s32i.n a0, a1, 12
; CALL0-NEXT:  callx0 a2
; CALL0-NEXT:  addi.n a2, a2, 1
; CALL0-NEXT:  l32i.n a0, a1, 12
; CALL0-NEXT:  addi a1, a1, 16
; CALL0-NEXT:  ret.n
; WINDOWED-LABEL: indirect:
; WINDOWED:       .Lentry6:
; WINDOWED-NEXT:  # %bb.0:
; WINDOWED-NEXT:  entry a1, 32
; WINDOWED-NEXT:  callx8 a2
; WINDOWED-NEXT:  addi.n a2, a10, 1
; WINDOWED-NEXT:  retw.n
  %x = call i32 %callee()
  %y = add i32 %x, 1
  ret i32 %y
}
