; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 -stop-after=regbankselect < %s | FileCheck %s

define float @load_follows_its_user(ptr %p, ptr %q, i1 %k) nounwind {
; CHECK-LABEL: function @load_follows_its_user
; CHECK:       bb.0:
; CHECK-NEXT:  %8:gpr(s32) = G_CONSTANT 1
; CHECK-NEXT:  %0:gpr(p0) = COPY $x0
; CHECK-NEXT:  %1:gpr(p0) = COPY $x1
; CHECK-NEXT:  %2:gpr(s32) = COPY $w2
; CHECK-NEXT:  %4:fpr(s32) = G_LOAD %0 :: (4, align 4)
; CHECK-NEXT:  %5:fpr(s32) = G_LOAD %1 :: (4, align 4)
; CHECK-NEXT:  %9:gpr(s32) = G_AND %2, %8
; CHECK-NEXT:  %10:fpr(s32) = G_SELECT %9, %4, %5
; CHECK-NEXT:  %7:fpr(s32) = G_FADD %10, %10
; CHECK-NEXT:  $s0 = COPY %7
; CHECK-NEXT:  RET $s0
  %a = load float, ptr %p
  %b = load float, ptr %q
  %s = select i1 %k, float %a, float %b
  %r = fadd float %s, %s
  ret float %r
}

define void @copy_stays_general(ptr %p, ptr %q) nounwind {
; CHECK-LABEL: function @copy_stays_general
; CHECK:       bb.0:
; CHECK-NEXT:  %0:gpr(p0) = COPY $x0
; CHECK-NEXT:  %1:gpr(p0) = COPY $x1
; CHECK-NEXT:  %2:gpr(s32) = G_LOAD %0 :: (4, align 4)
; CHECK-NEXT:  G_STORE %2, %1 :: (4, align 4)
; CHECK-NEXT:  RET
  %a = load float, ptr %p
  store float %a, ptr %q
  ret void
}
