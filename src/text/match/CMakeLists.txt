target_sources(cleat_objects PRIVATE dictionary.c match.c matcher.c results.c rows.c saved.c search.c stream.c
                                     word_list.c)
add_subdirectory(host)
