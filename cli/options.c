#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "messages.h"

enum { MAX_OPTIONS = 64, HELP_COLUMN = 29 };
enum { OPTION_DEVICE = 1024, OPTION_THREADS, OPTION_VERBOSE, OPTION_HELP };

static const command_option SHARED_OPTIONS[] = {
    {OPTION_DEVICE, "device", "NAME", "auto, host, gpu, opencl-cpu, opencl, an index, or part of a name"},
    {OPTION_THREADS, "threads", "N", "use at most N host threads"},
    {OPTION_VERBOSE, "verbose", NULL, "say more about the work"},
    {OPTION_HELP, "help", NULL, "show this help"},
    {0},
};

typedef struct getopt_tables {
    struct option names[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 2];
    size_t name_count;
} getopt_tables;

static int value_rule(const command_option *option) {
    if (!option->value)
        return no_argument;
    return option->value[0] == '[' ? optional_argument : required_argument;
}

static void add_options(getopt_tables *tables, const command_option *option) {
    for (; option && option->id && tables->name_count < MAX_OPTIONS; option++) {
        tables->names[tables->name_count++] = (struct option){option->name, value_rule(option), NULL, option->id};
        if (option->id >= FIRST_LONG_OPTION)
            continue;
        char *letter = strchr(tables->letters, '\0');
        letter[0] = (char)option->id;
        letter[1] = option->value ? ':' : '\0';
    }
}

static void print_options(const command_option *option) {
    for (; option && option->id; option++) {
        int columns = option->id < FIRST_LONG_OPTION ? printf("  -%c, ", option->id) : printf("      ");
        columns += printf("--%s%s%s", option->name, value_rule(option) == required_argument ? " " : "",
                          option->value ? option->value : "");
        printf("%*s%s\n", columns < HELP_COLUMN ? HELP_COLUMN - columns : 1, "", option->help);
    }
}

static _Noreturn void print_help(const command_syntax *syntax) {
    printf("Usage: cleat %s\n%s\n\nOptions:\n", syntax->usage, syntax->description);
    print_options(syntax->options);
    print_options(SHARED_OPTIONS);
    flush_standard_output();
    exit(0);
}

static size_t parse_threads(const char *text) {
    char *end = NULL;
    errno = 0;
    long threads = strtol(text, &end, 10);
    if (errno || *end || threads < 1)
        fail("--threads takes a whole number from 1 up, not \"%s\"", text);
    return (size_t)threads;
}

static _Noreturn void refuse_option(char **argv, const getopt_tables *tables) {
    for (size_t i = 0; i < tables->name_count; i++)
        if (tables->names[i].val == optopt)
            fail("--%s %s; see 'cleat %s --help'", tables->names[i].name,
                 tables->names[i].has_arg ? "needs a value" : "takes no value", argv[0]);
    if (optopt)
        fail("unknown option -%c; see 'cleat %s --help'", optopt, argv[0]);
    const char *word = argv[optind - 1];
    for (size_t i = 0; i < tables->name_count; i++)
        if (strncmp(tables->names[i].name, word + strlen("--"), strcspn(word + strlen("--"), "=")) == 0)
            fail("%s is short for more than one option; see 'cleat %s --help'", word, argv[0]);
    fail("unknown option %s; see 'cleat %s --help'", word, argv[0]);
}

int next_option(int argc, char **argv, const command_syntax *syntax, shared_options *shared) {
    getopt_tables tables = {.letters = ":"};
    add_options(&tables, SHARED_OPTIONS);
    add_options(&tables, syntax->options);
    for (;;) {
        int id = getopt_long(argc, argv, tables.letters, tables.names, NULL);
        switch (id) {
        case OPTION_DEVICE:
            shared->device = optarg;
            break;
        case OPTION_THREADS:
            shared->threads = parse_threads(optarg);
            break;
        case OPTION_VERBOSE:
            shared->verbose = true;
            break;
        case OPTION_HELP:
            print_help(syntax);
        case ':':
        case '?':
            refuse_option(argv, &tables);
        case NO_MORE_OPTIONS:
            if (argc - optind > syntax->max_operands)
                fail("unexpected argument \"%s\"; usage: cleat %s", argv[optind + syntax->max_operands], syntax->usage);
            return id;
        default:
            return id;
        }
    }
}

cleat_engine *open_engine(const shared_options *shared) {
    cleat_engine *engine = NULL;
    require_ok(cleat_engine_open(shared->device, &engine));
    if (shared->threads)
        require_ok(cleat_engine_set_limit(engine, CLEAT_LIMIT_THREADS, shared->threads));
    return engine;
}

size_t engine_threads(cleat_engine *engine) {
    size_t threads = 1;
    require_ok(cleat_engine_get_limit(engine, CLEAT_LIMIT_THREADS, &threads));
    return threads;
}

bool is_named_device(cleat_engine *engine) {
    return strcmp(cleat_engine_name(engine), "auto") != 0 && strcmp(cleat_engine_name(engine), "host") != 0;
}

const char *scan_size_unit(const char *text, uint64_t *bytes) {
    static const char PREFIXES[] = "KMGT";
    const char *prefix = *text ? strchr(PREFIXES, toupper((unsigned char)*text)) : NULL;
    *bytes = prefix ? UINT64_C(1) << 10 * (prefix - PREFIXES + 1) : 1;
    if (prefix)
        text += strncasecmp(text + 1, "iB", 2) == 0 ? 2 : 1;
    return text + (toupper((unsigned char)*text) == 'B');
}
