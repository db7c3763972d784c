; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=xtensa -mcpu=esp8266 -verify-machineinstrs < %s | FileCheck %s --check-prefixes=CALL0
; RUN: pyllc -march=xtensa -mcpu=esp32 -verify-machineinstrs < %s | FileCheck %s --check-prefixes=WINDOWED

; Prologues and epilogues, and the intrinsics that read the frame.

declare void @use(ptr)

define void @small() nounwind {
; CALL0-LABEL: small:
; CALL0:       # %bb.0:
; CALL0-NEXT:  addi a1, a1, -48
; CALL0-NEXT:  s32i.n a0, a1, 44
; CALL0-NEXT:  l32r a8, .LCPI0
; CALL0-NEXT:  mov.n a2, a1
; CALL0-NEXT:  callx0 a8
; CALL0-NEXT:  l32i.n a0, a1, 44
; CALL0-NEXT:  addi a1, a1, 48
; CALL0-NEXT:  ret.n
; WINDOWED-LABEL: small:
; WINDOWED:       .Lentry1:
; WINDOWED-NEXT:  # %bb.0:
; WINDOWED-NEXT:  entry a1, 80
; WINDOWED-NEXT:  l32r a8, .LCPI0
; WINDOWED-NEXT:  mov.n a10, a1
; WINDOWED-NEXT:  callx8 a8
; WINDOWED-NEXT:  retw.n
  %room = alloca [10 x i32]
  call void @use(ptr %room)
  ret void
}

; Neither `addmi` nor `entry` reaches this far.
define void @huge() nounwind {
; CALL0-LABEL: huge:
; CALL0:       # %bb.0:
; CALL0-NEXT:  addi a1, a1, -32
; CALL0-NEXT:  s32i.n a0, a1, 28
; CALL0-NEXT:  l32r a0, .LCPI1
; CALL0-NEXT:  add.n a1, a1, a0
; CALL0-NEXT:  l32r a8, .LCPI0
; CALL0-NEXT:  mov.n a2, a1
; CALL0-NEXT:  callx0 a8
; CALL0-NEXT:  l32r a0, .LCPI2
; CALL0-NEXT:  add.n a1, a1, a0
; CALL0-NEXT:  l32i.n a0, a1, 28
; CALL0-NEXT:  addi a1, a1, 32
; CALL0-NEXT:  ret.n
; WINDOWED-LABEL: huge:
; WINDOWED:       .Lentry2:
; WINDOWED-NEXT:  # %bb.0:
; WINDOWED-NEXT:  entry a1, 32
; WINDOWED-NEXT:  l32r a9, .LCPI1
; WINDOWED-NEXT:  add.n a9, a1, a9
; WINDOWED-NEXT:  movsp a1, a9
; WINDOWED-NEXT:  l32r a8, .LCPI0
; WINDOWED-NEXT:  mov.n a10, a1
; WINDOWED-NEXT:  callx8 a8
; WINDOWED-NEXT:  retw.n
  %room = alloca [40000 x i8]
  call void @use(ptr %room)
  ret void
}

define void @dynamic(i32 %size) nounwind {
; CALL0-LABEL: dynamic:
; CALL0:       # %bb.0:
; CALL0-NEXT:  addi a1, a1, -80
; CALL0-NEXT:  s32i a0, a1, 76
; CALL0-NEXT:  s32i a15, a1, 72
; CALL0-NEXT:  mov.n a15, a1
; CALL0-NEXT:  mov.n a8, a1
; CALL0-NEXT:  addi a8, a8, 64
; CALL0-NEXT:  sub a8, a8, a2
; CALL0-NEXT:  movi.n a9, -16
; CALL0-NEXT:  and a2, a8, a9
; CALL0-NEXT:  addi a8, a2, -64
; CALL0-NEXT:  mov.n a1, a8
; CALL0-NEXT:  l32r a8, .LCPI0
; CALL0-NEXT:  callx0 a8
; CALL0-NEXT:  mov.n a1, a15
; CALL0-NEXT:  l32i a0, a1, 76
; CALL0-NEXT:  l32i a15, a1, 72
; CALL0-NEXT:  addi a1, a1, 80
; CALL0-NEXT:  ret.n
; WINDOWED-LABEL: dynamic:
; WINDOWED:       .Lentry3:
; WINDOWED-NEXT:  # %bb.0:
; WINDOWED-NEXT:  entry a1, 96
; WINDOWED-NEXT:  mov.n a7, a1
; WINDOWED-NEXT:  mov.n a8, a1
; WINDOWED-NEXT:  addi a8, a8, 64
; WINDOWED-NEXT:  sub a8, a8, a2
; WINDOWED-NEXT:  movi.n a9, -16
; WINDOWED-NEXT:  and a10, a8, a9
; WINDOWED-NEXT:  addi a8, a10, -64
; WINDOWED-NEXT:  movsp a1, a8
; WINDOWED-NEXT:  l32r a8, .LCPI0
; WINDOWED-NEXT:  callx8 a8
; WINDOWED-NEXT:  retw.n
  %room = alloca i8, i32 %size
  call void @use(ptr %room)
  ret void
}

define ptr @return_address() nounwind {
; CALL0-LABEL: return_address:
; CALL0:       # %bb.0:
; CALL0-NEXT:  addi a1, a1, -16
; CALL0-NEXT:  s32i.n a0, a1, 12
; CALL0-NEXT:  l32i.n a2, a1, 12
; CALL0-NEXT:  l32i.n a0, a1, 12
; CALL0-NEXT:  addi a1, a1, 16
; CALL0-NEXT:  ret.n
; WINDOWED-LABEL: return_address:
; WINDOWED:       .Lentry4:
; WINDOWED-NEXT:  # %bb.0:
; WINDOWED-NEXT:  entry a1, 16
; WINDOWED-NEXT:  l32r a10, .LCPI2
; WINDOWED-NEXT:  mov.n a8, a0
; WINDOWED-NEXT:  l32r a9, .LCPI3
; WINDOWED-NEXT:  and a8, a8, a10
; WINDOWED-NEXT:  l32r a10, .LCPI4
; WINDOWED-NEXT:  and a9, a9, a10
; WINDOWED-NEXT:  or a2, a8, a9
; WINDOWED-NEXT:  retw.n
  %address = call ptr @llvm.returnaddress(i32 0)
  ret ptr %address
}

define ptr @frame_address() nounwind {
; CALL0-LABEL: frame_address:
; CALL0:       # %bb.0:
; CALL0-NEXT:  mov.n a2, a1
; CALL0-NEXT:  ret.n
; WINDOWED-LABEL: frame_address:
; WINDOWED:       .Lentry5:
; WINDOWED-NEXT:  # %bb.0:
; WINDOWED-NEXT:  entry a1, 16
; WINDOWED-NEXT:  mov.n a2, a1
; WINDOWED-NEXT:  retw.n
  %address = call ptr @llvm.frameaddress(i32 0)
  ret ptr %address
}

define i32 @stack_pointer() nounwind {
; CALL0-LABEL: stack_pointer:
; CALL0:       # %bb.0:
; CALL0-NEXT:  mov.n a2, a1
; CALL0-NEXT:  ret.n
; WINDOWED-LABEL: stack_pointer:
; WINDOWED:       .Lentry6:
; WINDOWED-NEXT:  # %bb.0:
; WINDOWED-NEXT:  entry a1, 16
; WINDOWED-NEXT:  mov.n a2, a1
; WINDOWED-NEXT:  retw.n
  %address = call i32 @llvm.read_register.i32(metadata !0)
  ret i32 %address
}

!0 = !{!"sp"}
