; What a module says to the linker, and about itself.
module asm ".pushsection .from_asm,\22a\22"
module asm "from_asm: .byte 1"
module asm ".popsection"

define i32 @main() nounwind {
  ret i32 0
}

!llvm.dependent-libraries = !{!0, !1}
!llvm.linker.options = !{!2}
!llvm.ident = !{!3, !4}
!llvm.commandline = !{!5}

!0 = !{!"m"}
!1 = !{!"pthread"}
!2 = !{!"key", !"value"}
!3 = !{!"a front end"}
!4 = !{!"a second one"}
!5 = !{!"cc -O2 \22a b.c\22"}
