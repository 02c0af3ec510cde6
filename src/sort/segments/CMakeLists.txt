target_sources(cleat_objects PRIVATE device_segments.c host_segments.c offsets.c segments.c)

cleat_embed(cleat_sort_segments_source ../../primitives/kernels/group.cl ../kernels/layout.h ../kernels/keys.cl
            ../kernels/extent.cl ../kernels/tile_sort.cl ../kernels/tile_merge.cl kernels/segments_layout.h
            kernels/plan_segments.cl kernels/sort_jobs.cl kernels/long_segments.cl)
