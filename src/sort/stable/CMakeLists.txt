target_sources(cleat_objects PRIVATE self_test.c sort_by_key.c device/device_stable.c device/kernels.c)

cleat_embed(cleat_stable_source ../../primitives/kernels/group.cl ../kernels/layout.h ../kernels/keys.cl
            kernels/layout.h kernels/pass.cl kernels/count.cl kernels/rank.cl kernels/scatter.cl kernels/gather.cl)
