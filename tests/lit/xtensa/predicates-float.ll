; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=xtensa -mcpu=esp32 < %s | FileCheck %s

define void @branch_oeq(float %a, float %b, ptr %p) nounwind {
; CHECK-LABEL: branch_oeq:
; CHECK:       .Lentry0:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  oeq.s b0, f0, f1
; CHECK-NEXT:  bf b0, .LBB0_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB0_2:
; CHECK-NEXT:  retw.n
  %k = fcmp oeq float %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_oeq(float %a, float %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_oeq:
; CHECK:       .Lentry1:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  oeq.s b0, f0, f1
; CHECK-NEXT:  movt a5, a4, b0
; CHECK-NEXT:  mov.n a2, a5
; CHECK-NEXT:  retw.n
  %k = fcmp oeq float %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_oeq(float %a, float %b) nounwind {
; CHECK-LABEL: value_oeq:
; CHECK:       .Lentry2:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  oeq.s b0, f0, f1
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movt a2, a8, b0
; CHECK-NEXT:  retw.n
  %k = fcmp oeq float %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_one(float %a, float %b, ptr %p) nounwind {
; CHECK-LABEL: branch_one:
; CHECK:       .Lentry3:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  ueq.s b0, f0, f1
; CHECK-NEXT:  bt b0, .LBB3_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB3_2:
; CHECK-NEXT:  retw.n
  %k = fcmp one float %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_one(float %a, float %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_one:
; CHECK:       .Lentry4:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  ueq.s b0, f0, f1
; CHECK-NEXT:  movf a5, a4, b0
; CHECK-NEXT:  mov.n a2, a5
; CHECK-NEXT:  retw.n
  %k = fcmp one float %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_one(float %a, float %b) nounwind {
; CHECK-LABEL: value_one:
; CHECK:       .Lentry5:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  ueq.s b0, f0, f1
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movf a2, a8, b0
; CHECK-NEXT:  retw.n
  %k = fcmp one float %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_olt(float %a, float %b, ptr %p) nounwind {
; CHECK-LABEL: branch_olt:
; CHECK:       .Lentry6:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  olt.s b0, f0, f1
; CHECK-NEXT:  bf b0, .LBB6_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB6_2:
; CHECK-NEXT:  retw.n
  %k = fcmp olt float %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_olt(float %a, float %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_olt:
; CHECK:       .Lentry7:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  olt.s b0, f0, f1
; CHECK-NEXT:  movt a5, a4, b0
; CHECK-NEXT:  mov.n a2, a5
; CHECK-NEXT:  retw.n
  %k = fcmp olt float %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_olt(float %a, float %b) nounwind {
; CHECK-LABEL: value_olt:
; CHECK:       .Lentry8:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  olt.s b0, f0, f1
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movt a2, a8, b0
; CHECK-NEXT:  retw.n
  %k = fcmp olt float %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_ole(float %a, float %b, ptr %p) nounwind {
; CHECK-LABEL: branch_ole:
; CHECK:       .Lentry9:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  ole.s b0, f0, f1
; CHECK-NEXT:  bf b0, .LBB9_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB9_2:
; CHECK-NEXT:  retw.n
  %k = fcmp ole float %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_ole(float %a, float %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_ole:
; CHECK:       .Lentry10:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  ole.s b0, f0, f1
; CHECK-NEXT:  movt a5, a4, b0
; CHECK-NEXT:  mov.n a2, a5
; CHECK-NEXT:  retw.n
  %k = fcmp ole float %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_ole(float %a, float %b) nounwind {
; CHECK-LABEL: value_ole:
; CHECK:       .Lentry11:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  ole.s b0, f0, f1
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movt a2, a8, b0
; CHECK-NEXT:  retw.n
  %k = fcmp ole float %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_ogt(float %a, float %b, ptr %p) nounwind {
; CHECK-LABEL: branch_ogt:
; CHECK:       .Lentry12:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a3
; CHECK-NEXT:  wfr f1, a2
; CHECK-NEXT:  olt.s b0, f0, f1
; CHECK-NEXT:  bf b0, .LBB12_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB12_2:
; CHECK-NEXT:  retw.n
  %k = fcmp ogt float %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_ogt(float %a, float %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_ogt:
; CHECK:       .Lentry13:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a3
; CHECK-NEXT:  wfr f1, a2
; CHECK-NEXT:  olt.s b0, f0, f1
; CHECK-NEXT:  movt a5, a4, b0
; CHECK-NEXT:  mov.n a2, a5
; CHECK-NEXT:  retw.n
  %k = fcmp ogt float %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_ogt(float %a, float %b) nounwind {
; CHECK-LABEL: value_ogt:
; CHECK:       .Lentry14:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a3
; CHECK-NEXT:  wfr f1, a2
; CHECK-NEXT:  olt.s b0, f0, f1
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movt a2, a8, b0
; CHECK-NEXT:  retw.n
  %k = fcmp ogt float %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_oge(float %a, float %b, ptr %p) nounwind {
; CHECK-LABEL: branch_oge:
; CHECK:       .Lentry15:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a3
; CHECK-NEXT:  wfr f1, a2
; CHECK-NEXT:  ole.s b0, f0, f1
; CHECK-NEXT:  bf b0, .LBB15_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB15_2:
; CHECK-NEXT:  retw.n
  %k = fcmp oge float %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_oge(float %a, float %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_oge:
; CHECK:       .Lentry16:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a3
; CHECK-NEXT:  wfr f1, a2
; CHECK-NEXT:  ole.s b0, f0, f1
; CHECK-NEXT:  movt a5, a4, b0
; CHECK-NEXT:  mov.n a2, a5
; CHECK-NEXT:  retw.n
  %k = fcmp oge float %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_oge(float %a, float %b) nounwind {
; CHECK-LABEL: value_oge:
; CHECK:       .Lentry17:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a3
; CHECK-NEXT:  wfr f1, a2
; CHECK-NEXT:  ole.s b0, f0, f1
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movt a2, a8, b0
; CHECK-NEXT:  retw.n
  %k = fcmp oge float %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_ord(float %a, float %b, ptr %p) nounwind {
; CHECK-LABEL: branch_ord:
; CHECK:       .Lentry18:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  un.s b0, f0, f1
; CHECK-NEXT:  bt b0, .LBB18_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB18_2:
; CHECK-NEXT:  retw.n
  %k = fcmp ord float %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_ord(float %a, float %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_ord:
; CHECK:       .Lentry19:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  un.s b0, f0, f1
; CHECK-NEXT:  movf a5, a4, b0
; CHECK-NEXT:  mov.n a2, a5
; CHECK-NEXT:  retw.n
  %k = fcmp ord float %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_ord(float %a, float %b) nounwind {
; CHECK-LABEL: value_ord:
; CHECK:       .Lentry20:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  un.s b0, f0, f1
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movf a2, a8, b0
; CHECK-NEXT:  retw.n
  %k = fcmp ord float %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_uno(float %a, float %b, ptr %p) nounwind {
; CHECK-LABEL: branch_uno:
; CHECK:       .Lentry21:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  un.s b0, f0, f1
; CHECK-NEXT:  bf b0, .LBB21_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB21_2:
; CHECK-NEXT:  retw.n
  %k = fcmp uno float %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_uno(float %a, float %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_uno:
; CHECK:       .Lentry22:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  un.s b0, f0, f1
; CHECK-NEXT:  movt a5, a4, b0
; CHECK-NEXT:  mov.n a2, a5
; CHECK-NEXT:  retw.n
  %k = fcmp uno float %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_uno(float %a, float %b) nounwind {
; CHECK-LABEL: value_uno:
; CHECK:       .Lentry23:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  un.s b0, f0, f1
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movt a2, a8, b0
; CHECK-NEXT:  retw.n
  %k = fcmp uno float %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_ueq(float %a, float %b, ptr %p) nounwind {
; CHECK-LABEL: branch_ueq:
; CHECK:       .Lentry24:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  ueq.s b0, f0, f1
; CHECK-NEXT:  bf b0, .LBB24_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB24_2:
; CHECK-NEXT:  retw.n
  %k = fcmp ueq float %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_ueq(float %a, float %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_ueq:
; CHECK:       .Lentry25:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  ueq.s b0, f0, f1
; CHECK-NEXT:  movt a5, a4, b0
; CHECK-NEXT:  mov.n a2, a5
; CHECK-NEXT:  retw.n
  %k = fcmp ueq float %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_ueq(float %a, float %b) nounwind {
; CHECK-LABEL: value_ueq:
; CHECK:       .Lentry26:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  ueq.s b0, f0, f1
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movt a2, a8, b0
; CHECK-NEXT:  retw.n
  %k = fcmp ueq float %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_une(float %a, float %b, ptr %p) nounwind {
; CHECK-LABEL: branch_une:
; CHECK:       .Lentry27:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  oeq.s b0, f0, f1
; CHECK-NEXT:  bt b0, .LBB27_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB27_2:
; CHECK-NEXT:  retw.n
  %k = fcmp une float %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_une(float %a, float %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_une:
; CHECK:       .Lentry28:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  oeq.s b0, f0, f1
; CHECK-NEXT:  movf a5, a4, b0
; CHECK-NEXT:  mov.n a2, a5
; CHECK-NEXT:  retw.n
  %k = fcmp une float %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_une(float %a, float %b) nounwind {
; CHECK-LABEL: value_une:
; CHECK:       .Lentry29:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  oeq.s b0, f0, f1
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movf a2, a8, b0
; CHECK-NEXT:  retw.n
  %k = fcmp une float %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_ult(float %a, float %b, ptr %p) nounwind {
; CHECK-LABEL: branch_ult:
; CHECK:       .Lentry30:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  ult.s b0, f0, f1
; CHECK-NEXT:  bf b0, .LBB30_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB30_2:
; CHECK-NEXT:  retw.n
  %k = fcmp ult float %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_ult(float %a, float %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_ult:
; CHECK:       .Lentry31:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  ult.s b0, f0, f1
; CHECK-NEXT:  movt a5, a4, b0
; CHECK-NEXT:  mov.n a2, a5
; CHECK-NEXT:  retw.n
  %k = fcmp ult float %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_ult(float %a, float %b) nounwind {
; CHECK-LABEL: value_ult:
; CHECK:       .Lentry32:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  ult.s b0, f0, f1
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movt a2, a8, b0
; CHECK-NEXT:  retw.n
  %k = fcmp ult float %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_ule(float %a, float %b, ptr %p) nounwind {
; CHECK-LABEL: branch_ule:
; CHECK:       .Lentry33:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  ule.s b0, f0, f1
; CHECK-NEXT:  bf b0, .LBB33_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB33_2:
; CHECK-NEXT:  retw.n
  %k = fcmp ule float %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_ule(float %a, float %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_ule:
; CHECK:       .Lentry34:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  ule.s b0, f0, f1
; CHECK-NEXT:  movt a5, a4, b0
; CHECK-NEXT:  mov.n a2, a5
; CHECK-NEXT:  retw.n
  %k = fcmp ule float %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_ule(float %a, float %b) nounwind {
; CHECK-LABEL: value_ule:
; CHECK:       .Lentry35:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a2
; CHECK-NEXT:  wfr f1, a3
; CHECK-NEXT:  ule.s b0, f0, f1
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movt a2, a8, b0
; CHECK-NEXT:  retw.n
  %k = fcmp ule float %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_ugt(float %a, float %b, ptr %p) nounwind {
; CHECK-LABEL: branch_ugt:
; CHECK:       .Lentry36:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a3
; CHECK-NEXT:  wfr f1, a2
; CHECK-NEXT:  ult.s b0, f0, f1
; CHECK-NEXT:  bf b0, .LBB36_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB36_2:
; CHECK-NEXT:  retw.n
  %k = fcmp ugt float %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_ugt(float %a, float %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_ugt:
; CHECK:       .Lentry37:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a3
; CHECK-NEXT:  wfr f1, a2
; CHECK-NEXT:  ult.s b0, f0, f1
; CHECK-NEXT:  movt a5, a4, b0
; CHECK-NEXT:  mov.n a2, a5
; CHECK-NEXT:  retw.n
  %k = fcmp ugt float %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_ugt(float %a, float %b) nounwind {
; CHECK-LABEL: value_ugt:
; CHECK:       .Lentry38:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a3
; CHECK-NEXT:  wfr f1, a2
; CHECK-NEXT:  ult.s b0, f0, f1
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movt a2, a8, b0
; CHECK-NEXT:  retw.n
  %k = fcmp ugt float %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_uge(float %a, float %b, ptr %p) nounwind {
; CHECK-LABEL: branch_uge:
; CHECK:       .Lentry39:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a3
; CHECK-NEXT:  wfr f1, a2
; CHECK-NEXT:  ule.s b0, f0, f1
; CHECK-NEXT:  bf b0, .LBB39_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB39_2:
; CHECK-NEXT:  retw.n
  %k = fcmp uge float %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_uge(float %a, float %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_uge:
; CHECK:       .Lentry40:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a3
; CHECK-NEXT:  wfr f1, a2
; CHECK-NEXT:  ule.s b0, f0, f1
; CHECK-NEXT:  movt a5, a4, b0
; CHECK-NEXT:  mov.n a2, a5
; CHECK-NEXT:  retw.n
  %k = fcmp uge float %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_uge(float %a, float %b) nounwind {
; CHECK-LABEL: value_uge:
; CHECK:       .Lentry41:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  entry a1, 16
; CHECK-NEXT:  wfr f0, a3
; CHECK-NEXT:  wfr f1, a2
; CHECK-NEXT:  ule.s b0, f0, f1
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movt a2, a8, b0
; CHECK-NEXT:  retw.n
  %k = fcmp uge float %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}
