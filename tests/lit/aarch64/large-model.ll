; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 -code-model=large < %s | FileCheck %s --check-prefix=STATIC
; RUN: pyllc -march=aarch64 -code-model=large -relocation-model=pic < %s | FileCheck %s --check-prefix=PIC

@near = dso_local global [2 x i32] zeroinitializer

define i32 @second() nounwind {
; STATIC-LABEL: second:
; STATIC:       // %bb.0:
; STATIC-NEXT:  movz x8, #:abs_g0_nc:near+4
; STATIC-NEXT:  movk x8, #:abs_g1_nc:near+4
; STATIC-NEXT:  movk x8, #:abs_g2_nc:near+4
; STATIC-NEXT:  movk x8, #:abs_g3:near+4
; STATIC-NEXT:  ldr w0, [x8]
; STATIC-NEXT:  ret
; PIC-LABEL: second:
; PIC:       // %bb.0:
; PIC-NEXT:  adrp x8, :got:.Lnear$local
; PIC-NEXT:  ldr x8, [x8, :got_lo12:.Lnear$local]
; PIC-NEXT:  ldr w0, [x8, #4]
; PIC-NEXT:  ret
  %r = load i32, ptr getelementptr (i32, ptr @near, i64 1)
  ret i32 %r
}
