; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 < %s | FileCheck %s --check-prefixes=A64
; RUN: pyllc -march=xtensa < %s | FileCheck %s --check-prefixes=XTENSA

define void @trap() nounwind {
; A64-LABEL: trap:
; A64:       // %bb.0:
; A64-NEXT:  brk #0x1
; XTENSA-LABEL: trap:
; XTENSA:       # %bb.0:
; XTENSA-NEXT:  ill
  call void @llvm.trap()
  unreachable
}

define void @debug_trap() nounwind {
; A64-LABEL: debug_trap:
; A64:       // %bb.0:
; A64-NEXT:  brk #0xf000
; A64-NEXT:  ret
; XTENSA-LABEL: debug_trap:
; XTENSA:       # %bb.0:
; XTENSA-NEXT:  break 1, 15
; XTENSA-NEXT:  ret
  call void @llvm.debugtrap()
  ret void
}
