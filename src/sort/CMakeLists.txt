target_sources(cleat_objects PRIVATE choice.c experience.c front.c model.c self_test.c sort.c device/call.c
                                     device/device_sort.c device/kernels.c device/schedule.c device/tuning.c)

set(shared ../primitives/kernels/group.cl kernels/layout.h kernels/keys.cl kernels/extent.cl kernels/levels.cl)
cleat_embed(cleat_sort_tile_source ${shared} kernels/tile_sort.cl kernels/tile_merge.cl kernels/sample.cl
            kernels/finish.cl kernels/merge.cl)
cleat_embed(cleat_sort_partition_source ${shared} kernels/partition.cl kernels/estimate.cl kernels/plan.cl
            kernels/scatter.cl)

add_subdirectory(host)
add_subdirectory(pieces)
add_subdirectory(segments)
add_subdirectory(stable)
