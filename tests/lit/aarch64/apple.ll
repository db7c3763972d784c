; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -mtriple=arm64-apple-ios < %s | FileCheck %s --check-prefix=APPLE
; RUN: pyllc -mtriple=arm64-apple-ios -aarch64-neon-syntax=generic < %s | FileCheck %s --check-prefix=GENERIC
; RUN: pyllc -mtriple=aarch64-linux-gnu -aarch64-neon-syntax=apple < %s | FileCheck %s --check-prefix=ELF

@elsewhere = external global <4 x i32>
@mine = thread_local global i32 5
declare void @variadic(i8 signext, ...)

define <4 x i32> @neon(<4 x i32> %x) nounwind {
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
