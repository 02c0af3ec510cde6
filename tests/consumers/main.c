/* A user's program: a sort, a match and a kernel. */
#include <stdio.h>
#include <stdlib.h>

#include <cleat/cleat.h>

static void check(cleat_status status) {
    if (status != CLEAT_OK) {
        fprintf(stderr, "%s\n", cleat_last_error());
        exit(1);
    }
}

int main(void) {
    int32_t values[] = {3, 1, 2};
    check(cleat_sort(NULL, values, 3, CLEAT_I32, 0));

    cleat_string_table *words;
    cleat_matcher *matcher;
    uint64_t matches;
    check(cleat_string_table_split_lines("he\nshe\n", 7, &words));
    check(cleat_matcher_compile(words, 0, &matcher));
    check(cleat_match_count(NULL, matcher, "ushers", 6, CLEAT_MATCH_ALL, 0, &matches, NULL));
    cleat_matcher_close(matcher);
    cleat_string_table_close(words);

    cleat_engine *engine;
    cleat_kernel *twice;
    cl_mem data;
    check(cleat_engine_open("opencl", &engine));
    check(cleat_kernel_build(engine, "kernel void twice(global int *p) { p[get_global_id(0)] *= 2; }", "twice", NULL,
                             &twice));
    check(cleat_buffer_create(engine, values, sizeof values, &data));
    check(cleat_launch(twice, cleat_range_of(3), (cleat_arg[]){cleat_arg_buffer(data)}, 1));
    check(cleat_buffer_read(engine, data, 0, values, sizeof values));
    cleat_buffer_release(data);
    cleat_kernel_close(twice);
    cleat_engine_close(engine);

    printf("[%d, %d, %d] and %d matches\n", values[0], values[1], values[2], (int)matches);
    return 0;
}
