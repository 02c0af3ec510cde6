target_sources(cleat_objects PRIVATE argument_table.c build_log.c cache.c cache_entry.c kernel.c parameter.c program.c
                                     program_cache.c source.c)
