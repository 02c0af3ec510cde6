set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR i386)
set(zig_target x86-linux-gnu.2.17)
include(${CMAKE_CURRENT_LIST_DIR}/parts/zig.cmake)
