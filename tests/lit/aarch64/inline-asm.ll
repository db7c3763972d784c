; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 < %s | FileCheck %s

define i32 @views_and_constants(i32 %x) nounwind {
; CHECK-LABEL: views_and_constants:
; CHECK:       // %bb.0:
; CHECK-NEXT:  //APP
; CHECK-NEXT:  add w0, w0, 4095
; CHECK-NEXT:  orr w0, w0, wzr
; CHECK-NEXT:  //NO_APP
; CHECK-NEXT:  ret
  %r = call i32 asm "add ${0:w}, ${1:w}, $2\0A\09orr ${0:w}, ${0:w}, ${3:w}", "=r,r,I,rZ"(i32 %x, i32 4095, i32 0)
  ret i32 %r
}

define void @memory(ptr %p, <4 x i32> %v) nounwind {
; CHECK-LABEL: memory:
; CHECK:       // %bb.0:
; CHECK-NEXT:  //APP
; CHECK-NEXT:  str q0, [x0]
; CHECK-NEXT:  //NO_APP
; CHECK-NEXT:  ret
  call void asm "str ${1:q}, $0", "=*Q,w"(ptr elementtype(<4 x i32>) %p, <4 x i32> %v)
  ret void
}

define i128 @pair(ptr %p) nounwind {
; CHECK-LABEL: pair:
; CHECK:       // %bb.0:
; CHECK-NEXT:  //APP
; CHECK-NEXT:  ldxp x8, x9, [x0]
; CHECK-NEXT:  //NO_APP
; CHECK-NEXT:  mov x0, x8
; CHECK-NEXT:  mov x1, x9
; CHECK-NEXT:  ret
  %r = call i128 asm sideeffect "ldxp $0, ${0:H}, [$1]", "=&r,r"(ptr %p)
  ret i128 %r
}

define i64 @named_registers(i64 %x) nounwind {
; CHECK-LABEL: named_registers:
; CHECK:       // %bb.0:
; CHECK-NEXT:  mov w8, #93
; CHECK-NEXT:  //APP
; CHECK-NEXT:  svc #0
; CHECK-NEXT:  //NO_APP
; CHECK-NEXT:  ret
  %r = call i64 asm sideeffect "svc #0", "={x0},{x8},0,~{memory}"(i64 93, i64 %x)
  ret i64 %r
}

define i32 @flag_output(i64 %a, i64 %b) nounwind {
; CHECK-LABEL: flag_output:
; CHECK:       // %bb.0:
; CHECK-NEXT:  //APP
; CHECK-NEXT:  cmp x0, x1
; CHECK-NEXT:  cset x8, lo
; CHECK-NEXT:  //NO_APP
; CHECK-NEXT:  mov w0, w8
; CHECK-NEXT:  ret
  %below = call i32 asm "cmp $1, $2", "={@cclo},r,r"(i64 %a, i64 %b)
  ret i32 %below
}

; Neither the flags nor a pair of loads reach across a statement.
define i64 @barrier(ptr %p, i64 %a, i64 %b) nounwind {
; CHECK-LABEL: barrier:
; CHECK:       // %bb.0:
; CHECK-NEXT:  sub x8, x1, x2
; CHECK-NEXT:  ldr x9, [x0]
; CHECK-NEXT:  //APP
; CHECK-NEXT:  cmp x8, x8
; CHECK-NEXT:  //NO_APP
; CHECK-NEXT:  ldr x10, [x0, #8]
; CHECK-NEXT:  cmp x8, #0
; CHECK-NEXT:  csel x0, x9, x10, lt
; CHECK-NEXT:  ret
  %difference = sub i64 %a, %b
  %first = load i64, ptr %p
  call void asm sideeffect "cmp $0, $0", "r,~{memory}"(i64 %difference)
  %q = getelementptr i64, ptr %p, i64 1
  %second = load i64, ptr %q
  %negative = icmp slt i64 %difference, 0
  %r = select i1 %negative, i64 %first, i64 %second
  ret i64 %r
}
