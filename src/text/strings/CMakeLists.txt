target_sources(cleat_objects PRIVATE lines.c table.c upload.c)
cleat_embed(cleat_strings_header kernels/strings.h)
