target_sources(cleat_objects PRIVATE batches.c cut.c pieces.c room.c views.c)
