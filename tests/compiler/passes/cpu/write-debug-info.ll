; RUN: falx-codegen %s --pass=write-debug-info | FileCheck %s

; The second copy of a line has a block of its own, and a line without code before it.
; CHECK: store volatile i8 0, {{.*}} !dbg [[FIRST:![0-9]+]]
; CHECK-NEXT: store i32 7, ptr %mirror, align 1, !dbg [[FIRST]]
; CHECK-NEXT: call void asm sideeffect "", ""()
; CHECK: #dbg_label(
; CHECK-NEXT: store volatile i8 0, {{.*}} !dbg [[SECOND:![0-9]+]]
; CHECK-NEXT: #dbg_declare(ptr %mirror,
; CHECK-NOT: call {{.*}} @falx.note
; CHECK-DAG: [[BLOCK:![0-9]+]] = distinct !DILexicalBlock(
; CHECK-DAG: [[SECOND]] = !DILocation(line: 6, scope: [[BLOCK]])

define void @kernel(ptr %arguments) !dbg !3 {
  %mirror = alloca i32
  call void (...) @falx.note(i32 3, i32 0, ptr %mirror), !dbg !6
  call void (...) @falx.note(i32 1), !dbg !6
  call void (...) @falx.note(i32 4, ptr %mirror, i32 7)
  call void (...) @falx.note(i32 1), !dbg !6
  ret void
}
declare void @falx.note(...)
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "app.cpp", directory: "")
!3 = distinct !DISubprogram(name: "kernel", file: !2, line: 5, type: !DISubroutineType(types: !{}), unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "x", scope: !3, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!falx.variables = !{!5}
!5 = !{!4, !DIExpression()}
!6 = !DILocation(line: 6, scope: !3)
