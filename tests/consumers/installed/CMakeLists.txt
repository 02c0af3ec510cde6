cmake_minimum_required(VERSION 3.20)
project(app C)
add_executable(app ../main.c)

find_package(cleat 0.1 REQUIRED)
target_link_libraries(app PRIVATE cleat::cleat)

add_executable(static_app ../main.c)
target_link_libraries(static_app PRIVATE cleat::static)
