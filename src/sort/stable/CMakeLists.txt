target_sources(cleat_objects PRIVATE sort_by_key.c device/device_stable.c device/kernels.c)

foreach(places planned chained)
  cleat_embed(cleat_stable_${places}_source ../../primitives/kernels/group.cl ../kernels/layout.h ../kernels/keys.cl
              kernels/layout.h kernels/pass.cl kernels/tally.cl kernels/${places}.cl kernels/rank.cl
              kernels/runs.cl kernels/scatter.cl kernels/gather.cl)
endforeach()
