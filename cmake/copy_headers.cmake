# Copies the public headers from FROM to TO, and shields them from the macros of the program that includes them.
#
# After `#define N 512`, a template parameter named N no longer parses. So the outermost header sets aside each
# macro whose name the headers use, and brings it back at its end. The names are the words of the headers after
# COMPILER has preprocessed them, so they cover the standard headers that Falx includes, and not their macros.
cmake_minimum_required(VERSION 3.25)

file(GLOB_RECURSE headers RELATIVE ${FROM} ${FROM}/*.hpp)

# An unchanged file keeps its date, so that programs are not rebuilt.
function(write_header name text)
  file(WRITE ${TO}/${name}.new "${text}")
  file(COPY_FILE ${TO}/${name}.new ${TO}/${name} ONLY_IF_DIFFERENT)
  file(REMOVE ${TO}/${name}.new)
endfunction()

foreach(header IN LISTS headers)
  file(READ ${FROM}/${header} text)
  string(MAKE_C_IDENTIFIER "FALX_OUTERMOST_${header}" outermost)
  string(TOUPPER ${outermost} outermost)
  # The words of oneMKL and of the parallel algorithms cost only the programs that use those.
  set(shield sycl/detail)
  if(header MATCHES "^oneapi/")
    set(shield oneapi/mkl/detail)
  elseif(header MATCHES "^falx/stdpar/")
    set(shield falx/stdpar)
  endif()
  string(REPLACE "#pragma once\n" "#pragma once
#ifndef FALX_MACROS_HIDDEN
#define ${outermost}
#include <${shield}/hide_macros.hpp>
#endif
" text "${text}")
  write_header(${header} "${text}
#ifdef ${outermost}
#include <${shield}/restore_macros.hpp>
#endif
")
endforeach()

file(COPY ${FROM}/sycl/info DESTINATION ${TO}/sycl)
file(COPY ${FROM}/falx/mkl DESTINATION ${TO}/falx)
file(STRINGS ${FROM}/aliases.txt aliases REGEX "^[a-z]")
foreach(line IN LISTS aliases)
  string(REPLACE " " ";" included ${line})
  list(POP_FRONT included alias)
  list(TRANSFORM included REPLACE ".+" "#include <sycl/\\0.hpp>\n")
  list(JOIN included "" included)
  write_header(sycl/${alias}.hpp "// Generated from aliases.txt.\n#pragma once\n\n${included}")
endforeach()

# -stdpar puts this folder before the C++ library's.
write_header(falx/stdpar/standard/execution "// Generated.\n#include <falx/stdpar/execution.hpp>\n")

# The words of HEADERS, in RESULT.
function(words_of result)
  list(TRANSFORM ARGN PREPEND "-include${FROM}/")
  foreach(standard 17 23)
    execute_process(COMMAND ${COMPILER} -std=c++${standard} -w -E -P -x c++ -I ${FROM} ${ARGN} /dev/null
                    OUTPUT_VARIABLE code COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "[A-Za-z0-9_]+" found "${code}")
    list(APPEND words ${found})
  endforeach()
  set(${result} ${words} PARENT_SCOPE)
endfunction()

# Writes FOLDER/hide_macros.hpp and FOLDER/restore_macros.hpp for WORDS.
function(write_shield folder)
  set(words ${ARGN})
  list(REMOVE_DUPLICATES words)
  # Numbers, reserved names, the C library's constants, and operators, which no macro can be named after.
  list(FILTER words EXCLUDE REGEX "^([0-9_].*|[A-Z0-9]+_[A-Z0-9_]*|defined|(and|or|xor|not)(_eq)?|bitand|bitor|compl)$")
  list(SORT words)
  list(TRANSFORM words REPLACE ".+" "#ifdef \\0\n#pragma push_macro(\"\\0\")\n#undef \\0\n#define FALX_HID_\\0\n#endif\n"
       OUTPUT_VARIABLE hide)
  list(TRANSFORM words REPLACE ".+" "#ifdef FALX_HID_\\0\n#undef FALX_HID_\\0\n#pragma pop_macro(\"\\0\")\n#endif\n"
       OUTPUT_VARIABLE restore)
  list(JOIN hide "" hide)
  list(JOIN restore "" restore)
  write_header(${folder}/hide_macros.hpp "// Sets aside the program's macros that would change Falx's headers. Generated.
#define FALX_MACROS_HIDDEN
// libstdc++'s first header removes the macros min and max for good, and programs count on that.
#include <version>
${hide}")
  write_header(${folder}/restore_macros.hpp "// Brings back what hide_macros.hpp has set aside. Generated.
#undef FALX_MACROS_HIDDEN
${restore}")
endfunction()

words_of(words CL/sycl.hpp)
write_shield(sycl/detail ${words})
words_of(words falx/stdpar/execution.hpp)
write_shield(falx/stdpar ${words})
words_of(words CL/sycl.hpp oneapi/mkl.hpp oneapi/mkl/rng/device.hpp)
# The tables of routines also have words that only other macros see.
foreach(table routines overloads)
  file(READ ${FROM}/oneapi/mkl/detail/${table}.hpp code)
  string(REGEX REPLACE "//[^\n]*" "" code "${code}")
  string(REGEX MATCHALL "[A-Za-z0-9_]+" found "${code}")
  list(APPEND words ${found})
endforeach()
write_shield(oneapi/mkl/detail ${words})
