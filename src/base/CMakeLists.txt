target_sources(cleat_objects PRIVATE accessor.c cpu.c error.c memory.c text.c threads.c tuning.c types.c)
