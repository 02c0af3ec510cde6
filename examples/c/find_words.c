/* For each position of a text, finds which string of a table starts there: the longest, if several do.
 *
 *   cc find_words.c -lcleat */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cleat/cleat.h>

static const char SOURCE[] = "#include <cleat/strings.h>\n"
                             "kernel void find(global const cleat_strings *words, global const uchar *bytes, ulong "
                             "length, global int *found) {\n"
                             "    cleat_string text = cleat_string_of(bytes, length);\n"
                             "    size_t position = get_global_id(0);\n"
                             "    int best = -1;\n"
                             "    for (int k = 0; k < cleat_strings_count(words); k++) {\n"
                             "        cleat_string word = cleat_strings_at(words, k);\n"
                             "        if (cleat_string_occurs_at(word, text, position) &&\n"
                             "            (best < 0 || word.length > cleat_strings_at(words, best).length))\n"
                             "            best = k;\n"
                             "    }\n"
                             "    found[position] = best;\n"
                             "}\n";

static const char *const WORDS[] = {"sea", "seashore", "she", "shells"};
static const char TEXT[] = "she sells seashells by the seashore";
enum { WORD_COUNT = sizeof WORDS / sizeof *WORDS, TEXT_BYTES = sizeof TEXT - 1 };

static void require(cleat_status status) {
    if (status != CLEAT_OK) {
        fprintf(stderr, "%s\n", cleat_last_error());
        exit(1);
    }
}

int main(void) {
    cleat_engine *engine;
    cleat_kernel *find;
    cleat_string_table *table;
    cl_mem words, text, found;
    int32_t word_at[TEXT_BYTES];
    require(cleat_engine_open("opencl", &engine));
    require(cleat_kernel_build(engine, SOURCE, "find", NULL, &find));
    require(cleat_string_table_create(WORDS, NULL, WORD_COUNT, &table));
    require(cleat_string_table_upload(engine, table, &words));
    require(cleat_buffer_create(engine, TEXT, TEXT_BYTES, &text));
    require(cleat_buffer_create(engine, NULL, sizeof word_at, &found));

    cleat_arg args[] = {cleat_arg_buffer(words), cleat_arg_buffer(text), cleat_arg_u64(TEXT_BYTES),
                        cleat_arg_buffer(found)};
    require(cleat_launch(find, cleat_range_of(TEXT_BYTES), args, 4));
    require(cleat_buffer_read(engine, found, 0, word_at, sizeof word_at));

    char report[TEXT_BYTES * 16] = "";
    for (int position = 0, used = 0; position < TEXT_BYTES; position++)
        if (word_at[position] >= 0)
            used += snprintf(report + used, sizeof report - used, " %d:%s", position, WORDS[word_at[position]]);
    printf("\"%s\" has%s\n", TEXT, report);

    cleat_buffer_release(found);
    cleat_buffer_release(text);
    cleat_buffer_release(words);
    cleat_string_table_close(table);
    cleat_kernel_close(find);
    cleat_engine_close(engine);
    return strcmp(report, " 0:she 10:sea 13:shells 27:seashore") != 0;
}
