# Takes Android's NDK, in the folder that ANDROID_NDK_HOME names.
set(CMAKE_SYSTEM_NAME Android)
set(CMAKE_SYSTEM_VERSION 24)
set(CMAKE_ANDROID_ARCH_ABI arm64-v8a)
set(CMAKE_ANDROID_NDK $ENV{ANDROID_NDK_HOME})
include(${CMAKE_CURRENT_LIST_DIR}/parts/headers.cmake)
