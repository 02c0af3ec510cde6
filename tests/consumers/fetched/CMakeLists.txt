cmake_minimum_required(VERSION 3.20)
project(app C)
add_executable(app ../main.c)

include(FetchContent)
FetchContent_Declare(cleat GIT_REPOSITORY ${CLEAT_URL} GIT_TAG ${CLEAT_COMMIT})
FetchContent_MakeAvailable(cleat)
target_link_libraries(app PRIVATE cleat::cleat)
