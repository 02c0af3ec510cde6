target_sources(cleat_objects PRIVATE backend.c buffer.c checksum.c choice.c dictionary.c format.c frame.c growth.c output.c pack.c
                                     packed_file.c parser.c plan.c range.c reader.c rows.c train.c unpack.c words.c
                                     writer.c)
add_subdirectory(device)
add_subdirectory(host)
