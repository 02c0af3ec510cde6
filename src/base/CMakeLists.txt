target_sources(cleat_objects PRIVATE cpu.c error.c memory.c threads.c types.c)
