; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 -verify-machineinstrs < %s | FileCheck %s

declare void @other()

; A call keeps only the lower halves of v8 to v15.
define <4 x i32> @vector_across_a_call(<4 x i32> %x) nounwind {
; CHECK-LABEL: vector_across_a_call:
; CHECK:       // %bb.0:
; CHECK-NEXT:  str x30, [sp, #-32]!
; CHECK-NEXT:  str q0, [sp, #16]
; CHECK-NEXT:  bl other
; CHECK-NEXT:  ldr q0, [sp, #16]
; CHECK-NEXT:  ldr x30, [sp], #32
; CHECK-NEXT:  ret
  call void @other()
  ret <4 x i32> %x
}

define double @double_across_a_call(double %x) nounwind {
; CHECK-LABEL: double_across_a_call:
; CHECK:       // %bb.0:
; CHECK-NEXT:  str x30, [sp, #-16]!
; CHECK-NEXT:  str d0, [sp, #8]
; CHECK-NEXT:  bl other
; CHECK-NEXT:  ldr d0, [sp, #8]
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
  call void @other()
  ret double %x
}

define i64 @no_register_left(i64 %x) nounwind "target-features"="+reserve-x20,+reserve-x21,+reserve-x22,+reserve-x23,+reserve-x24,+reserve-x25,+reserve-x26,+reserve-x27,+reserve-x28" {
; CHECK-LABEL: no_register_left:
; CHECK:       // %bb.0:
; CHECK-NEXT:  stp x30, x19, [sp, #-32]!
; CHECK-NEXT:  str x0, [sp, #16]
; CHECK-NEXT:  //APP
; CHECK:       //NO_APP
; CHECK-NEXT:  bl other
; CHECK-NEXT:  ldr x0, [sp, #16]
; CHECK-NEXT:  ldp x30, x19, [sp], #32
; CHECK-NEXT:  ret
  call void asm sideeffect "", "~{x19}"()
  call void @other()
  ret i64 %x
}

; The usual path neither copies the argument nor saves a register for it.
define i32 @across_a_rare_call(i32 %x, i1 %fails) nounwind {
; CHECK-LABEL: across_a_rare_call:
; CHECK:       // %bb.0:
; CHECK-NEXT:  tbnz w1, #0, .LBB4_1
; CHECK-NEXT:  // %bb.2:
; CHECK-NEXT:  mul w0, w0, w0
; CHECK-NEXT:  ret
; CHECK-NEXT:  .LBB4_1:
; CHECK-NEXT:  str x30, [sp, #-16]!
; CHECK-NEXT:  str w0, [sp, #8]
; CHECK-NEXT:  bl other
; CHECK-NEXT:  ldr w0, [sp, #8]
; CHECK-NEXT:  mul w0, w0, w0
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
  br i1 %fails, label %rare, label %done, !prof !0
rare:
  call void @other()
  br label %done
done:
  %square = mul i32 %x, %x
  ret i32 %square
}

!0 = !{!"branch_weights", i32 1, i32 20}
