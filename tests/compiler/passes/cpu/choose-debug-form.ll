; RUN: not falx-codegen %s --pass=choose-debug-form 2>&1 | FileCheck %s
; RUN: sed 's/emissionKind/isOptimized: true, &/' %s > %t.ll && falx-codegen %t.ll --pass=choose-debug-form | grep define

; CHECK: it is for a debugger

define void @kernel(ptr %arguments) !dbg !3 {
  ret void
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "app.cpp", directory: "")
!3 = distinct !DISubprogram(name: "kernel", file: !2, line: 5, type: !DISubroutineType(types: !{}), unit: !1, spFlags: DISPFlagDefinition)
