; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 < %s | FileCheck %s

; tbz reaches 32 KiB, so it goes round a jump.
define void @test_bit(i32 %x) nounwind {
; CHECK-LABEL: test_bit:
; CHECK:       // %bb.0:
; CHECK-NEXT:  tbnz w0, #2, .LBB0_1
; CHECK-NEXT:  b .LBB0_2
; CHECK-NEXT:  .LBB0_1:
; CHECK-NEXT:  //APP
; CHECK-NEXT:  .space 40000
; CHECK-NEXT:  //NO_APP
; CHECK-NEXT:  .LBB0_2:
; CHECK-NEXT:  //APP
; CHECK-NEXT:  nop
; CHECK-NEXT:  //NO_APP
; CHECK-NEXT:  ret
  %bit = and i32 %x, 4
  %clear = icmp eq i32 %bit, 0
  br i1 %clear, label %done, label %long
long:
  call void asm sideeffect ".space 40000", ""()
  br label %done
done:
  call void asm sideeffect "nop", ""()
  ret void
}

; cbz reaches 1 MiB.
define void @compare_with_zero(i32 %x) nounwind {
; CHECK-LABEL: compare_with_zero:
; CHECK:       // %bb.0:
; CHECK-NEXT:  cbz w0, .LBB1_2
; CHECK-NEXT:  // %bb.1:
; CHECK-NEXT:  //APP
; CHECK-NEXT:  .space 40000
; CHECK-NEXT:  //NO_APP
; CHECK-NEXT:  .LBB1_2:
; CHECK-NEXT:  //APP
; CHECK-NEXT:  nop
; CHECK-NEXT:  //NO_APP
; CHECK-NEXT:  ret
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %done, label %long
long:
  call void asm sideeffect ".space 40000", ""()
  br label %done
done:
  call void asm sideeffect "nop", ""()
  ret void
}
