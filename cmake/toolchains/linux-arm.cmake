set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(zig_target arm-linux-gnueabihf.2.17)
include(${CMAKE_CURRENT_LIST_DIR}/parts/zig.cmake)

# Division and unwinding are functions here. GCC's come before zig's, which would bring all of its runtime.
execute_process(COMMAND arm-linux-gnueabihf-gcc -print-libgcc-file-name OUTPUT_VARIABLE libgcc COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET libgcc PARENT_PATH folder)
set(CMAKE_C_STANDARD_LIBRARIES_INIT "${folder}/libgcc.a ${folder}/libgcc_eh.a")
