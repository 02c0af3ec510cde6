add_executable(bench_pageable pageable.c)
target_include_directories(bench_pageable SYSTEM PRIVATE ${CLEAT_OPENCL_INCLUDE})
target_link_libraries(bench_pageable PRIVATE cleat)

add_library(null_driver MODULE null_driver.c)
set(modules null_driver)

find_path(CLEAT_BENCH_JNI_INCLUDE jni.h HINTS $ENV{JAVA_HOME}/include)
if(CLEAT_BENCH_JNI_INCLUDE)
  add_library(bench_natives MODULE natives.c)
  string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
  target_include_directories(bench_natives SYSTEM PRIVATE ${CLEAT_BENCH_JNI_INCLUDE} ${CLEAT_BENCH_JNI_INCLUDE}/${system})
  target_link_libraries(bench_natives PRIVATE Threads::Threads)
  list(APPEND modules bench_natives)
endif()

foreach(module IN LISTS modules)
  target_include_directories(${module} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${module} SYSTEM PRIVATE ${CLEAT_OPENCL_INCLUDE})
endforeach()
# The system's loader exports the same names.
target_link_options(null_driver PRIVATE LINKER:-Bsymbolic)
