# find_package(cleat) gives cleat::cleat, the shared library, and cleat::static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/cleat-targets.cmake)
