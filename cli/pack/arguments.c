#include "pack/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "messages.h"
#include "system.h"

enum { OPTION_REMOVE = FIRST_LONG_OPTION, OPTION_TRAIN, OPTION_RANGE };

static const command_option OPTIONS[] = {
    {'o', "output", "OUT", "write to OUT; several inputs are joined"},
    {'c', "stdout", NULL, "write to standard output"},
    {'f', "force", NULL, "replace existing files; read and write a terminal"},
    {'k', "keep", NULL, "keep the input, which is the default"},
    {OPTION_REMOVE, "rm", NULL, "remove the input once the output is on the disk"},
    {'D', "dict", "DICT", "use a saved dictionary; or a list of words, one a line, to train from"},
    {OPTION_TRAIN, "train", NULL, "save a dictionary for inputs like these to OUT, and pack nothing"},
    {'d', "decompress", NULL, "unpack, under either name"},
    {OPTION_RANGE, "range", "START:LENGTH", "unpack only these bytes, such as 1G:4K, to standard output or OUT"},
    {'t', "test", NULL, "check packed files, and write nothing"},
    {'l', "list", NULL, "print the sizes and dictionaries of packed files"},
    {'q', "quiet", NULL, "show no progress or summary on a terminal"},
    {0},
};

static const command_syntax PACK_SYNTAX = {
    .usage = "pack [FILE]... [OPTION]...",
    .description = "Compresses each FILE to FILE.cleat, with its mode and time, or standard input to standard output.",
    .options = OPTIONS,
    .max_operands = INT_MAX,
};

static const command_syntax UNPACK_SYNTAX = {
    .usage = "unpack [FILE]... [OPTION]...",
    .description = "Restores each FILE.cleat to FILE, with its mode and time, or standard input to standard output.",
    .options = OPTIONS,
    .max_operands = INT_MAX,
};

bool has_packed_suffix(const char *path) {
    const char *name = path + folder_length(path), *dot = strrchr(name, '.');
    return dot && dot > name && strcmp(dot, PACKED_SUFFIX) == 0;
}

/* Reads "4096", "4K", "4KB" or "4KiB", and returns what follows, or NULL. */
static const char *parse_bytes(const char *text, uint64_t *bytes) {
    char *end = NULL;
    errno = 0;
    *bytes = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || errno)
        return NULL;
    uint64_t unit = 1;
    const char *rest = scan_size_unit(end, &unit);
    return __builtin_mul_overflow(*bytes, unit, bytes) ? NULL : rest;
}

static void parse_range(pack_request *request, const char *text) {
    const char *colon = parse_bytes(text, &request->start), *end = NULL;
    request->has_range = true;
    request->length = UINT64_MAX;
    if (colon && *colon == ':')
        end = colon[1] ? parse_bytes(colon + 1, &request->length) : colon + 1;
    if (!end || *end)
        fail("--range takes START:LENGTH in bytes, such as 1000:200, 1G:4K, or 1G: for the rest, not \"%s\"", text);
}

static void set_action(pack_request *request, pack_action action) {
    if (request->action > ACTION_UNPACK && request->action != action)
        fail("-t, -l and --train exclude each other");
    request->action = action;
}

static void set_output(pack_request *request, const char *path) {
    if (request->output_path && strcmp(request->output_path, path) != 0)
        fail("there is one output; give -o or -c, and only once");
    request->output_path = path;
}

static void take_option(pack_request *request, int id) {
    switch (id) {
    case 'o':
    case 'c':
        set_output(request, id == 'o' ? optarg : "-");
        break;
    case 'f':
        request->force = true;
        break;
    case 'k':
    case OPTION_REMOVE:
        request->removes_input = id == OPTION_REMOVE;
        break;
    case 't':
    case 'l':
        set_action(request, id == 't' ? ACTION_TEST : ACTION_LIST);
        break;
    case OPTION_TRAIN:
        set_action(request, ACTION_TRAIN);
        break;
    case 'd':
        if (request->action == ACTION_PACK)
            request->action = ACTION_UNPACK;
        break;
    case 'q':
        request->quiet = true;
        break;
    case 'D':
        if (request->dictionary_path)
            fail("--dict takes one file; join word lists with cat");
        request->dictionary_path = optarg;
        break;
    default:
        parse_range(request, optarg);
    }
}

static bool is_standard(const char *path) {
    return path && strcmp(path, "-") == 0;
}

static void check_request(const pack_request *request) {
    pack_action action = request->action;
    if ((action == ACTION_TEST || action == ACTION_LIST) && request->output_path && !is_standard(request->output_path))
        fail("-t and -l write no file; leave out -o");
    if (action == ACTION_TRAIN && !request->output_path)
        fail("--train needs -o, with a name for the dictionary");
    if (request->has_range && ((action != ACTION_UNPACK && action != ACTION_TEST) || request->path_count > 1))
        fail("--range is for unpacking or testing one file");
    if (request->removes_input && (action > ACTION_UNPACK || request->has_range || is_standard(request->output_path) ||
                                   (request->output_path && request->path_count > 1)))
        fail("--rm needs each input to become a whole file of its own");
    for (size_t i = 0; i < request->path_count; i++)
        if (is_standard(request->paths[i]) && is_standard(request->dictionary_path))
            fail("standard input cannot be both the dictionary and the data");
}

pack_request parse_pack_arguments(int argc, char **argv, pack_action usual) {
    static char *standard_input[] = {"-"};
    const command_syntax *syntax = usual == ACTION_PACK ? &PACK_SYNTAX : &UNPACK_SYNTAX;
    pack_request request = {.action = usual};
    for (int id = 0; (id = next_option(argc, argv, syntax, &request.shared)) != NO_MORE_OPTIONS;)
        take_option(&request, id);
    request.paths = optind < argc ? argv + optind : standard_input;
    request.path_count = optind < argc ? (size_t)(argc - optind) : 1;
    if (request.has_range && !request.output_path)
        request.output_path = "-";
    check_request(&request);
    return request;
}
