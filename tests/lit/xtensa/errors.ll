; What is refused, one function at a time.

; RUN: not pyllc -march=xtensa -only-function=unknown_cpu < %s 2>&1 | FileCheck %s --check-prefix=CPU
; CPU: error: {{.*}}unknown target-cpu 'esp32s4'
define void @unknown_cpu() "target-cpu"="esp32s4" {
  ret void
}

; RUN: not pyllc -march=xtensa -mcpu=esp32 -only-function=outer_frame < %s 2>&1 | FileCheck %s --check-prefix=FRAME
; FRAME: error: in function 'outer_frame': llvm.frameaddress of a caller's frame is not supported
define ptr @outer_frame() {
  %address = call ptr @llvm.frameaddress(i32 1)
  ret ptr %address
}

; RUN: not pyllc -march=xtensa -mcpu=esp8266 -only-function=no_fpu < %s 2>&1 | FileCheck %s --check-prefix=FPU
; FPU: error: in function 'no_fpu': the constraint 'f' of inline assembly
define void @no_fpu(float %x) {
  call void asm sideeffect "", "f"(float %x)
  ret void
}

; RUN: not pyllc -march=xtensa -mcpu=esp32 -only-function=spoils_frame < %s 2>&1 | FileCheck %s --check-prefix=POINTER
; POINTER: error: in function 'spoils_frame': inline assembly that names a7, the frame pointer
define void @spoils_frame(i32 %size) {
  %room = alloca i8, i32 %size
  call void asm sideeffect "", "r,~{a7}"(ptr %room)
  ret void
}

; RUN: not pyllc -march=xtensa -mcpu=esp32 -only-function=must_jump < %s 2>&1 | FileCheck %s --check-prefix=TAIL
; TAIL: error: in function 'must_jump': {{.*}}musttail
define void @must_jump() {
  musttail call void @must_jump()
  ret void
}

; RUN: not pyllc -march=xtensa -only-function=vector_length < %s 2>&1 | FileCheck %s --check-prefix=LENGTH
; LENGTH: error: in function 'vector_length': llvm.memcpy with a vector is not supported
define void @vector_length(ptr %to, ptr %from, <2 x i32> %length) {
  call void @llvm.memcpy.p0.p0.v2i32(ptr %to, ptr %from, <2 x i32> %length, i1 false)
  ret void
}

; RUN: not pyllc -march=xtensa -only-function=vector_from_half < %s 2>&1 | FileCheck %s --check-prefix=HALF
; HALF: error: in function 'vector_from_half': llvm.convert.from.fp16 with a vector is not supported
define <2 x float> @vector_from_half(i16 %bits) {
  %wide = call <2 x float> @llvm.convert.from.fp16.v2f32(i16 %bits)
  ret <2 x float> %wide
}
