target_sources(cleat_objects PRIVATE device_match.c image.c pass.c resident.c tuning.c)
cleat_embed(cleat_match_source ../../../primitives/kernels/group.cl ../kernels/layout.h ../kernels/automaton.cl
            ../kernels/find.cl ../kernels/results.cl)
