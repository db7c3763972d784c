; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=xtensa -mcpu=esp8266 < %s | FileCheck %s

define void @branch_eq(i64 %a, i64 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_eq:
; CHECK:       # %bb.0:
; CHECK-NEXT:  xor a8, a2, a4
; CHECK-NEXT:  xor a9, a3, a5
; CHECK-NEXT:  or a8, a8, a9
; CHECK-NEXT:  bnez.n a8, .LBB0_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a6, 0
; CHECK-NEXT:  .LBB0_2:
; CHECK-NEXT:  ret.n
  %k = icmp eq i64 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_eq(i64 %a, i64 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_eq:
; CHECK:       # %bb.0:
; CHECK-NEXT:  xor a8, a2, a4
; CHECK-NEXT:  xor a9, a3, a5
; CHECK-NEXT:  or a8, a8, a9
; CHECK-NEXT:  movnez a6, a7, a8
; CHECK-NEXT:  mov.n a2, a6
; CHECK-NEXT:  ret.n
  %k = icmp eq i64 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_eq(i64 %a, i64 %b) nounwind {
; CHECK-LABEL: value_eq:
; CHECK:       # %bb.0:
; CHECK-NEXT:  xor a8, a2, a4
; CHECK-NEXT:  xor a9, a3, a5
; CHECK-NEXT:  or a8, a8, a9
; CHECK-NEXT:  nsau a8, a8
; CHECK-NEXT:  srli a2, a8, 5
; CHECK-NEXT:  ret.n
  %k = icmp eq i64 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_ne(i64 %a, i64 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_ne:
; CHECK:       # %bb.0:
; CHECK-NEXT:  xor a8, a2, a4
; CHECK-NEXT:  xor a9, a3, a5
; CHECK-NEXT:  or a8, a8, a9
; CHECK-NEXT:  beqz.n a8, .LBB3_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  s32i.n a8, a6, 0
; CHECK-NEXT:  .LBB3_2:
; CHECK-NEXT:  ret.n
  %k = icmp ne i64 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_ne(i64 %a, i64 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_ne:
; CHECK:       # %bb.0:
; CHECK-NEXT:  xor a8, a2, a4
; CHECK-NEXT:  xor a9, a3, a5
; CHECK-NEXT:  or a8, a8, a9
; CHECK-NEXT:  moveqz a6, a7, a8
; CHECK-NEXT:  mov.n a2, a6
; CHECK-NEXT:  ret.n
  %k = icmp ne i64 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_ne(i64 %a, i64 %b) nounwind {
; CHECK-LABEL: value_ne:
; CHECK:       # %bb.0:
; CHECK-NEXT:  xor a8, a2, a4
; CHECK-NEXT:  xor a9, a3, a5
; CHECK-NEXT:  or a8, a8, a9
; CHECK-NEXT:  movi.n a2, 1
; CHECK-NEXT:  bnez.n a8, .LBB5_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  movi.n a2, 0
; CHECK-NEXT:  .LBB5_2:
; CHECK-NEXT:  ret.n
  %k = icmp ne i64 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_slt(i64 %a, i64 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_slt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  movi.n a10, 1
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  bltu a2, a4, .LBB6_8
; CHECK-NEXT:  # %bb.7:
; CHECK-NEXT:  mov.n a9, a8
; CHECK-NEXT:  .LBB6_8:
; CHECK-NEXT:  blt a3, a5, .LBB6_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a10, a8
; CHECK-NEXT:  .LBB6_6:
; CHECK-NEXT:  beq a3, a5, .LBB6_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  .LBB6_4:
; CHECK-NEXT:  beqz.n a9, .LBB6_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  s32i.n a8, a6, 0
; CHECK-NEXT:  .LBB6_2:
; CHECK-NEXT:  ret.n
  %k = icmp slt i64 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_slt(i64 %a, i64 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_slt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  movi.n a9, 1
; CHECK-NEXT:  movi.n a10, 0
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  bltu a2, a4, .LBB7_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a8, a10
; CHECK-NEXT:  .LBB7_6:
; CHECK-NEXT:  blt a3, a5, .LBB7_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  .LBB7_4:
; CHECK-NEXT:  beq a3, a5, .LBB7_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  .LBB7_2:
; CHECK-NEXT:  moveqz a6, a7, a8
; CHECK-NEXT:  mov.n a2, a6
; CHECK-NEXT:  ret.n
  %k = icmp slt i64 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_slt(i64 %a, i64 %b) nounwind {
; CHECK-LABEL: value_slt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a10, a2
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movi.n a9, 0
; CHECK-NEXT:  mov.n a2, a8
; CHECK-NEXT:  bltu a10, a4, .LBB8_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a2, a9
; CHECK-NEXT:  .LBB8_6:
; CHECK-NEXT:  blt a3, a5, .LBB8_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  .LBB8_4:
; CHECK-NEXT:  beq a3, a5, .LBB8_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a2, a8
; CHECK-NEXT:  .LBB8_2:
; CHECK-NEXT:  ret.n
  %k = icmp slt i64 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_sle(i64 %a, i64 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_sle:
; CHECK:       # %bb.0:
; CHECK-NEXT:  movi.n a10, 1
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  bgeu a4, a2, .LBB9_8
; CHECK-NEXT:  # %bb.7:
; CHECK-NEXT:  mov.n a9, a8
; CHECK-NEXT:  .LBB9_8:
; CHECK-NEXT:  bge a5, a3, .LBB9_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a10, a8
; CHECK-NEXT:  .LBB9_6:
; CHECK-NEXT:  beq a3, a5, .LBB9_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  .LBB9_4:
; CHECK-NEXT:  beqz.n a9, .LBB9_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  s32i.n a8, a6, 0
; CHECK-NEXT:  .LBB9_2:
; CHECK-NEXT:  ret.n
  %k = icmp sle i64 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_sle(i64 %a, i64 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_sle:
; CHECK:       # %bb.0:
; CHECK-NEXT:  movi.n a9, 1
; CHECK-NEXT:  movi.n a10, 0
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  bgeu a4, a2, .LBB10_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a8, a10
; CHECK-NEXT:  .LBB10_6:
; CHECK-NEXT:  bge a5, a3, .LBB10_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  .LBB10_4:
; CHECK-NEXT:  beq a3, a5, .LBB10_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  .LBB10_2:
; CHECK-NEXT:  moveqz a6, a7, a8
; CHECK-NEXT:  mov.n a2, a6
; CHECK-NEXT:  ret.n
  %k = icmp sle i64 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_sle(i64 %a, i64 %b) nounwind {
; CHECK-LABEL: value_sle:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a10, a2
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movi.n a9, 0
; CHECK-NEXT:  mov.n a2, a8
; CHECK-NEXT:  bgeu a4, a10, .LBB11_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a2, a9
; CHECK-NEXT:  .LBB11_6:
; CHECK-NEXT:  bge a5, a3, .LBB11_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  .LBB11_4:
; CHECK-NEXT:  beq a3, a5, .LBB11_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a2, a8
; CHECK-NEXT:  .LBB11_2:
; CHECK-NEXT:  ret.n
  %k = icmp sle i64 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_sgt(i64 %a, i64 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_sgt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  movi.n a10, 1
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  bltu a4, a2, .LBB12_8
; CHECK-NEXT:  # %bb.7:
; CHECK-NEXT:  mov.n a9, a8
; CHECK-NEXT:  .LBB12_8:
; CHECK-NEXT:  blt a5, a3, .LBB12_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a10, a8
; CHECK-NEXT:  .LBB12_6:
; CHECK-NEXT:  beq a3, a5, .LBB12_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  .LBB12_4:
; CHECK-NEXT:  beqz.n a9, .LBB12_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  s32i.n a8, a6, 0
; CHECK-NEXT:  .LBB12_2:
; CHECK-NEXT:  ret.n
  %k = icmp sgt i64 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_sgt(i64 %a, i64 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_sgt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  movi.n a9, 1
; CHECK-NEXT:  movi.n a10, 0
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  bltu a4, a2, .LBB13_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a8, a10
; CHECK-NEXT:  .LBB13_6:
; CHECK-NEXT:  blt a5, a3, .LBB13_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  .LBB13_4:
; CHECK-NEXT:  beq a3, a5, .LBB13_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  .LBB13_2:
; CHECK-NEXT:  moveqz a6, a7, a8
; CHECK-NEXT:  mov.n a2, a6
; CHECK-NEXT:  ret.n
  %k = icmp sgt i64 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_sgt(i64 %a, i64 %b) nounwind {
; CHECK-LABEL: value_sgt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a10, a2
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movi.n a9, 0
; CHECK-NEXT:  mov.n a2, a8
; CHECK-NEXT:  bltu a4, a10, .LBB14_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a2, a9
; CHECK-NEXT:  .LBB14_6:
; CHECK-NEXT:  blt a5, a3, .LBB14_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  .LBB14_4:
; CHECK-NEXT:  beq a3, a5, .LBB14_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a2, a8
; CHECK-NEXT:  .LBB14_2:
; CHECK-NEXT:  ret.n
  %k = icmp sgt i64 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_sge(i64 %a, i64 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_sge:
; CHECK:       # %bb.0:
; CHECK-NEXT:  movi.n a10, 1
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  bgeu a2, a4, .LBB15_8
; CHECK-NEXT:  # %bb.7:
; CHECK-NEXT:  mov.n a9, a8
; CHECK-NEXT:  .LBB15_8:
; CHECK-NEXT:  bge a3, a5, .LBB15_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a10, a8
; CHECK-NEXT:  .LBB15_6:
; CHECK-NEXT:  beq a3, a5, .LBB15_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  .LBB15_4:
; CHECK-NEXT:  beqz.n a9, .LBB15_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  s32i.n a8, a6, 0
; CHECK-NEXT:  .LBB15_2:
; CHECK-NEXT:  ret.n
  %k = icmp sge i64 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_sge(i64 %a, i64 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_sge:
; CHECK:       # %bb.0:
; CHECK-NEXT:  movi.n a9, 1
; CHECK-NEXT:  movi.n a10, 0
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  bgeu a2, a4, .LBB16_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a8, a10
; CHECK-NEXT:  .LBB16_6:
; CHECK-NEXT:  bge a3, a5, .LBB16_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  .LBB16_4:
; CHECK-NEXT:  beq a3, a5, .LBB16_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  .LBB16_2:
; CHECK-NEXT:  moveqz a6, a7, a8
; CHECK-NEXT:  mov.n a2, a6
; CHECK-NEXT:  ret.n
  %k = icmp sge i64 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_sge(i64 %a, i64 %b) nounwind {
; CHECK-LABEL: value_sge:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a10, a2
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movi.n a9, 0
; CHECK-NEXT:  mov.n a2, a8
; CHECK-NEXT:  bgeu a10, a4, .LBB17_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a2, a9
; CHECK-NEXT:  .LBB17_6:
; CHECK-NEXT:  bge a3, a5, .LBB17_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  .LBB17_4:
; CHECK-NEXT:  beq a3, a5, .LBB17_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a2, a8
; CHECK-NEXT:  .LBB17_2:
; CHECK-NEXT:  ret.n
  %k = icmp sge i64 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_ult(i64 %a, i64 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_ult:
; CHECK:       # %bb.0:
; CHECK-NEXT:  movi.n a10, 1
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  bltu a2, a4, .LBB18_8
; CHECK-NEXT:  # %bb.7:
; CHECK-NEXT:  mov.n a9, a8
; CHECK-NEXT:  .LBB18_8:
; CHECK-NEXT:  bltu a3, a5, .LBB18_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a10, a8
; CHECK-NEXT:  .LBB18_6:
; CHECK-NEXT:  beq a3, a5, .LBB18_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  .LBB18_4:
; CHECK-NEXT:  beqz.n a9, .LBB18_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  s32i.n a8, a6, 0
; CHECK-NEXT:  .LBB18_2:
; CHECK-NEXT:  ret.n
  %k = icmp ult i64 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_ult(i64 %a, i64 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_ult:
; CHECK:       # %bb.0:
; CHECK-NEXT:  movi.n a9, 1
; CHECK-NEXT:  movi.n a10, 0
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  bltu a2, a4, .LBB19_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a8, a10
; CHECK-NEXT:  .LBB19_6:
; CHECK-NEXT:  bltu a3, a5, .LBB19_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  .LBB19_4:
; CHECK-NEXT:  beq a3, a5, .LBB19_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  .LBB19_2:
; CHECK-NEXT:  moveqz a6, a7, a8
; CHECK-NEXT:  mov.n a2, a6
; CHECK-NEXT:  ret.n
  %k = icmp ult i64 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_ult(i64 %a, i64 %b) nounwind {
; CHECK-LABEL: value_ult:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a10, a2
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movi.n a9, 0
; CHECK-NEXT:  mov.n a2, a8
; CHECK-NEXT:  bltu a10, a4, .LBB20_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a2, a9
; CHECK-NEXT:  .LBB20_6:
; CHECK-NEXT:  bltu a3, a5, .LBB20_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  .LBB20_4:
; CHECK-NEXT:  beq a3, a5, .LBB20_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a2, a8
; CHECK-NEXT:  .LBB20_2:
; CHECK-NEXT:  ret.n
  %k = icmp ult i64 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_ule(i64 %a, i64 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_ule:
; CHECK:       # %bb.0:
; CHECK-NEXT:  movi.n a10, 1
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  bgeu a4, a2, .LBB21_8
; CHECK-NEXT:  # %bb.7:
; CHECK-NEXT:  mov.n a9, a8
; CHECK-NEXT:  .LBB21_8:
; CHECK-NEXT:  bgeu a5, a3, .LBB21_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a10, a8
; CHECK-NEXT:  .LBB21_6:
; CHECK-NEXT:  beq a3, a5, .LBB21_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  .LBB21_4:
; CHECK-NEXT:  beqz.n a9, .LBB21_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  s32i.n a8, a6, 0
; CHECK-NEXT:  .LBB21_2:
; CHECK-NEXT:  ret.n
  %k = icmp ule i64 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_ule(i64 %a, i64 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_ule:
; CHECK:       # %bb.0:
; CHECK-NEXT:  movi.n a9, 1
; CHECK-NEXT:  movi.n a10, 0
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  bgeu a4, a2, .LBB22_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a8, a10
; CHECK-NEXT:  .LBB22_6:
; CHECK-NEXT:  bgeu a5, a3, .LBB22_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  .LBB22_4:
; CHECK-NEXT:  beq a3, a5, .LBB22_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  .LBB22_2:
; CHECK-NEXT:  moveqz a6, a7, a8
; CHECK-NEXT:  mov.n a2, a6
; CHECK-NEXT:  ret.n
  %k = icmp ule i64 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_ule(i64 %a, i64 %b) nounwind {
; CHECK-LABEL: value_ule:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a10, a2
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movi.n a9, 0
; CHECK-NEXT:  mov.n a2, a8
; CHECK-NEXT:  bgeu a4, a10, .LBB23_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a2, a9
; CHECK-NEXT:  .LBB23_6:
; CHECK-NEXT:  bgeu a5, a3, .LBB23_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  .LBB23_4:
; CHECK-NEXT:  beq a3, a5, .LBB23_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a2, a8
; CHECK-NEXT:  .LBB23_2:
; CHECK-NEXT:  ret.n
  %k = icmp ule i64 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_ugt(i64 %a, i64 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_ugt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  movi.n a10, 1
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  bltu a4, a2, .LBB24_8
; CHECK-NEXT:  # %bb.7:
; CHECK-NEXT:  mov.n a9, a8
; CHECK-NEXT:  .LBB24_8:
; CHECK-NEXT:  bltu a5, a3, .LBB24_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a10, a8
; CHECK-NEXT:  .LBB24_6:
; CHECK-NEXT:  beq a3, a5, .LBB24_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  .LBB24_4:
; CHECK-NEXT:  beqz.n a9, .LBB24_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  s32i.n a8, a6, 0
; CHECK-NEXT:  .LBB24_2:
; CHECK-NEXT:  ret.n
  %k = icmp ugt i64 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_ugt(i64 %a, i64 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_ugt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  movi.n a9, 1
; CHECK-NEXT:  movi.n a10, 0
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  bltu a4, a2, .LBB25_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a8, a10
; CHECK-NEXT:  .LBB25_6:
; CHECK-NEXT:  bltu a5, a3, .LBB25_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  .LBB25_4:
; CHECK-NEXT:  beq a3, a5, .LBB25_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  .LBB25_2:
; CHECK-NEXT:  moveqz a6, a7, a8
; CHECK-NEXT:  mov.n a2, a6
; CHECK-NEXT:  ret.n
  %k = icmp ugt i64 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_ugt(i64 %a, i64 %b) nounwind {
; CHECK-LABEL: value_ugt:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a10, a2
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movi.n a9, 0
; CHECK-NEXT:  mov.n a2, a8
; CHECK-NEXT:  bltu a4, a10, .LBB26_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a2, a9
; CHECK-NEXT:  .LBB26_6:
; CHECK-NEXT:  bltu a5, a3, .LBB26_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  .LBB26_4:
; CHECK-NEXT:  beq a3, a5, .LBB26_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a2, a8
; CHECK-NEXT:  .LBB26_2:
; CHECK-NEXT:  ret.n
  %k = icmp ugt i64 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}

define void @branch_uge(i64 %a, i64 %b, ptr %p) nounwind {
; CHECK-LABEL: branch_uge:
; CHECK:       # %bb.0:
; CHECK-NEXT:  movi.n a10, 1
; CHECK-NEXT:  movi.n a8, 0
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  bgeu a2, a4, .LBB27_8
; CHECK-NEXT:  # %bb.7:
; CHECK-NEXT:  mov.n a9, a8
; CHECK-NEXT:  .LBB27_8:
; CHECK-NEXT:  bgeu a3, a5, .LBB27_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a10, a8
; CHECK-NEXT:  .LBB27_6:
; CHECK-NEXT:  beq a3, a5, .LBB27_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  .LBB27_4:
; CHECK-NEXT:  beqz.n a9, .LBB27_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  s32i.n a8, a6, 0
; CHECK-NEXT:  .LBB27_2:
; CHECK-NEXT:  ret.n
  %k = icmp uge i64 %a, %b
  br i1 %k, label %yes, label %no
yes:
  store i32 0, ptr %p
  br label %no
no:
  ret void
}

define i32 @select_uge(i64 %a, i64 %b, i32 %x, i32 %y) nounwind {
; CHECK-LABEL: select_uge:
; CHECK:       # %bb.0:
; CHECK-NEXT:  movi.n a9, 1
; CHECK-NEXT:  movi.n a10, 0
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  bgeu a2, a4, .LBB28_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a8, a10
; CHECK-NEXT:  .LBB28_6:
; CHECK-NEXT:  bgeu a3, a5, .LBB28_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a9, a10
; CHECK-NEXT:  .LBB28_4:
; CHECK-NEXT:  beq a3, a5, .LBB28_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  .LBB28_2:
; CHECK-NEXT:  moveqz a6, a7, a8
; CHECK-NEXT:  mov.n a2, a6
; CHECK-NEXT:  ret.n
  %k = icmp uge i64 %a, %b
  %r = select i1 %k, i32 %x, i32 %y
  ret i32 %r
}

define i32 @value_uge(i64 %a, i64 %b) nounwind {
; CHECK-LABEL: value_uge:
; CHECK:       # %bb.0:
; CHECK-NEXT:  mov.n a10, a2
; CHECK-NEXT:  movi.n a8, 1
; CHECK-NEXT:  movi.n a9, 0
; CHECK-NEXT:  mov.n a2, a8
; CHECK-NEXT:  bgeu a10, a4, .LBB29_6
; CHECK-NEXT:  # %bb.5:
; CHECK-NEXT:  mov.n a2, a9
; CHECK-NEXT:  .LBB29_6:
; CHECK-NEXT:  bgeu a3, a5, .LBB29_4
; CHECK-NEXT:  # %bb.3:
; CHECK-NEXT:  mov.n a8, a9
; CHECK-NEXT:  .LBB29_4:
; CHECK-NEXT:  beq a3, a5, .LBB29_2
; CHECK-NEXT:  # %bb.1:
; CHECK-NEXT:  mov.n a2, a8
; CHECK-NEXT:  .LBB29_2:
; CHECK-NEXT:  ret.n
  %k = icmp uge i64 %a, %b
  %r = zext i1 %k to i32
  ret i32 %r
}
