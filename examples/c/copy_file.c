/* Copies a file's bytes through a kernel, whatever their number, and checks the copy.
 *
 *   cc copy_file.c -lcleat && ./a.out [FROM [TO]]
 *
 * Without FROM, the program copies itself. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cleat/cleat.h>

enum { CHUNK_BYTES = 16 << 20, WORK_ITEMS = 4096 };

/* cleat_split gives each work-item its share, so no tail is dropped or overrun. */
static const char SOURCE[] = "#include <cleat/strings.h>\n"
                             "kernel void copy(global const uchar *from, global uchar *to, ulong bytes) {\n"
                             "    cleat_span share = cleat_split(bytes);\n"
                             "    for (ulong i = share.begin; i < share.end; i++)\n"
                             "        to[i] = from[i];\n"
                             "}\n";

static char chunk[CHUNK_BYTES], copied[CHUNK_BYTES];

static void require(cleat_status status) {
    if (status != CLEAT_OK) {
        fprintf(stderr, "%s\n", cleat_last_error());
        exit(1);
    }
}

static void require_file(int is_fine, const char *path) {
    if (!is_fine) {
        perror(path);
        exit(1);
    }
}

int main(int argc, char **argv) {
    const char *from_path = argv[argc > 1 ? 1 : 0], *to_path = argc > 2 ? argv[2] : "/dev/null";
    FILE *in = fopen(from_path, "rb");
    require_file(in != NULL, from_path);
    FILE *out = fopen(to_path, "wb");
    require_file(out != NULL, to_path);

    cleat_engine *engine;
    cleat_kernel *copy;
    cl_mem from, to;
    require(cleat_engine_open("opencl", &engine));
    require(cleat_kernel_build(engine, SOURCE, "copy", NULL, &copy));
    require(cleat_buffer_create(engine, NULL, CHUNK_BYTES, &from));
    require(cleat_buffer_create(engine, NULL, CHUNK_BYTES, &to));

    size_t total = 0;
    int differs = 0;
    for (size_t bytes; (bytes = fread(chunk, 1, CHUNK_BYTES, in)) > 0; total += bytes) {
        cleat_arg args[] = {cleat_arg_buffer(from), cleat_arg_buffer(to), cleat_arg_u64(bytes)};
        require(cleat_buffer_write(engine, from, 0, chunk, bytes));
        require(cleat_launch(copy, cleat_range_of(WORK_ITEMS), args, 3));
        require(cleat_buffer_read(engine, to, 0, copied, bytes));
        require_file(fwrite(copied, 1, bytes, out) == bytes, to_path);
        differs |= memcmp(chunk, copied, bytes) != 0;
    }
    require_file(!ferror(in) && fclose(in) == 0, from_path);
    require_file(fclose(out) == 0, to_path);
    printf("copied %zu bytes on %s%s\n", total, cleat_engine_name(engine), differs ? ", wrongly" : "");

    cleat_buffer_release(to);
    cleat_buffer_release(from);
    cleat_kernel_close(copy);
    cleat_engine_close(engine);
    return differs;
}
