# The headers of OpenCL and xxHash suit every target, but lie among those of this machine's C library, which do not.
set(CLEAT_HOST_INCLUDE /usr/include CACHE PATH "Where this machine has CL/ and xxhash.h")
set(CLEAT_OPENCL_INCLUDE ${CMAKE_BINARY_DIR}/headers CACHE PATH "")
set(CLEAT_XXHASH_INCLUDE ${CMAKE_BINARY_DIR}/headers CACHE PATH "")
file(COPY ${CLEAT_HOST_INCLUDE}/CL ${CLEAT_HOST_INCLUDE}/xxhash.h DESTINATION ${CMAKE_BINARY_DIR}/headers)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CLEAT_HOST_INCLUDE)
