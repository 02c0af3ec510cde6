target_sources(cleat_objects PRIVATE device_list.c diagnosis.c dispatch.c driver_list.c error_names.c
                                     fitness.c platforms.c problems.c selector.c table_length.c)
target_sources(cleat_objects PRIVATE buffer.c cache.c cache_entry.c choice.c device.c engine.c fork_guard.c janitor.c
                                     pool.c round_trip.c transfer.c)
target_sources(cleat_objects PRIVATE argument_table.c build_log.c kernel.c parameter.c program.c program_cache.c source.c)
target_sources(cleat_objects PRIVATE kernel_set.c kernel_shelf.c require.c retire.c trust.c)
if(WIN32)
  target_sources(cleat_objects PRIVATE windows/registry.c windows/signals.c)
else()
  target_sources(cleat_objects PRIVATE libraries.c signals.c)
endif()
