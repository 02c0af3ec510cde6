find_program(CLEAT_JAVAC javac HINTS ENV JAVA_HOME PATH_SUFFIXES bin)
file(REAL_PATH "${CLEAT_JAVAC}" javac)
cmake_path(GET javac PARENT_PATH jdk_bin)
find_path(CLEAT_JNI_INCLUDE jni.h HINTS ${jdk_bin}/../include REQUIRED)
find_path(CLEAT_JNI_MD_INCLUDE jni_md.h HINTS ${CLEAT_JNI_INCLUDE} PATH_SUFFIXES linux darwin win32 REQUIRED)

add_library(cleat_jni SHARED buffer_jobs.c engine.c glue.c heap_array.c sort.c)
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
target_include_directories(cleat_jni SYSTEM PRIVATE ${CLEAT_JNI_INCLUDE} ${CLEAT_JNI_MD_INCLUDE})
target_link_libraries(cleat_jni PRIVATE cleat)
# The core lies beside the glue. If the process has an older one already, loading fails, rather than a later call.
set_target_properties(cleat_jni PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
target_link_options(cleat_jni PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,now>)

# What goes into the jar, under the name that NativeLibrary.java gives this platform.
string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} platform)
set(natives ${PROJECT_BINARY_DIR}/natives/${platform})
add_custom_target(
  cleat_natives ALL
  COMMAND ${CMAKE_COMMAND} -E make_directory ${natives}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:cleat_jni> $<TARGET_SONAME_FILE:cleat> ${natives}
  DEPENDS cleat cleat_jni
  VERBATIM)
