; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=xtensa -mcpu=esp8266 < %s | FileCheck %s

define void @branch_eq(i32 %a, i32 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_eq:
; CHECK:       # %bb.0:
; CHECK-NEXT:  bne a2, a3, .LBB0_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB0_2:
; CHECK-NEXT:  ret.n
  %k = icmp eq i32 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_eq(i32 %a, i32 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_eq:
; CHECK:       # %bb.0:
; CHECK-NEXT:  beq a2, a3, .LBB1_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a4, a5
; CHECK-NEXT:  .LBB1_2:
; CHECK-NEXT:  mov.n a2, a4
; CHECK-NEXT:  ret.n
  %k = icmp eq i32 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_eq(i32 %a, i32 %b) nounwind {
; CHECK-LABEL: value_eq:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a8, a2
; CHECK-NEXT:  movi.n a2, 1
; CHECK-NEXT:  beq a8, a3, .LBB2_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  .LBB2_2:
; CHECK-NEXT:  ret.n
  %k = icmp eq i32 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_ne(i32 %a, i32 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_ne:
; CHECK:       # %bb.0:
; CHECK-NEXT:  beq a2, a3, .LBB3_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB3_2:
; CHECK-NEXT:  ret.n
  %k = icmp ne i32 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_ne(i32 %a, i32 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_ne:
; CHECK:       # %bb.0:
; CHECK-NEXT:  bne a2, a3, .LBB4_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a4, a5
; CHECK-NEXT:  .LBB4_2:
; CHECK-NEXT:  mov.n a2, a4
; CHECK-NEXT:  ret.n
  %k = icmp ne i32 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_ne(i32 %a, i32 %b) nounwind {
; CHECK-LABEL: value_ne:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a8, a2
; CHECK-NEXT:  movi.n a2, 1
; CHECK-NEXT:  bne a8, a3, .LBB5_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  .LBB5_2:
; CHECK-NEXT:  ret.n
  %k = icmp ne i32 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_slt(i32 %a, i32 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_slt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  bge a2, a3, .LBB6_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB6_2:
; CHECK-NEXT:  ret.n
  %k = icmp slt i32 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_slt(i32 %a, i32 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_slt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  blt a2, a3, .LBB7_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a4, a5
; CHECK-NEXT:  .LBB7_2:
; CHECK-NEXT:  mov.n a2, a4
; CHECK-NEXT:  ret.n
  %k = icmp slt i32 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_slt(i32 %a, i32 %b) nounwind {
; CHECK-LABEL: value_slt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a8, a2
; CHECK-NEXT:  movi.n a2, 1
; CHECK-NEXT:  blt a8, a3, .LBB8_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  .LBB8_2:
; CHECK-NEXT:  ret.n
  %k = icmp slt i32 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_sle(i32 %a, i32 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_sle:
; CHECK:       # %bb.0:
; CHECK-NEXT:  blt a3, a2, .LBB9_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB9_2:
; CHECK-NEXT:  ret.n
  %k = icmp sle i32 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_sle(i32 %a, i32 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_sle:
; CHECK:       # %bb.0:
; CHECK-NEXT:  bge a3, a2, .LBB10_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a4, a5
; CHECK-NEXT:  .LBB10_2:
; CHECK-NEXT:  mov.n a2, a4
; CHECK-NEXT:  ret.n
  %k = icmp sle i32 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_sle(i32 %a, i32 %b) nounwind {
; CHECK-LABEL: value_sle:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a8, a2
; CHECK-NEXT:  movi.n a2, 1
; CHECK-NEXT:  bge a3, a8, .LBB11_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  .LBB11_2:
; CHECK-NEXT:  ret.n
  %k = icmp sle i32 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_sgt(i32 %a, i32 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_sgt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  bge a3, a2, .LBB12_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB12_2:
; CHECK-NEXT:  ret.n
  %k = icmp sgt i32 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_sgt(i32 %a, i32 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_sgt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  blt a3, a2, .LBB13_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a4, a5
; CHECK-NEXT:  .LBB13_2:
; CHECK-NEXT:  mov.n a2, a4
; CHECK-NEXT:  ret.n
  %k = icmp sgt i32 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_sgt(i32 %a, i32 %b) nounwind {
; CHECK-LABEL: value_sgt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a8, a2
; CHECK-NEXT:  movi.n a2, 1
; CHECK-NEXT:  blt a3, a8, .LBB14_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  .LBB14_2:
; CHECK-NEXT:  ret.n
  %k = icmp sgt i32 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_sge(i32 %a, i32 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_sge:
; CHECK:       # %bb.0:
; CHECK-NEXT:  blt a2, a3, .LBB15_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB15_2:
; CHECK-NEXT:  ret.n
  %k = icmp sge i32 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_sge(i32 %a, i32 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_sge:
; CHECK:       # %bb.0:
; CHECK-NEXT:  bge a2, a3, .LBB16_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a4, a5
; CHECK-NEXT:  .LBB16_2:
; CHECK-NEXT:  mov.n a2, a4
; CHECK-NEXT:  ret.n
  %k = icmp sge i32 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_sge(i32 %a, i32 %b) nounwind {
; CHECK-LABEL: value_sge:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a8, a2
; CHECK-NEXT:  movi.n a2, 1
; CHECK-NEXT:  bge a8, a3, .LBB17_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  .LBB17_2:
; CHECK-NEXT:  ret.n
  %k = icmp sge i32 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_ult(i32 %a, i32 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_ult:
; CHECK:       # %bb.0:
; CHECK-NEXT:  bgeu a2, a3, .LBB18_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB18_2:
; CHECK-NEXT:  ret.n
  %k = icmp ult i32 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_ult(i32 %a, i32 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_ult:
; CHECK:       # %bb.0:
; CHECK-NEXT:  bltu a2, a3, .LBB19_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a4, a5
; CHECK-NEXT:  .LBB19_2:
; CHECK-NEXT:  mov.n a2, a4
; CHECK-NEXT:  ret.n
  %k = icmp ult i32 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_ult(i32 %a, i32 %b) nounwind {
; CHECK-LABEL: value_ult:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a8, a2
; CHECK-NEXT:  movi.n a2, 1
; CHECK-NEXT:  bltu a8, a3, .LBB20_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  .LBB20_2:
; CHECK-NEXT:  ret.n
  %k = icmp ult i32 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_ule(i32 %a, i32 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_ule:
; CHECK:       # %bb.0:
; CHECK-NEXT:  bltu a3, a2, .LBB21_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB21_2:
; CHECK-NEXT:  ret.n
  %k = icmp ule i32 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_ule(i32 %a, i32 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_ule:
; CHECK:       # %bb.0:
; CHECK-NEXT:  bgeu a3, a2, .LBB22_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a4, a5
; CHECK-NEXT:  .LBB22_2:
; CHECK-NEXT:  mov.n a2, a4
; CHECK-NEXT:  ret.n
  %k = icmp ule i32 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_ule(i32 %a, i32 %b) nounwind {
; CHECK-LABEL: value_ule:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a8, a2
; CHECK-NEXT:  movi.n a2, 1
; CHECK-NEXT:  bgeu a3, a8, .LBB23_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  .LBB23_2:
; CHECK-NEXT:  ret.n
  %k = icmp ule i32 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_ugt(i32 %a, i32 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_ugt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  bgeu a3, a2, .LBB24_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB24_2:
; CHECK-NEXT:  ret.n
  %k = icmp ugt i32 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_ugt(i32 %a, i32 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_ugt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  bltu a3, a2, .LBB25_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a4, a5
; CHECK-NEXT:  .LBB25_2:
; CHECK-NEXT:  mov.n a2, a4
; CHECK-NEXT:  ret.n
  %k = icmp ugt i32 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_ugt(i32 %a, i32 %b) nounwind {
; CHECK-LABEL: value_ugt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a8, a2
; CHECK-NEXT:  movi.n a2, 1
; CHECK-NEXT:  bltu a3, a8, .LBB26_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  .LBB26_2:
; CHECK-NEXT:  ret.n
  %k = icmp ugt i32 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_uge(i32 %a, i32 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_uge:
; CHECK:       # %bb.0:
; CHECK-NEXT:  bltu a2, a3, .LBB27_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a4, 0
; CHECK-NEXT:  .LBB27_2:
; CHECK-NEXT:  ret.n
  %k = icmp uge i32 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_uge(i32 %a, i32 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_uge:
; CHECK:       # %bb.0:
; CHECK-NEXT:  bgeu a2, a3, .LBB28_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a4, a5
; CHECK-NEXT:  .LBB28_2:
; CHECK-NEXT:  mov.n a2, a4
; CHECK-NEXT:  ret.n
  %k = icmp uge i32 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_uge(i32 %a, i32 %b) nounwind {
; CHECK-LABEL: value_uge:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a8, a2
; CHECK-NEXT:  movi.n a2, 1
; CHECK-NEXT:  bgeu a8, a3, .LBB29_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  .LBB29_2:
; CHECK-NEXT:  ret.n
  %k = icmp uge i32 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}
