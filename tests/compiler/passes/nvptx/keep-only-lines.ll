; REQUIRES: cuda
; RUN: falx-codegen %s --pass=keep-only-lines --target=sm_80 | FileCheck --implicit-check-not=DILocalVariable %s

; CHECK: !DILocation(line: 6,

define void @kernel(ptr %arguments) !dbg !3 {
    #dbg_declare(ptr %arguments, !4, !DIExpression(), !DILocation(line: 6, scope: !3))
  ret void, !dbg !DILocation(line: 6, scope: !3)
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "app.cpp", directory: "")
!3 = distinct !DISubprogram(name: "kernel", file: !2, line: 5, type: !DISubroutineType(types: !{}), unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "x", scope: !3, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
