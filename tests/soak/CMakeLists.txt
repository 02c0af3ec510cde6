add_library(soak_gauges MODULE gauges.c)
target_include_directories(soak_gauges PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_include_directories(soak_gauges SYSTEM PRIVATE ${CLEAT_OPENCL_INCLUDE})
target_link_libraries(soak_gauges PRIVATE fake_gpu)
