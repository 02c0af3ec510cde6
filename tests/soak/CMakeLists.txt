# The gauges take glibc 2.33 or later.
include(CheckSymbolExists)
check_symbol_exists(mallinfo2 malloc.h CLEAT_HAS_MALLINFO2)
if(NOT CLEAT_HAS_MALLINFO2)
  return()
endif()

add_library(soak_gauges MODULE gauges.c)
target_include_directories(soak_gauges PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_include_directories(soak_gauges SYSTEM PRIVATE ${CLEAT_OPENCL_INCLUDE})
target_link_libraries(soak_gauges PRIVATE fake_gpu)
