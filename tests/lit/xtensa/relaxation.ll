; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=xtensa < %s | FileCheck %s

; `beq` reaches 128 bytes, and `beqz` 2 KiB. A branch that must go further goes round a jump.

define void @near(i32 %x) nounwind {
; CHECK-LABEL: near:
; CHECK:       # %bb.0:
; CHECK-NEXT:  beqz a2, .LBB0_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  #APP
; CHECK-NEXT:  .space 1000
; CHECK-NEXT:  #NO_APP
; CHECK-NEXT:  .LBB0_2:
; CHECK-NEXT:  #APP
; CHECK-NEXT:  nop
; CHECK-NEXT:  #NO_APP
; CHECK-NEXT:  ret
  %skip = icmp eq i32 %x, 0
  br i1 %skip, label %exit, label %body
body:
  call void asm sideeffect ".space 1000", ""()
  br label %exit
exit:
  call void asm sideeffect "nop", ""()
  ret void
}

define void @far(i32 %x, i32 %y) nounwind {
; CHECK-LABEL: far:
; CHECK:       # %bb.0:
; CHECK-NEXT:  bne a2, a3, .LBB1_1
; CHECK-NEXT:  j .LBB1_2
; CHECK-NEXT:  .LBB1_1:
; CHECK-NEXT:  #APP
; CHECK-NEXT:  .space 1000
; CHECK-NEXT:  #NO_APP
; CHECK-NEXT:  .LBB1_2:
; CHECK-NEXT:  #APP
; CHECK-NEXT:  nop
; CHECK-NEXT:  #NO_APP
; CHECK-NEXT:  ret
  %skip = icmp eq i32 %x, %y
  br i1 %skip, label %exit, label %body
body:
  call void asm sideeffect ".space 1000", ""()
  br label %exit
exit:
  call void asm sideeffect "nop", ""()
  ret void
}
