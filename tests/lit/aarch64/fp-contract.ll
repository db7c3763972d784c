; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 < %s | FileCheck %s --check-prefix=ON
; RUN: pyllc -march=aarch64 -fp-contract=fast < %s | FileCheck %s --check-prefix=FAST
; RUN: pyllc -march=aarch64 -fp-contract=off < %s | FileCheck %s --check-prefix=OFF

define float @apart(float %a, float %b, float %c) nounwind {
; ON-LABEL: apart:
; ON:       // %bb.0:
; ON-NEXT:  fmul s0, s0, s1
; ON-NEXT:  fadd s0, s0, s2
; ON-NEXT:  ret
; FAST-LABEL: apart:
; FAST:       // %bb.0:
; FAST-NEXT:  fmadd s0, s0, s1, s2
; FAST-NEXT:  ret
; OFF-LABEL: apart:
; OFF:       // %bb.0:
; OFF-NEXT:  fmul s0, s0, s1
; OFF-NEXT:  fadd s0, s0, s2
; OFF-NEXT:  ret
  %product = fmul float %a, %b
  %r = fadd float %product, %c
  ret float %r
}

define float @may_fuse(float %a, float %b, float %c) nounwind {
; ON-LABEL: may_fuse:
; ON:       // %bb.0:
; ON-NEXT:  fmadd s0, s0, s1, s2
; ON-NEXT:  ret
; FAST-LABEL: may_fuse:
; FAST:       // %bb.0:
; FAST-NEXT:  fmadd s0, s0, s1, s2
; FAST-NEXT:  ret
; OFF-LABEL: may_fuse:
; OFF:       // %bb.0:
; OFF-NEXT:  fmul s0, s0, s1
; OFF-NEXT:  fadd s0, s0, s2
; OFF-NEXT:  ret
  %r = call float @llvm.fmuladd(float %a, float %b, float %c)
  ret float %r
}
