; With -g, lines come from the debug information. So does the note under a report of undefined behaviour.
; entry: divide
; option: -g
; golden: asm
; entry: divide
; set by = i32:0
; golden: undefined

define i32 @divide(i32 %by) !dbg !1 {
    #dbg_value(i32 %by, !4, !DIExpression(), !3)
  %quotient = udiv i32 100, %by, !dbg !3
  ret i32 %quotient, !dbg !3
}

!1 = distinct !DISubprogram(name: "divide", scope: !2, file: !2, line: 6)
!2 = !DIFile(filename: "divide.c", directory: ".")
!3 = !DILocation(line: 7, column: 16, scope: !1)
!4 = !DILocalVariable(name: "by", arg: 1, scope: !1)
