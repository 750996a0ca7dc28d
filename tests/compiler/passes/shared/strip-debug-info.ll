; RUN: falx-codegen %s --pass=strip-debug-info | FileCheck %s

; CHECK: define void @kernel(ptr %arguments) {
; CHECK-NEXT: ret void{{$}}
; CHECK-NOT: !DI

define void @kernel(ptr %arguments) !dbg !3 {
  ret void, !dbg !4
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "kernel.cpp", directory: "")
!3 = distinct !DISubprogram(name: "kernel", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
