target_sources(cleat_objects PRIVATE buffer.c choice.c device.c engine.c fork_guard.c janitor.c kernel_set.c kernel_shelf.c
                                     pool.c require.c retire.c round_trip.c transfer.c trust.c)
add_subdirectory(drivers)
add_subdirectory(programs)
