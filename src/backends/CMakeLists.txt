add_library(falx_backends STATIC cpu/cpu_backend.cpp cpu/cpu_stream.cpp cpu/step_queue.cpp cpu/thread_pool.cpp)
target_link_libraries(falx_backends PUBLIC falx_device falx_os)
if(FALX_WITH_CUDA)
  target_sources(falx_backends PRIVATE cuda/context.cpp cuda/cuda_backend.cpp cuda/cuda_executor.cpp
                                       cuda/cuda_stream.cpp cuda/driver.cpp)
  target_include_directories(falx_backends SYSTEM PRIVATE ${FALX_CUDA_INCLUDE})
endif()
