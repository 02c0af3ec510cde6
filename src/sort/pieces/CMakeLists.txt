target_sources(cleat_objects PRIVATE cut.c pieces.c room.c views.c)
