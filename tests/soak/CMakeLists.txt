# The gauges take glibc 2.35 or later.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_DEFINITIONS -D_GNU_SOURCE)
check_symbol_exists(_dl_find_object dlfcn.h CLEAT_CAN_FIND_OBJECTS)
if(NOT CLEAT_CAN_FIND_OBJECTS OR CLEAT_SANITIZE)
  return()
endif()

add_library(soak_gauges MODULE blocks.c gauges.c)
target_include_directories(soak_gauges PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_include_directories(soak_gauges SYSTEM PRIVATE ${CLEAT_OPENCL_INCLUDE})
target_link_libraries(soak_gauges PRIVATE fake_gpu)
