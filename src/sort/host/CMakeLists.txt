target_sources(cleat_objects PRIVATE host_sort.c)
