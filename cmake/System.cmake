# What differs by operating system and processor, for every target of the project.
if(WIN32)
  if(NOT MINGW OR NOT CMAKE_C_COMPILER_ID MATCHES Clang)
    # GCC does not align the stack for AVX there.
    message(FATAL_ERROR "On Windows, Cleat takes clang for MinGW-w64, such as zig cc or MSYS2's CLANG64")
  endif()
  set(posix ${PROJECT_SOURCE_DIR}/src/base/windows)
  include_directories(${posix}/include)
  add_compile_options("SHELL:-include ${posix}/include/posix.h")
  file(GLOB posix_sources CONFIGURE_DEPENDS ${posix}/*.c)
  add_library(cleat_posix OBJECT ${posix_sources})
  # Each library takes a copy, since a DLL keeps its own to itself.
  set(cleat_system_objects $<TARGET_OBJECTS:cleat_posix>)
  set(CMAKE_SHARED_LIBRARY_PREFIX "")
elseif(APPLE)
  add_compile_definitions(st_atim=st_atimespec st_mtim=st_mtimespec)
  # CMake asks the Mac that it runs on whether there is @rpath. A cross build would record its own folder instead.
  set(CMAKE_SHARED_LIBRARY_RUNTIME_C_FLAG -Wl,-rpath,)
endif()

if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND CMAKE_SYSTEM_PROCESSOR MATCHES "86")
  # The x87 unit would round otherwise than Java and every device, and change the bits of some NaNs.
  add_compile_options(-msse2 -mfpmath=sse)
endif()
