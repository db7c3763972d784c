; RUN: pyllc -march=aarch64 -explain < %s | FileCheck %s

; CHECK: madd w0, w0, w1, w2 // aarch64/integer.rules:{{[0-9]+}}
; CHECK: ret // irtranslator
define i32 @f(i32 %a, i32 %b, i32 %c) nounwind {
  %m = mul i32 %a, %b
  %r = add i32 %m, %c
  ret i32 %r
}
