target_sources(cleat_objects PRIVATE job.c pack_run.c relay.c tuning.c unpack_run.c)
foreach(program unpack parse seal)
  cleat_embed(cleat_${program}_source ../../../primitives/kernels/group.cl ../layout.h ../kernels/call.h
              ../kernels/records.cl ../kernels/${program}.cl)
endforeach()
