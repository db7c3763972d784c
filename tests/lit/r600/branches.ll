; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=r600 -mcpu=cypress -stop-after=instruction-select < %s | FileCheck %s --check-prefixes=SELECTED
; RUN: pyllc -march=r600 -mcpu=cypress -stop-after=r600-structurizer < %s | FileCheck %s --check-prefixes=STRUCTURED
; RUN: pyllc -march=r600 -mcpu=cypress < %s | FileCheck %s --check-prefixes=ASM

define amdgpu_kernel void @on_float(ptr addrspace(1) %out, float %x) {
; SELECTED-LABEL: function @on_float
; SELECTED:       stack.0 = local, size 4, align 4, offset 0
; SELECTED-NEXT:  bb.0:
; SELECTED-NEXT:  %8:r(s32) = MOVI "KC0[2].Y"
; SELECTED-NEXT:  %10:r(s32) = MOVI "KC0[2].Z"
; SELECTED-NEXT:  %21:r(s32) = MOVI 0
; SELECTED-NEXT:  %20:p(s0) = PRED_X %10, %21, une, 1
; SELECTED-NEXT:  JUMP_COND bb.1, %20
; SELECTED-NEXT:  JUMP bb.2
; SELECTED-NEXT:  bb.1:
; SELECTED-NEXT:  %18:r(s32) = MOVI 2
; SELECTED-NEXT:  %14:r(s32) = LSHR %8, %18
; SELECTED-NEXT:  %15:r(s32) = MOVI 1
; SELECTED-NEXT:  STORE_32 %14, %15 :: (4, align 4, addrspace 1)
; SELECTED-NEXT:  JUMP bb.2
; SELECTED-NEXT:  bb.2:
; SELECTED-NEXT:  RETURN
; STRUCTURED-LABEL: function @on_float
; STRUCTURED:       stack.0 = local, size 4, align 4, offset 0
; STRUCTURED-NEXT:  bb.0:
; STRUCTURED-NEXT:  PRED_SETNE "KC0[2].Z", 0
; STRUCTURED-NEXT:  IF
; STRUCTURED-NEXT:  %14:r(s32) = LSHR "KC0[2].Y", 2
; STRUCTURED-NEXT:  %23:r(s32) = MOV 1
; STRUCTURED-NEXT:  STORE_32 %14, %23 :: (4, align 4, addrspace 1)
; STRUCTURED-NEXT:  ENDIF
; ASM-LABEL: on_float:
; ASM:       ; %bb.0:
; ASM-NEXT:  ALU_PUSH_BEFORE 0, @6, KC0[CB0:0-32], KC1[]
; ASM-NEXT:  JUMP @5 POP:1
; ASM-NEXT:  ALU 2, @7, KC0[CB0:0-32], KC1[]
; ASM-NEXT:  MEM_RAT_CACHELESS STORE_RAW T1.X, T0.X, 0
; ASM-NEXT:  POP @5 POP:1
; ASM-NEXT:  CF_END
; ASM-NEXT:  ALU clause starting at 6:
; ASM-NEXT:  PRED_SETNE * ExecMask,T0.W (MASKED), KC0[2].Z, 0.0,
; ASM-NEXT:  ALU clause starting at 7:
; ASM-NEXT:  LSHR T0.X, KC0[2].Y, literal.x,
; ASM-NEXT:  MOV * T1.X, 1,
; ASM-NEXT:  2(2.802597e-45), 0(0.000000e+00)
  %k = fcmp une float %x, 0.0
  br i1 %k, label %yes, label %end
yes:
  store i32 1, ptr addrspace(1) %out
  br label %end
end:
  ret void
}

define amdgpu_kernel void @break_on_the_false_edge(ptr addrspace(1) %out, i32 %n) {
; SELECTED-LABEL: function @break_on_the_false_edge
; SELECTED:       stack.0 = local, size 4, align 4, offset 0
; SELECTED-NEXT:  bb.0:
; SELECTED-NEXT:  %10:r(s32) = MOVI "KC0[2].Y"
; SELECTED-NEXT:  %12:r(s32) = MOVI "KC0[2].Z"
; SELECTED-NEXT:  %17:r(s32) = MOVI 0
; SELECTED-NEXT:  JUMP bb.1
; SELECTED-NEXT:  bb.1:
; SELECTED-NEXT:  %4:r(s32) = PHI %17, bb.0, %6, bb.1
; SELECTED-NEXT:  %23:r(s32) = MOVI 2
; SELECTED-NEXT:  %14:r(s32) = LSHR %10, %23
; SELECTED-NEXT:  STORE_32 %14, %4 :: (4, align 4, addrspace 1, volatile)
; SELECTED-NEXT:  %20:r(s32) = MOVI 1
; SELECTED-NEXT:  %6:r(s32) = ADD_INT %4, %20
; SELECTED-NEXT:  %18:p(s0) = PRED_X %6, %12, ne, 1
; SELECTED-NEXT:  JUMP_COND bb.1, %18
; SELECTED-NEXT:  JUMP bb.2
; SELECTED-NEXT:  bb.2:
; SELECTED-NEXT:  RETURN
; STRUCTURED-LABEL: function @break_on_the_false_edge
; STRUCTURED:       stack.0 = local, size 4, align 4, offset 0
; STRUCTURED-NEXT:  bb.0:
; STRUCTURED-NEXT:  %14:r(s32) = LSHR "KC0[2].Y", 2
; STRUCTURED-NEXT:  %26:r(s32) = MOV 0
; STRUCTURED-NEXT:  LOOP %14, %26
; STRUCTURED-NEXT:  STORE_32 %14, %26 :: (4, align 4, addrspace 1, volatile)
; STRUCTURED-NEXT:  %26:r(s32) = ADD_INT %26, 1
; STRUCTURED-NEXT:  PRED_SETE_INT %26, "KC0[2].Z"
; STRUCTURED-NEXT:  IF
; STRUCTURED-NEXT:  BREAK
; STRUCTURED-NEXT:  ENDIF
; STRUCTURED-NEXT:  ENDLOOP %14, %26
; ASM-LABEL: break_on_the_false_edge:
; ASM:       ; %bb.0:
; ASM-NEXT:  ALU 2, @10, KC0[CB0:0-32], KC1[]
; ASM-NEXT:  LOOP_START_DX10 @8
; ASM-NEXT:  MEM_RAT_CACHELESS STORE_RAW T1.X, T0.X, 0
; ASM-NEXT:  ALU_PUSH_BEFORE 1, @13, KC0[CB0:0-32], KC1[]
; ASM-NEXT:  JUMP @7 POP:1
; ASM-NEXT:  LOOP_BREAK @7
; ASM-NEXT:  POP @7 POP:1
; ASM-NEXT:  END_LOOP @2
; ASM-NEXT:  CF_END
; ASM-NEXT:  PAD
; ASM-NEXT:  ALU clause starting at 10:
; ASM-NEXT:  LSHR T0.X, KC0[2].Y, literal.x,
; ASM-NEXT:  MOV * T1.X, 0.0,
; ASM-NEXT:  2(2.802597e-45), 0(0.000000e+00)
; ASM-NEXT:  ALU clause starting at 13:
; ASM-NEXT:  ADD_INT * T1.X, T1.X, 1,
; ASM-NEXT:  PRED_SETE_INT * ExecMask,T0.W (MASKED), PV.X, KC0[2].Z,
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %j, %loop ]
  store volatile i32 %i, ptr addrspace(1) %out
  %j = add i32 %i, 1
  %k = icmp ne i32 %j, %n
  br i1 %k, label %loop, label %end
end:
  ret void
}

define amdgpu_kernel void @short_branch(ptr addrspace(1) %out, i32 %n) {
; SELECTED-LABEL: function @short_branch
; SELECTED:       stack.0 = local, size 4, align 4, offset 0
; SELECTED-NEXT:  bb.0:
; SELECTED-NEXT:  %10:r(s32) = MOVI "KC0[2].Y"
; SELECTED-NEXT:  %12:r(s32) = MOVI "KC0[2].Z"
; SELECTED-NEXT:  %6:r(s32) = MULLO_INT %12, %12
; SELECTED-NEXT:  %22:r(s32) = MOVI 5
; SELECTED-NEXT:  %17:r(s32) = CNDGT_INT %12, %6, %22
; SELECTED-NEXT:  %19:r(s32) = MOVI 2
; SELECTED-NEXT:  %16:r(s32) = LSHR %10, %19
; SELECTED-NEXT:  STORE_32 %16, %17 :: (4, align 4, addrspace 1)
; SELECTED-NEXT:  RETURN
; STRUCTURED-LABEL: function @short_branch
; STRUCTURED:       stack.0 = local, size 4, align 4, offset 0
; STRUCTURED-NEXT:  bb.0:
; STRUCTURED-NEXT:  %6:r(s32) = MULLO_INT "KC0[2].Z", "KC0[2].Z"
; STRUCTURED-NEXT:  %17:r(s32) = CNDGT_INT "KC0[2].Z", %6, 5
; STRUCTURED-NEXT:  %16:r(s32) = LSHR "KC0[2].Y", 2
; STRUCTURED-NEXT:  STORE_32 %16, %17 :: (4, align 4, addrspace 1)
; ASM-LABEL: short_branch:
; ASM:       ; %bb.0:
; ASM-NEXT:  ALU 4, @4, KC0[CB0:0-32], KC1[]
; ASM-NEXT:  MEM_RAT_CACHELESS STORE_RAW T1.X, T0.X, 1
; ASM-NEXT:  CF_END
; ASM-NEXT:  PAD
; ASM-NEXT:  ALU clause starting at 4:
; ASM-NEXT:  LSHR T0.X, KC0[2].Y, literal.x,
; ASM-NEXT:  MULLO_INT * T0.W (MASKED), KC0[2].Z, KC0[2].Z,
; ASM-NEXT:  2(2.802597e-45), 0(0.000000e+00)
; ASM-NEXT:  CNDGT_INT * T1.X, KC0[2].Z, PS, literal.x,
; ASM-NEXT:  5(7.006492e-45), 0(0.000000e+00)
  %k = icmp sgt i32 %n, 0
  br i1 %k, label %yes, label %end
yes:
  %m = mul i32 %n, %n
  br label %end
end:
  %r = phi i32 [ %m, %yes ], [ 5, %0 ]
  store i32 %r, ptr addrspace(1) %out
  ret void
}
