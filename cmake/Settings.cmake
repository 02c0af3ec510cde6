# Language, warnings and output folders for every target of the project.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 CL_TARGET_OPENCL_VERSION=300)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-Wvla;-Wstrict-prototypes;-Wmissing-prototypes>")
if(CLEAT_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-Werror>)
endif()
if(CLEAT_SANITIZE)
  add_compile_options(-fsanitize=${CLEAT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${CLEAT_SANITIZE})
endif()

# For the generated vector code. Its plain loops count on being vectorised, which GCC does unasked only at -O3.
# Instrumented, that compiles slowly; and no fuzzer reaches this code, which would take minutes a file.
if(CLEAT_SANITIZE MATCHES fuzzer)
  set(CLEAT_VECTOR_OPTIONS -O0 -g0 -fno-sanitize=all)
elseif(CLEAT_SANITIZE MATCHES thread)
  set(CLEAT_VECTOR_OPTIONS -O0)
elseif(CLEAT_SANITIZE)
  set(CLEAT_VECTOR_OPTIONS -O1)
else()
  set(CLEAT_VECTOR_OPTIONS -ftree-vectorize)
endif()
