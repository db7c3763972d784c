; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=xtensa -mcpu=esp32 -verify-machineinstrs < %s | FileCheck %s

; The constraints and modifiers of inline assembly.

define i64 @pair(i64 %x) nounwind {
; CHECK-LABEL: pair:
; CHECK:       .Lentry0:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 32
; CHECK-NEXT:  #APP
; CHECK-NEXT:  add a2, a2, a3
; CHECK-NEXT:  #NO_APP
; CHECK-NEXT:  retw.n
  %y = call i64 asm "add $0, $0, ${0:D}", "=r,0"(i64 %x)
  ret i64 %y
}

define float @float(float %x) nounwind {
; CHECK-LABEL: float:
; CHECK:       .Lentry1:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 32
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  #APP
; CHECK-NEXT:  neg.s f0, f0
; CHECK-NEXT:  #NO_APP
; CHECK-NEXT:  rfr a2, f0
; CHECK-NEXT:  retw.n
  %y = call float asm "neg.s $0, $1", "=f,f"(float %x)
  ret float %y
}

define i32 @memory(ptr %p) nounwind {
; CHECK-LABEL: memory:
; CHECK:       .Lentry2:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 32
; CHECK-NEXT:  #APP
; CHECK-NEXT:  l32ai a2, a2, 0
; CHECK-NEXT:  #NO_APP
; CHECK-NEXT:  retw.n
  %x = call i32 asm "l32ai $0, $1", "=r,*m"(ptr elementtype(i32) %p)
  ret i32 %x
}

define i32 @immediates(i32 %x) nounwind {
; CHECK-LABEL: immediates:
; CHECK:       .Lentry3:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 32
; CHECK-NEXT:  #APP
; CHECK-NEXT:  extui a2, a2, 24, 4
; CHECK-NEXT:  addmi a2, a2, 0x200
; CHECK-NEXT:  #NO_APP
; CHECK-NEXT:  retw.n
  %y = call i32 asm "extui $0, $1, ${2:L}, ${3:K}\0A\09addmi $0, $0, ${4:x}", "=r,r,K,P,N"(i32 %x, i32 8, i32 15, i32 512)
  ret i32 %y
}

; The statement may make a call, so the frame has the 32 bytes that a window overflow then needs.
define void @hidden_call() nounwind {
; CHECK-LABEL: hidden_call:
; CHECK:       .Lentry4:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 32
; CHECK-NEXT:  #APP
; CHECK-NEXT:  call8 helper
; CHECK-NEXT:  #NO_APP
; CHECK-NEXT:  retw.n
  call void asm sideeffect "call8 helper", "~{a8},~{a9},~{a10},~{a11},~{a12},~{a13},~{a14},~{a15}"()
  ret void
}

; The statement may change SAR without saying so, and so the second shift sets it again.
define i32 @shift_amount(i32 %x, i32 %n) nounwind {
; CHECK-LABEL: shift_amount:
; CHECK:       .Lentry5:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 32
; CHECK-NEXT:  ssr a3
; CHECK-NEXT:  srl a8, a2
; CHECK-NEXT:  #APP
; CHECK-NEXT:  ssai 8
; CHECK-NEXT:  src a8, a8, a8
; CHECK-NEXT:  #NO_APP
; CHECK-NEXT:  ssr a3
; CHECK-NEXT:  srl a2, a8
; CHECK-NEXT:  retw.n
  %first = lshr i32 %x, %n
  %turned = call i32 asm "ssai 8\0A\09src $0, $1, $1", "=r,r"(i32 %first)
  %second = lshr i32 %turned, %n
  ret i32 %second
}
