# Compiles with zig, which is clang with the C libraries of many systems, for the target `zig_target`.
find_program(CLEAT_ZIG zig REQUIRED)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CLEAT_ZIG)

# CMake wants each tool to be one word.
function(zig_tool variable name)
  set(script ${CMAKE_BINARY_DIR}/zig/${name})
  list(JOIN ARGN " " options)
  file(CONFIGURE OUTPUT ${script} CONTENT "#!/bin/sh\nexec '${CLEAT_ZIG}' ${name} ${options} \"$@\"\n" @ONLY)
  file(CHMOD ${script} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(${variable} ${script} CACHE FILEPATH "")
endfunction()

# Unless told otherwise it adds run-time checks and debugging information, which on Windows has a file of its own.
set(options -O2 -g0 -fno-sanitize=undefined)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Windows)
  list(APPEND options -s)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # With zig, -mavx512f alone does not allow vectors of 512 bits. This alone allows no instruction.
  list(APPEND options -Xclang -target-feature -Xclang +evex512)
  # It also keeps a register for the frame, and tunes for old processors. That slows the stable sorts by 6%.
  list(APPEND options -fomit-frame-pointer)
  list(APPEND options -Xclang -target-feature -Xclang -slow-3ops-lea -Xclang -target-feature -Xclang -slow-incdec)
endif()
# Whatever needs a function of zig's own runtime gets all of it, with a memset that goes byte by byte.
if(zig_target MATCHES aarch64-linux)
  list(APPEND options -Xarch_host -mno-outline-atomics)
elseif(CMAKE_SYSTEM_NAME STREQUAL Windows)
  # Large frames do need it. Asked for by these names, the system's functions prevail.
  foreach(kind EXE SHARED)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT -Wl,-u,__imp_memcmp,-u,__imp_memcpy,-u,__imp_memmove,-u,__imp_memset)
  endforeach()
endif()
# It takes every level for -O2, except one that goes straight to clang.
set(CMAKE_C_FLAGS_RELEASE_INIT "-Xclang -O3")
zig_tool(CMAKE_C_COMPILER cc -target ${zig_target} ${options})
zig_tool(CMAKE_AR ar)
zig_tool(CMAKE_RANLIB ranlib)

include(${CMAKE_CURRENT_LIST_DIR}/headers.cmake)
