target_sources(cleat_objects PRIVATE buffer.c choice.c dictionary.c match.c matcher.c results.c rows.c saved.c search.c stream.c
                                     word_list.c)
add_subdirectory(device)
add_subdirectory(host)
