target_sources(cleat_objects PRIVATE any_size.c batches.c cut.c pieces.c room.c trip.c views.c)
