set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(zig_target x86_64-linux-musl)
# A static program cannot load a driver.
set(CMAKE_EXE_LINKER_FLAGS_INIT -dynamic)
include(${CMAKE_CURRENT_LIST_DIR}/parts/zig.cmake)
