; Each run compiles one function, as the first error ends a run.
; RUN: not pyllc -march=aarch64 -only-function=constant_too_large %s -o - 2>&1 | FileCheck %s --check-prefix=CONSTANT
; RUN: not pyllc -march=aarch64 -only-function=frame_pointer_lost %s -o - 2>&1 | FileCheck %s --check-prefix=FRAME
; RUN: not pyllc -march=aarch64 -only-function=scratch_taken %s -o - 2>&1 | FileCheck %s --check-prefix=SCRATCH
; RUN: not pyllc -march=aarch64 -only-function=variadic_struct %s -o - 2>&1 | FileCheck %s --check-prefix=VARIADIC
; RUN: not pyllc -march=aarch64 -only-function=missing_feature %s -o - 2>&1 | FileCheck %s --check-prefix=FEATURE
; RUN: not pyllc -march=aarch64 -only-function=variable_lane %s -o - 2>&1 | FileCheck %s --check-prefix=LANE

; CONSTANT: error: in function 'constant_too_large': {{.*}}the constraint 'I'
define void @constant_too_large() {
  call void asm sideeffect "add x0, x0, $0", "I"(i32 4097)
  ret void
}

; FRAME: error: in function 'frame_pointer_lost': {{.*}}overwrites x29
define void @frame_pointer_lost(i64 %bytes) {
  %local = alloca i8, i64 %bytes
  call void asm sideeffect "mov x29, $0", "r,~{fp}"(ptr %local)
  ret void
}

; The second constant comes from a pool, by way of x17.
; SCRATCH: error: in function 'scratch_taken': {{.*}}inline assembly in x17
define void @scratch_taken(i64 %x) {
  call void asm sideeffect "", "{x17},{d0}"(i64 %x, double 0x400921FB54442D18)
  ret void
}

; VARIADIC: error: in function 'variadic_struct': {{.*}}va_arg of the type { i8, double }
define void @variadic_struct(ptr %list) {
  va_arg ptr %list, { i8, double }
  ret void
}

; FEATURE: error: in function 'missing_feature': llvm.aarch64.crc32b needs the feature +crc
define i32 @missing_feature(i32 %sum, i32 %byte) {
  %r = call i32 @llvm.aarch64.crc32b(i32 %sum, i32 %byte)
  ret i32 %r
}

; LANE: error: in function 'variable_lane': llvm.aarch64.neon.sqdmulh.lane needs the constant number of a lane
define <2 x i32> @variable_lane(<2 x i32> %x, i32 %lane) {
  %r = call <2 x i32> @llvm.aarch64.neon.sqdmulh.lane(<2 x i32> %x, <2 x i32> %x, i32 %lane)
  ret <2 x i32> %r
}
