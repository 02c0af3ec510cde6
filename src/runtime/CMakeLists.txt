target_sources(cleat_objects PRIVATE)
