; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 < %s | FileCheck %s

define <4 x i32> @duplicate_inserted(<4 x i32> %a, i32 %x) nounwind {
; CHECK-LABEL: duplicate_inserted:
; CHECK:       // %bb.0:
; CHECK-NEXT:  mov v0.s[2], w0
; CHECK-NEXT:  dup v1.4s, w0
; CHECK-NEXT:  ext v0.16b, v0.16b, v0.16b, #8
; CHECK-NEXT:  rev64 v0.4s, v0.4s
; CHECK-NEXT:  add v0.4s, v0.4s, v1.4s
; CHECK-NEXT:  ret
  %v = insertelement <4 x i32> %a, i32 %x, i32 2
  %r = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %v)
  %s = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> splat (i32 2)
  %t = add <4 x i32> %r, %s
  ret <4 x i32> %t
}

define <2 x i32> @half_of_splat(i32 %x) nounwind {
; CHECK-LABEL: half_of_splat:
; CHECK:       // %bb.0:
; CHECK-NEXT:  dup v0.2s, w0
; CHECK-NEXT:  ret
  %v = insertelement <4 x i32> poison, i32 %x, i32 0
  %s = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> zeroinitializer
  %r = shufflevector <4 x i32> %s, <4 x i32> poison, <2 x i32> <i32 2, i32 3>
  ret <2 x i32> %r
}

define <4 x i32> @halves_rejoined(<4 x i32> %a) nounwind {
; CHECK-LABEL: halves_rejoined:
; CHECK:       // %bb.0:
; CHECK-NEXT:  ret
  %l = shufflevector <4 x i32> %a, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
  %h = shufflevector <4 x i32> %a, <4 x i32> poison, <2 x i32> <i32 2, i32 3>
  %r = shufflevector <2 x i32> %l, <2 x i32> %h, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x i32> %r
}

define <4 x i32> @strided_load(ptr %p) nounwind {
; CHECK-LABEL: strided_load:
; CHECK:       // %bb.0:
; CHECK-NEXT:  ld2 { v0.4s, v1.4s }, [x0]
; CHECK-NEXT:  sub v0.4s, v0.4s, v1.4s
; CHECK-NEXT:  ret
  %v = load <8 x i32>, ptr %p
  %e = shufflevector <8 x i32> %v, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %o = shufflevector <8 x i32> %v, <8 x i32> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %r = sub <4 x i32> %e, %o
  ret <4 x i32> %r
}

define void @odd_length(ptr %p, ptr %q) nounwind {
; CHECK-LABEL: odd_length:
; CHECK:       // %bb.0:
; CHECK-NEXT:  ldur q1, [x0, #15]
; CHECK-NEXT:  ldr q0, [x0]
; CHECK-NEXT:  ext v1.16b, v1.16b, v1.16b, #1
; CHECK-NEXT:  add v0.16b, v0.16b, v0.16b
; CHECK-NEXT:  add v1.16b, v1.16b, v1.16b
; CHECK-NEXT:  str q0, [x1]
; CHECK-NEXT:  ext v0.16b, v0.16b, v1.16b, #15
; CHECK-NEXT:  stur q0, [x1, #15]
; CHECK-NEXT:  ret
  %v = load <31 x i8>, ptr %p, align 1
  %w = add <31 x i8> %v, %v
  store <31 x i8> %w, ptr %q, align 1
  ret void
}

define i32 @long_sum(<16 x i8> %a) nounwind {
; CHECK-LABEL: long_sum:
; CHECK:       // %bb.0:
; CHECK-NEXT:  uaddlv h0, v0.16b
; CHECK-NEXT:  fmov w0, s0
; CHECK-NEXT:  ret
  %r = call i32 @llvm.aarch64.neon.uaddlv.i32.v16i8(<16 x i8> %a)
  ret i32 %r
}

define double @float_sum(<2 x double> %a) nounwind {
; CHECK-LABEL: float_sum:
; CHECK:       // %bb.0:
; CHECK-NEXT:  faddp d0, v0.2d
; CHECK-NEXT:  ret
  %r = call double @llvm.aarch64.neon.faddv.f64.v2f64(<2 x double> %a)
  ret double %r
}

define double @byte_mask_constant(double %a) nounwind {
; CHECK-LABEL: byte_mask_constant:
; CHECK:       // %bb.0:
; CHECK-NEXT:  movi v1.2d, #0xff0000ffff00ffff
; CHECK-NEXT:  fadd d0, d0, d1
; CHECK-NEXT:  ret
  %r = fadd double %a, 0xFF0000FFFF00FFFF
  ret double %r
}

define double @pooled_constant(double %a) nounwind {
; CHECK-LABEL: pooled_constant:
; CHECK:       // %bb.0:
; CHECK-NEXT:  adrp x17, .LCPI8_0
; CHECK-NEXT:  ldr d1, [x17, :lo12:.LCPI8_0]
; CHECK-NEXT:  fadd d0, d0, d1
; CHECK-NEXT:  ret
  %r = fadd double %a, 0.1
  ret double %r
}

define <2 x i16> @narrow_lanes_of_a_word(i32 %x) nounwind {
; CHECK-LABEL: narrow_lanes_of_a_word:
; CHECK:       // %bb.0:
; CHECK-NEXT:  fmov s0, w0
; CHECK-NEXT:  ushll v0.4s, v0.4h, #0
; CHECK-NEXT:  ret
  %r = bitcast i32 %x to <2 x i16>
  ret <2 x i16> %r
}
