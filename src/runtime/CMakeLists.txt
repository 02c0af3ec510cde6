target_sources(cleat_objects PRIVATE device_list.c dispatch.c driver_list.c error_names.c platforms.c problems.c selector.c table_length.c)
