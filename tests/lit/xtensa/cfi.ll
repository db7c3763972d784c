; RUN: pyllc -march=xtensa -mcpu=esp8266 < %s | FileCheck %s
; RUN: pyllc -march=xtensa -mcpu=esp32 < %s | FileCheck %s

; Xtensa code has no call frame information, even with `uwtable`: GNU as for Xtensa refuses the directives.

; CHECK-NOT: .cfi_
; CHECK:     caller:
; CHECK-NOT: .cfi_
; CHECK:     .size caller
; CHECK-NOT: .eh_frame

declare void @callee()

define void @caller() uwtable {
  call void @callee()
  ret void
}
