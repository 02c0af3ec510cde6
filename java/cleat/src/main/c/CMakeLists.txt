find_program(CLEAT_JAVAC javac HINTS ENV JAVA_HOME PATH_SUFFIXES bin)
file(REAL_PATH "${CLEAT_JAVAC}" javac)
cmake_path(GET javac PARENT_PATH jdk_bin)
find_path(CLEAT_JNI_INCLUDE jni.h HINTS ${jdk_bin}/../include REQUIRED)
find_path(CLEAT_JNI_MD_INCLUDE jni_md.h HINTS ${CLEAT_JNI_INCLUDE} PATH_SUFFIXES linux darwin win32 REQUIRED)

add_library(cleat_jni SHARED buffer_jobs.c engine.c glue.c heap_array.c sort.c ${cleat_system_objects})
set(declarations ${CMAKE_CURRENT_SOURCE_DIR}/../java/cleat/internal/opencl/OpenCL.java)
add_custom_command(
  OUTPUT bindings.c
  COMMAND ${CMAKE_COMMAND} -DFROM=${declarations} -DTO=bindings.c -P ${CMAKE_CURRENT_SOURCE_DIR}/opencl/Bindings.cmake
  DEPENDS ${declarations} opencl/Bindings.cmake
  VERBATIM)
target_sources(cleat_jni PRIVATE bindings.c opencl/callbacks.c opencl/core.c opencl/memory.c opencl/shortcuts.c)
target_sources(cleat_jni PRIVATE bulk.c downcalls.c mappings.c match.c pinning.c string_table.c)
target_sources(cleat_jni PRIVATE codec.c codec_stream.c packed_file.c)
target_include_directories(cleat_jni PRIVATE .)
target_link_libraries(cleat_jni PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(cleat_jni SYSTEM PRIVATE ${CLEAT_JNI_INCLUDE} ${CLEAT_JNI_MD_INCLUDE} ${CLEAT_OPENCL_INCLUDE})
target_link_libraries(cleat_jni PRIVATE cleat)
# A cross build has this machine's jni_md.h, which differs from that of Windows in nothing else that matters.
target_compile_definitions(cleat_jni PRIVATE "$<$<AND:$<PLATFORM_ID:Windows>,$<BOOL:${CMAKE_CROSSCOMPILING}>>:JNIEXPORT=__declspec(dllexport)>")
# The core lies beside the glue. If the process has an older one already, loading fails, rather than a later call.
set_target_properties(cleat_jni PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
target_link_options(cleat_jni PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,now>)

# What goes into the jar, under the name that NativeLibrary.java gives this platform.
string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} platform)
string(REPLACE darwin macos platform ${platform})
string(REPLACE amd64 x86_64 platform ${platform})
string(REPLACE arm64 aarch64 platform ${platform})
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  # The kernel may have 64 bits all the same, as on a Raspberry Pi.
  string(REGEX REPLACE "-(arm.*|aarch64)$" -arm platform ${platform})
  string(REGEX REPLACE "-(i.86|x86_64)$" -i386 platform ${platform})
endif()
include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ limits.h CLEAT_HAS_GLIBC)
if(NOT CLEAT_HAS_GLIBC)
  string(REPLACE linux linux-musl platform ${platform})
endif()
set(natives ${PROJECT_BINARY_DIR}/natives/${platform})
set(core $<TARGET_SONAME_FILE:cleat>)
if(WIN32)
  set(core $<TARGET_FILE:cleat>)
endif()
add_custom_target(
  cleat_natives ALL
  COMMAND ${CMAKE_COMMAND} -E make_directory ${natives}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:cleat_jni> ${core} ${natives}
  DEPENDS cleat cleat_jni
  VERBATIM)
