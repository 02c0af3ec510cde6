set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(zig_target arm-linux-gnueabihf.2.17)
include(${CMAKE_CURRENT_LIST_DIR}/parts/zig.cmake)
