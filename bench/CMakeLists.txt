enable_language(CXX)

# cleat_bench(FILE [LIBRARY...]) builds bin/bench_NAME from NAME.cc or NAME.cu.
function(cleat_bench file)
  get_filename_component(name ${file} NAME_WE)
  add_executable(bench_${name} ${file})
  set_target_properties(bench_${name} PROPERTIES CXX_STANDARD 17 CUDA_STANDARD 17)
  target_link_libraries(bench_${name} PRIVATE cleat ${ARGN})
endfunction()

foreach(name sort_command match_command codec_command)
  cleat_bench(${name}.cc)
  add_dependencies(bench_${name} cleat_command)
endforeach()

cleat_bench(codec_gpu.cc ${CMAKE_DL_LIBS})
cleat_bench(growth.cc)
cleat_bench(match_gpu.cc)
cleat_bench(segments_host.cc)
cleat_bench(sort_huge.cc Threads::Threads)
cleat_bench(pinned_transfer.cc)
target_include_directories(bench_pinned_transfer SYSTEM PRIVATE ${CLEAT_OPENCL_INCLUDE})

add_subdirectory(calls)

# vqsort comes with Highway. Before 1.4 it is too slow to be a fair peer.
find_package(hwy 1.4 QUIET)
if(hwy_FOUND)
  cleat_bench(sort_host.cc hwy::hwy hwy::hwy_contrib)
else()
  message(STATUS "Not building bench_sort_host: it needs Highway 1.4 or later (conda-forge: libhwy)")
endif()

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "The GPUs to build the peer for")
  enable_language(CUDA)
  foreach(name sort_gpu pairs_gpu segments_gpu scan_gpu)
    cleat_bench(${name}.cu ${CMAKE_DL_LIBS})
  endforeach()
endif()

# scripts/bench/match.sh builds the aho-corasick crate.
find_library(CLEAT_HYPERSCAN_LIBRARY hs)
find_library(CLEAT_AHO_CORASICK_LIBRARY aho_corasick_peer PATHS ${PROJECT_BINARY_DIR}/cargo/release)
if(CLEAT_HYPERSCAN_LIBRARY AND CLEAT_AHO_CORASICK_LIBRARY)
  cleat_bench(match_host.cc ${CLEAT_HYPERSCAN_LIBRARY} ${CLEAT_AHO_CORASICK_LIBRARY})
endif()

# scripts/bench/codec.sh installs the peers.
find_path(CLEAT_ZSTD_INCLUDE zstd.h HINTS ${PROJECT_BINARY_DIR}/codec-peers/include)
find_library(CLEAT_ZSTD_LIBRARY zstd HINTS ${PROJECT_BINARY_DIR}/codec-peers/lib)
find_library(CLEAT_LZ4_LIBRARY lz4 HINTS ${PROJECT_BINARY_DIR}/codec-peers/lib)
if(CLEAT_ZSTD_INCLUDE AND CLEAT_ZSTD_LIBRARY AND CLEAT_LZ4_LIBRARY)
  cleat_bench(codec_host.cc ${CLEAT_ZSTD_LIBRARY} ${CLEAT_LZ4_LIBRARY})
  target_include_directories(bench_codec_host SYSTEM PRIVATE ${CLEAT_ZSTD_INCLUDE})
endif()
