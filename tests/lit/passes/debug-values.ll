; RUN: pyllc -march=xtensa -mcpu=esp32 -stop-after=legalizer < %s | FileCheck %s --check-prefix=LEGAL
; RUN: pyllc -march=xtensa -mcpu=esp32 -stop-after=tail-merge < %s | FileCheck %s --check-prefix=MERGED
; RUN: pyllc -march=xtensa -mcpu=esp32 -stop-after=expand-pseudos < %s | FileCheck %s --check-prefix=DONE

declare void @g(i32)

; A wide value becomes pieces, and one that nothing needs becomes an expression.
; LEGAL-LABEL: function @pieces
; LEGAL: DBG_VALUE !{{[0-9]+}}, s64 G_MERGE_VALUES(s32 $a2, s32 $a3)
; LEGAL: DBG_VALUE !{{[0-9]+}}, s64 G_ZEXT(s32 G_XOR(s32 $a2, s32 1))
define void @pieces(i64 %x) !dbg !10 {
    #dbg_value(i64 %x, !11, !DIExpression(), !12)
  call void @g(i32 0), !dbg !12
  %low = trunc i64 %x to i32, !dbg !13
  %flipped = xor i32 %low, 1, !dbg !13
  %dead = zext i32 %flipped to i64, !dbg !13
    #dbg_value(i64 %dead, !11, !DIExpression(), !13)
  ret void, !dbg !14
}

; No record names the phi, but it has just the values that the variable has on each way in.
; LEGAL-LABEL: function @joined
; LEGAL: [[PHI:%[0-9]+]]:_(s32) = PHI
; LEGAL-NEXT: DBG_VALUE !{{[0-9]+}}, s32 [[PHI]]
define i32 @joined(i1 %c, i32 %x) !dbg !20 {
entry:
    #dbg_value(i32 %x, !21, !DIExpression(), !22)
  br i1 %c, label %side, label %end, !dbg !22
side:
    #dbg_value(i32 7, !21, !DIExpression(), !23)
  call void @g(i32 0), !dbg !23
  br label %end, !dbg !23
end:
  %r = phi i32 [ %x, %entry ], [ 7, %side ]
  ret i32 %r, !dbg !24
}

; One call serves two lines, where the variable differs, so it has neither line and neither value.
; MERGED-LABEL: function @merged
; MERGED-NOT: DBG_VALUE
; MERGED: CALL8{{.*}} merged
; MERGED-NOT: CALL8
; MERGED: }
define void @merged(i1 %c) optsize !dbg !30 {
  br i1 %c, label %one, label %two, !dbg !32
one:
    #dbg_value(i32 1, !31, !DIExpression(), !33)
  call void @g(i32 5), !dbg !33
  ret void, !dbg !33
two:
    #dbg_value(i32 2, !31, !DIExpression(), !34)
  call void @g(i32 5), !dbg !34
  ret void, !dbg !34
}

; The hardware counts this loop, so no register holds the counter.
; MERGED-LABEL: function @counted
; MERGED: DBG_HOLDS
; DONE-LABEL: function @counted
; DONE: LOOP
; DONE-NOT: DBG_HOLDS
define void @counted(ptr %p, i32 %n) !dbg !40 {
entry:
  br label %loop, !dbg !42
loop:
  %left = phi i32 [ %n, %entry ], [ %next, %loop ]
    #dbg_value(i32 %left, !41, !DIExpression(), !43)
  store volatile i32 0, ptr %p, !dbg !43
  %next = add i32 %left, -1, !dbg !43
  %more = icmp ne i32 %next, 0, !dbg !43
  br i1 %more, label %loop, label %end, !dbg !43
end:
  ret void, !dbg !44
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{null})
!4 = !DIBasicType(name: "long long", size: 64, encoding: DW_ATE_signed)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!10 = distinct !DISubprogram(name: "pieces", file: !1, line: 10, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!11 = !DILocalVariable(name: "v", scope: !10, type: !4)
!12 = !DILocation(line: 12, scope: !10)
!13 = !DILocation(line: 13, scope: !10)
!14 = !DILocation(line: 14, scope: !10)
!20 = distinct !DISubprogram(name: "joined", file: !1, line: 20, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!21 = !DILocalVariable(name: "v", scope: !20, type: !5)
!22 = !DILocation(line: 22, scope: !20)
!23 = !DILocation(line: 23, scope: !20)
!24 = !DILocation(line: 24, scope: !20)
!30 = distinct !DISubprogram(name: "merged", file: !1, line: 30, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!31 = !DILocalVariable(name: "v", scope: !30, type: !5)
!32 = !DILocation(line: 32, scope: !30)
!33 = !DILocation(line: 33, scope: !30)
!34 = !DILocation(line: 34, scope: !30)
!40 = distinct !DISubprogram(name: "counted", file: !1, line: 40, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!41 = !DILocalVariable(name: "v", scope: !40, type: !5)
!42 = !DILocation(line: 42, scope: !40)
!43 = !DILocation(line: 43, scope: !40)
!44 = !DILocation(line: 44, scope: !40)
