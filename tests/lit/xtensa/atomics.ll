; RUN: pyllc -march=xtensa -mcpu=esp32 < %s | FileCheck %s --check-prefixes=S32C1I
; RUN: pyllc -march=xtensa -mcpu=esp32s2 < %s | FileCheck %s --check-prefixes=LIBRARY
; RUN: pyllc -march=xtensa -mcpu=esp32s2 -mattr=+forced-atomics < %s | FileCheck %s --check-prefixes=FORCED

; An update is a loop around `s32c1i`, or else a call. Loads and stores need neither.

define i32 @add(ptr %p) nounwind {
; S32C1I-LABEL: add:
; S32C1I:       [[AGAIN:.LBB[0-9_]+]]:
; S32C1I:       wsr {{a[0-9]+}}, scompare1
; S32C1I-NEXT:  s32c1i {{a[0-9]+}}, a2, 0
; S32C1I:       bne {{.*}}, [[AGAIN]]
; LIBRARY:      .long __atomic_fetch_add_4
; FORCED:       .long __sync_fetch_and_add_4
  %old = atomicrmw add ptr %p, i32 1 seq_cst
  ret i32 %old
}

define i64 @too_wide(ptr %p) nounwind {
; S32C1I:       .long __atomic_exchange_8
; LIBRARY:      .long __atomic_exchange_8
; FORCED:       .long __atomic_exchange_8
  %old = atomicrmw xchg ptr %p, i64 1 seq_cst
  ret i64 %old
}

define i32 @acquire(ptr %p) nounwind {
; S32C1I-LABEL: acquire:
; S32C1I:       l32i.n a2, a2, 0
; S32C1I-NEXT:  memw
  %value = load atomic i32, ptr %p acquire, align 4
  ret i32 %value
}
