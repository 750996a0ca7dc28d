; REQUIRES: cuda
; RUN: falx-codegen %s --pass=write-line-info --target=sm_80 | FileCheck --implicit-check-not=id.hpp %s

; CHECK: load i32, {{.*}} !dbg [[OPENING:![0-9]+]]
; CHECK: store i32 {{.*}} !dbg [[CALL:![0-9]+]]
; CHECK: ret void, !dbg [[CALL]]
; CHECK: emissionKind: DebugDirectivesOnly
; CHECK: [[OPENING]] = !DILocation(line: 5,
; CHECK: [[CALL]] = !DILocation(line: 7,

define void @kernel(ptr %arguments) !dbg !3 {
  %value = load i32, ptr %arguments
  store i32 %value, ptr %arguments, !dbg !DILocation(line: 90, scope: !4, inlinedAt: !DILocation(line: 7, scope: !3))
  ret void
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "app.cpp", directory: "")
!3 = distinct !DISubprogram(name: "kernel", file: !2, line: 5, type: !DISubroutineType(types: !{}), unit: !1, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "get", file: !DIFile(filename: "/usr/include/sycl/id.hpp", directory: ""), unit: !1, spFlags: DISPFlagDefinition)
