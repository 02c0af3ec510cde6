/* cleat devices: the engines, as a table or as JSON. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cleat/cleat.h>

#include "commands.h"
#include "json.h"
#include "messages.h"
#include "options.h"

enum { OPTION_JSON = FIRST_LONG_OPTION };

static const command_syntax SYNTAX = {
    .usage = "devices [--json]",
    .description = "Lists the engines that work can run on. --device takes an index, a kind, or part of a name.",
    .options = (const command_option[]){{OPTION_JSON, "json", NULL, "print JSON, with every detail"}, {0}},
};

static const char *kind_name(cleat_device_kind kind) {
    static const char *const NAMES[] = {[CLEAT_DEVICE_HOST] = "host",
                                        [CLEAT_DEVICE_GPU] = "gpu",
                                        [CLEAT_DEVICE_OPENCL_CPU] = "opencl-cpu",
                                        [CLEAT_DEVICE_OTHER] = "other"};
    return NAMES[kind];
}

static void print_json_string(const char *text) {
    buffer quoted = {0};
    append_json_string(&quoted, text, strlen(text));
    fwrite(quoted.bytes, 1, quoted.size, stdout);
    buffer_free(&quoted);
}

static void print_json_device(size_t index, const cleat_device_info *device) {
    const char *const fields[][2] = {{"kind", kind_name(device->kind)}, {"name", device->name},
                                     {"vendor", device->vendor},        {"platform", device->platform},
                                     {"version", device->version},      {"driver", device->driver}};
    printf("    {\n      \"index\": %zu,\n", index);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        printf("      \"%s\": ", fields[i][0]);
        print_json_string(fields[i][1]);
        puts(",");
    }
    printf("      \"compute_units\": %u,\n", device->compute_units);
    printf("      \"memory_bytes\": %" PRIu64 ",\n", device->memory_bytes);
    printf("      \"max_allocation_bytes\": %" PRIu64 "\n    }", device->max_allocation_bytes);
}

static void print_json(size_t first, size_t end) {
    printf("{\n  \"devices\": [");
    for (size_t i = first; i < end; i++) {
        puts(i > first ? "," : "");
        print_json_device(i, cleat_device_at(i));
    }
    printf("\n  ],\n  \"problems\": [");
    for (size_t i = 0; cleat_device_problem_at(i); i++) {
        printf("%s\n    ", i > 0 ? "," : "");
        print_json_string(cleat_device_problem_at(i));
    }
    puts(cleat_device_problem_at(0) ? "\n  ]\n}" : "]\n}");
}

static void print_on_one_line(const char *text) {
    for (; *text; text++)
        putchar((unsigned char)*text < ' ' ? ' ' : *text);
}

static void print_table(size_t first, size_t end, bool verbose) {
    printf("%5s  %-10s  %5s  %10s  %s\n", "index", "kind", "units", "memory", "name");
    for (size_t i = first; i < end; i++) {
        const cleat_device_info *device = cleat_device_at(i);
        printf("%5zu  %-10s  %5u  %6.1f GiB  ", i, kind_name(device->kind), device->compute_units,
               (double)device->memory_bytes / (1 << 30));
        print_on_one_line(device->name);
        const char *const details[] = {verbose || i == 0 ? device->version : "", device->platform,
                                       verbose ? device->driver : ""};
        for (size_t d = 0; d < sizeof details / sizeof *details; d++) {
            printf("%s", *details[d] ? ", " : "");
            print_on_one_line(details[d]);
        }
        putchar('\n');
    }
    flush_standard_output();
    for (size_t i = 0; verbose && cleat_device_problem_at(i); i++)
        notice("%s", cleat_device_problem_at(i));
    if (!verbose && cleat_device_problem_at(0))
        puts("\nIf a device is missing, 'cleat doctor' says why.");
}

/* The index of the device that --device names; `count` for auto, which stands for them all. */
static size_t index_of_choice(const shared_options *shared, size_t count) {
    cleat_engine *engine = open_engine(shared);
    char *rest = NULL;
    size_t index = strtoul(shared->device, &rest, 10);
    if (*rest || index >= count)
        for (index = 0; index < count && strcmp(cleat_device_at(index)->name, cleat_engine_name(engine)) != 0;)
            index++;
    cleat_engine_close(engine);
    return index;
}

int command_devices(int argc, char **argv) {
    shared_options shared = {0};
    bool json = false;
    while (next_option(argc, argv, &SYNTAX, &shared) == OPTION_JSON)
        json = true;

    size_t first = 0, end = 0;
    while (cleat_device_at(end))
        end++;
    size_t chosen = shared.device ? index_of_choice(&shared, end) : end;
    if (chosen < end) {
        first = chosen;
        end = chosen + 1;
    }
    if (json)
        print_json(first, end);
    else
        print_table(first, end, shared.verbose);
    return 0;
}
