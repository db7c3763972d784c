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
