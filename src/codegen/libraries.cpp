// ccache:disable, as it cannot see the included files.
#include "codegen/libraries.hpp"

// Builds a file into the program as `name`.
#define FALX_INCLUDE(name, file)                                                                             \
  __asm__(".pushsection .rodata\n.balign 4\n" #name "_begin:\n.incbin \"" file "\"\n" #name                  \
          "_end:\n.popsection");                                                                             \
  extern "C" const char name##_begin[], name##_end[];                                                        \
  const std::string_view name(name##_begin, name##_end)
#define FALX_INCLUDE_DEVICELIB(name) FALX_INCLUDE(name, FALX_DEVICELIB "/" #name ".cpp.o")

namespace falx::codegen::libraries {

FALX_INCLUDE_DEVICELIB(launch);
FALX_INCLUDE_DEVICELIB(c_library);
FALX_INCLUDE_DEVICELIB(c_integers);
FALX_INCLUDE_DEVICELIB(c_strings);
FALX_INCLUDE_DEVICELIB(allocation);
FALX_INCLUDE_DEVICELIB(containers);
FALX_INCLUDE_DEVICELIB(sorting);
FALX_INCLUDE_DEVICELIB(failures);
FALX_INCLUDE_DEVICELIB(heap);
FALX_INCLUDE_DEVICELIB(complex);
FALX_INCLUDE_DEVICELIB(cpu_item);
FALX_INCLUDE_DEVICELIB(cpu_group);
FALX_INCLUDE_DEVICELIB(cpu_check);
FALX_INCLUDE_DEVICELIB(cpu_gangs);
FALX_INCLUDE_DEVICELIB(cpu_lanes);
FALX_INCLUDE_DEVICELIB(cpu_range_gang);
FALX_INCLUDE_DEVICELIB(cpu_math);
FALX_INCLUDE_DEVICELIB(cpu_matrix);
FALX_INCLUDE_DEVICELIB(nvptx);
FALX_INCLUDE_DEVICELIB(amdgpu);
FALX_INCLUDE_DEVICELIB(messages);
FALX_INCLUDE_DEVICELIB(rare_math);
FALX_INCLUDE_DEVICELIB(spirv);
FALX_INCLUDE_DEVICELIB(spirv_lanes);
FALX_INCLUDE_DEVICELIB(spirv_rounds);
FALX_INCLUDE_DEVICELIB(subsets_in_step);
FALX_INCLUDE_DEVICELIB(subsets_in_turns);
FALX_INCLUDE_DEVICELIB(tiled_range);

#ifdef FALX_WITH_CUDA
FALX_INCLUDE(libdevice, FALX_LIBDEVICE "/libdevice.10.bc");
#else
const std::string_view libdevice;
#endif

#ifdef FALX_OCML
FALX_INCLUDE(ocml, FALX_OCML);
#else
const std::string_view ocml;
#endif

} // namespace falx::codegen::libraries
