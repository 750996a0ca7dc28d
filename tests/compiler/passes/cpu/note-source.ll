; RUN: falx-codegen %s --pass=note-source | FileCheck %s

; A variable, the first statement, a new line, and a line that goes on.
; CHECK: @falx.note(i32 3, i32 0, ptr %x)
; CHECK-NEXT: @falx.note(i32 0)
; CHECK-NEXT: store i32 1
; CHECK-NEXT: store i32 2
; CHECK-NEXT: @falx.note(i32 1)
; CHECK-NEXT: store i32 3
; CHECK-NEXT: @falx.note(i32 2)
; CHECK-NEXT: ret void

define void @kernel(ptr %arguments) !dbg !3 {
  %x = alloca i32
    #dbg_declare(ptr %x, !4, !DIExpression(), !DILocation(line: 6, scope: !3))
  store i32 1, ptr %x, !dbg !DILocation(line: 6, scope: !3)
  store i32 2, ptr %x, !dbg !DILocation(line: 6, column: 9, scope: !3)
  store i32 3, ptr %x, !dbg !DILocation(line: 7, scope: !3)
  ret void, !dbg !DILocation(line: 6, scope: !3)
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "app.cpp", directory: "")
!3 = distinct !DISubprogram(name: "kernel", file: !2, line: 5, type: !DISubroutineType(types: !{}), unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "x", scope: !3, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
