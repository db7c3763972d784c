; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -mtriple=arm64-apple-ios < %s | FileCheck %s --check-prefix=APPLE
; RUN: pyllc -mtriple=arm64-apple-ios -aarch64-neon-syntax=generic < %s | FileCheck %s --check-prefix=GENERIC
; RUN: pyllc -mtriple=aarch64-linux-gnu -aarch64-neon-syntax=apple < %s | FileCheck %s --check-prefix=ELF

@elsewhere = external global <4 x i32>
@mine = thread_local global i32 5
declare void @variadic(i8 signext, ...)

define <4 x i32> @neon(<4 x i32> %x) nounwind {
; APPLE-LABEL: _neon:
; APPLE:       ; %bb.0:
; APPLE-NEXT:  adrp x8, _elsewhere@GOTPAGE
; APPLE-NEXT:  ldr x8, [x8, _elsewhere@GOTPAGEOFF]
; APPLE-NEXT:  ldr q1, [x8]
; APPLE-NEXT:  add.4s v0, v0, v1
; APPLE-NEXT:  ret
; GENERIC-LABEL: _neon:
; GENERIC:       ; %bb.0:
; GENERIC-NEXT:  adrp x8, _elsewhere@GOTPAGE
; GENERIC-NEXT:  ldr x8, [x8, _elsewhere@GOTPAGEOFF]
; GENERIC-NEXT:  ldr q1, [x8]
; GENERIC-NEXT:  add v0.4s, v0.4s, v1.4s
; GENERIC-NEXT:  ret
; ELF-LABEL: neon:
; ELF:       // %bb.0:
; ELF-NEXT:  adrp x8, :got:elsewhere
; ELF-NEXT:  ldr x8, [x8, :got_lo12:elsewhere]
; ELF-NEXT:  ldr q1, [x8]
; ELF-NEXT:  add.4s v0, v0, v1
; ELF-NEXT:  ret
  %y = load <4 x i32>, ptr @elsewhere
  %r = add <4 x i32> %x, %y
  ret <4 x i32> %r
}

define void @calls(i8 %x) nounwind {
; APPLE-LABEL: _calls:
; APPLE:       ; %bb.0:
; APPLE-NEXT:  stp x29, x30, [sp, #-16]!
; APPLE-NEXT:  mov x29, sp
; APPLE-NEXT:  sub sp, sp, #16
; APPLE-NEXT:  mov w8, w0
; APPLE-NEXT:  adrp x0, _mine@TLVPPAGE
; APPLE-NEXT:  ldr x0, [x0, _mine@TLVPPAGEOFF]
; APPLE-NEXT:  ldr x17, [x0]
; APPLE-NEXT:  blr x17
; APPLE-NEXT:  sxtb w8, w8
; APPLE-NEXT:  str x0, [sp]
; APPLE-NEXT:  mov w0, w8
; APPLE-NEXT:  bl _variadic
; APPLE-NEXT:  add sp, sp, #16
; APPLE-NEXT:  ldp x29, x30, [sp], #16
; APPLE-NEXT:  ret
; GENERIC-LABEL: _calls:
; GENERIC:       ; %bb.0:
; GENERIC-NEXT:  stp x29, x30, [sp, #-16]!
; GENERIC-NEXT:  mov x29, sp
; GENERIC-NEXT:  sub sp, sp, #16
; GENERIC-NEXT:  mov w8, w0
; GENERIC-NEXT:  adrp x0, _mine@TLVPPAGE
; GENERIC-NEXT:  ldr x0, [x0, _mine@TLVPPAGEOFF]
; GENERIC-NEXT:  ldr x17, [x0]
; GENERIC-NEXT:  blr x17
; GENERIC-NEXT:  sxtb w8, w8
; GENERIC-NEXT:  str x0, [sp]
; GENERIC-NEXT:  mov w0, w8
; GENERIC-NEXT:  bl _variadic
; GENERIC-NEXT:  add sp, sp, #16
; GENERIC-NEXT:  ldp x29, x30, [sp], #16
; GENERIC-NEXT:  ret
; ELF-LABEL: calls:
; ELF:       // %bb.0:
; ELF-NEXT:  str x30, [sp, #-16]!
; ELF-NEXT:  adrp x8, :gottprel:mine
; ELF-NEXT:  ldr x8, [x8, :gottprel_lo12:mine]
; ELF-NEXT:  mrs x9, TPIDR_EL0
; ELF-NEXT:  add x1, x8, x9
; ELF-NEXT:  sxtb w0, w0
; ELF-NEXT:  bl variadic
; ELF-NEXT:  ldr x30, [sp], #16
; ELF-NEXT:  ret
  %p = call ptr @llvm.threadlocal.address(ptr @mine)
  call void (i8, ...) @variadic(i8 signext %x, ptr %p)
  ret void
}
