target_sources(cleat_objects PRIVATE device_list.c diagnosis.c dispatch.c driver_list.c error_names.c fitness.c platforms.c
                                     problems.c reservations.c selector.c table_length.c)
if(WIN32)
  target_sources(cleat_objects PRIVATE windows/registry.c windows/signals.c)
else()
  target_sources(cleat_objects PRIVATE libraries.c signals.c)
endif()
