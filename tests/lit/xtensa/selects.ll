; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=xtensa -stop-after=instruction-select < %s | FileCheck %s --check-prefixes=MIR
; RUN: pyllc -march=xtensa < %s | FileCheck %s --check-prefixes=ASM

define i32 @shared_branch(i32 %a, i32 %b, i32 %x, i32 %y) nounwind {
; MIR-LABEL: function @shared_branch
; MIR:       bb.0:
; MIR-NEXT:  %0:a(s32) = COPY $a2
; MIR-NEXT:  %1:a(s32) = COPY $a3
; MIR-NEXT:  %2:a(s32) = COPY $a4
; MIR-NEXT:  %3:a(s32) = COPY $a5
; MIR-NEXT:  %10:a(s32) = SELECT_CC %2, %3, BLT, %0, %1
; MIR-NEXT:  %11:a(s32) = SELECT_CC %0, %2, BLT, %0, %1
; MIR-NEXT:  %7:a(s32) = SUB %10, %11
; MIR-NEXT:  $a2 = COPY %7
; MIR-NEXT:  RET $a2
; ASM-LABEL: shared_branch:
; ASM:       # %bb.0:
; ASM-NEXT:  bge a2, a3, .LBB0_2
; ASM-NEXT:  # %bb.1:
; ASM-NEXT:  or a5, a4, a4
; ASM-NEXT:  or a4, a2, a2
; ASM-NEXT:  .LBB0_2:
; ASM-NEXT:  sub a2, a5, a4
; ASM-NEXT:  ret
  %k = icmp slt i32 %a, %b
  %p = select i1 %k, i32 %x, i32 %y
  %q = select i1 %k, i32 %a, i32 %x
  %r = sub i32 %p, %q
  ret i32 %r
}

define i32 @conditional_move(i32 %a, i32 %x, i32 %y) nounwind {
; MIR-LABEL: function @conditional_move
; MIR:       bb.0:
; MIR-NEXT:  %0:a(s32) = COPY $a2
; MIR-NEXT:  %1:a(s32) = COPY $a3
; MIR-NEXT:  %2:a(s32) = COPY $a4
; MIR-NEXT:  %8:a(s32) = SELECT_CCi %1, %2, BLTZ, %0, 0
; MIR-NEXT:  $a2 = COPY %8
; MIR-NEXT:  RET $a2
; ASM-LABEL: conditional_move:
; ASM:       # %bb.0:
; ASM-NEXT:  movgez a3, a4, a2
; ASM-NEXT:  or a2, a3, a3
; ASM-NEXT:  ret
  %k = icmp slt i32 %a, 0
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @compare_with_two_users(i32 %a, i32 %b, ptr %p) nounwind {
; MIR-LABEL: function @compare_with_two_users
; MIR:       bb.0:
; MIR-NEXT:  %0:a(s32) = COPY $a2
; MIR-NEXT:  %1:a(s32) = COPY $a3
; MIR-NEXT:  %2:a(p0) = COPY $a4
; MIR-NEXT:  %14:a(s32) = MOVI 1
; MIR-NEXT:  %15:a(s32) = MOVI 0
; MIR-NEXT:  %5:a(s32) = SELECT_CC %14, %15, BLTU, %0, %1
; MIR-NEXT:  S8I %5, %2, 0 :: (1, align 1)
; MIR-NEXT:  BLTU %0, %1, bb.1
; MIR-NEXT:  J bb.2
; MIR-NEXT:  bb.1:
; MIR-NEXT:  $a2 = COPY %1
; MIR-NEXT:  RET $a2
; MIR-NEXT:  bb.2:
; MIR-NEXT:  %7:a(s32) = MOVI 7
; MIR-NEXT:  $a2 = COPY %7
; MIR-NEXT:  RET $a2
; ASM-LABEL: compare_with_two_users:
; ASM:       # %bb.0:
; ASM-NEXT:  movi a8, 1
; ASM-NEXT:  bltu a2, a3, .LBB2_4
; ASM-NEXT:  # %bb.3:
; ASM-NEXT:  movi a8, 0
; ASM-NEXT:  .LBB2_4:
; ASM-NEXT:  s8i a8, a4, 0
; ASM-NEXT:  bltu a2, a3, .LBB2_1
; ASM-NEXT:  # %bb.2:
; ASM-NEXT:  movi a2, 7
; ASM-NEXT:  ret
; ASM-NEXT:  .LBB2_1:
; ASM-NEXT:  or a2, a3, a3
; ASM-NEXT:  ret
  %k = icmp ult i32 %a, %b
  store i1 %k, ptr %p
  br i1 %k, label %yes, label %no
yes:
  ret i32 %b
no:
  ret i32 7
}

define i32 @plain_bit(i1 %k) nounwind {
; MIR-LABEL: function @plain_bit
; MIR:       bb.0:
; MIR-NEXT:  %0:a(s32) = COPY $a2
; MIR-NEXT:  %4:a(s32) = EXTUI %0, 0, 1
; MIR-NEXT:  BNEZ %4, bb.1
; MIR-NEXT:  J bb.2
; MIR-NEXT:  bb.1:
; MIR-NEXT:  %5:a(s32) = MOVI 1
; MIR-NEXT:  $a2 = COPY %5
; MIR-NEXT:  RET $a2
; MIR-NEXT:  bb.2:
; MIR-NEXT:  %7:a(s32) = MOVI 7
; MIR-NEXT:  $a2 = COPY %7
; MIR-NEXT:  RET $a2
; ASM-LABEL: plain_bit:
; ASM:       # %bb.0:
; ASM-NEXT:  extui a8, a2, 0, 1
; ASM-NEXT:  bnez a8, .LBB3_1
; ASM-NEXT:  # %bb.2:
; ASM-NEXT:  movi a2, 7
; ASM-NEXT:  ret
; ASM-NEXT:  .LBB3_1:
; ASM-NEXT:  movi a2, 1
; ASM-NEXT:  ret
  br i1 %k, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 7
}
