; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 < %s | FileCheck %s

define void @small_copy(ptr %p, ptr %q) nounwind {
; CHECK-LABEL: small_copy:
; CHECK:       // %bb.0:
; CHECK-NEXT:  ldp q0, q1, [x1]
; CHECK-NEXT:  stp q0, q1, [x0]
; CHECK-NEXT:  ldur x8, [x1, #31]
; CHECK-NEXT:  stur x8, [x0, #31]
; CHECK-NEXT:  ret
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 39, i1 false)
  ret void
}

define void @merged_stores(ptr %p) nounwind {
; CHECK-LABEL: merged_stores:
; CHECK:       // %bb.0:
; CHECK-NEXT:  mov w8, #1
; CHECK-NEXT:  movk w8, #2, lsl #16
; CHECK-NEXT:  str w8, [x0]
; CHECK-NEXT:  ret
  %q = getelementptr i8, ptr %p, i64 2
  store i16 1, ptr %p
  store i16 2, ptr %q
  ret void
}

define i64 @clustered_loads(ptr %p, i64 %x) nounwind {
; CHECK-LABEL: clustered_loads:
; CHECK:       // %bb.0:
; CHECK-NEXT:  ldp x8, x9, [x0]
; CHECK-NEXT:  mul x8, x8, x1
; CHECK-NEXT:  eor x0, x8, x9
; CHECK-NEXT:  ret
  %a = load i64, ptr %p
  %m = mul i64 %a, %x
  %q = getelementptr i8, ptr %p, i64 8
  %b = load i64, ptr %q
  %r = xor i64 %m, %b
  ret i64 %r
}

define i64 @not_past_a_store(ptr %p, ptr %o) nounwind {
; CHECK-LABEL: not_past_a_store:
; CHECK:       // %bb.0:
; CHECK-NEXT:  ldr x8, [x0]
; CHECK-NEXT:  str x8, [x1]
; CHECK-NEXT:  ldr x0, [x0, #8]
; CHECK-NEXT:  ret
  %a = load i64, ptr %p
  store i64 %a, ptr %o
  %q = getelementptr i8, ptr %p, i64 8
  %b = load i64, ptr %q
  ret i64 %b
}

declare void @use(ptr)

define void @slots_shared_by_lifetime() nounwind {
; CHECK-LABEL: slots_shared_by_lifetime:
; CHECK:       // %bb.0:
; CHECK-NEXT:  str x30, [sp, #-112]!
; CHECK-NEXT:  add x0, sp, #8
; CHECK-NEXT:  bl use
; CHECK-NEXT:  add x0, sp, #8
; CHECK-NEXT:  bl use
; CHECK-NEXT:  ldr x30, [sp], #112
; CHECK-NEXT:  ret
  %a = alloca [100 x i8]
  %b = alloca [100 x i8]
  call void @llvm.lifetime.start(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  call void @llvm.lifetime.start(ptr %b)
  call void @use(ptr %b)
  call void @llvm.lifetime.end(ptr %b)
  ret void
}

define i32 @pointer_phis(i1 %k, ptr %p, ptr %q) nounwind {
; CHECK-LABEL: pointer_phis:
; CHECK:       // %bb.0:
; CHECK-NEXT:  tbz w0, #0, .LBB6_2
; CHECK-NEXT:  // %bb.1:
; CHECK-NEXT:  mov x1, x2
; CHECK-NEXT:  strb wzr, [x2]
; CHECK-NEXT:  .LBB6_2:
; CHECK-NEXT:  ldp w8, w9, [x1]
; CHECK-NEXT:  add w0, w8, w9
; CHECK-NEXT:  ret
  %p4 = getelementptr i8, ptr %p, i64 4
  br i1 %k, label %other, label %end
other:
  %q4 = getelementptr i8, ptr %q, i64 4
  store volatile i8 0, ptr %q
  br label %end
end:
  %x = phi ptr [ %p, %0 ], [ %q, %other ]
  %y = phi ptr [ %p4, %0 ], [ %q4, %other ]
  %a = load i32, ptr %x
  %b = load i32, ptr %y
  %r = add i32 %a, %b
  ret i32 %r
}
