#include <stdio.h>
#include <string.h>

#include <cleat/cleat.h>

#include "commands.h"
#include "messages.h"
#include "system.h"

typedef struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} command;

static const command COMMANDS[] = {
    {"sort", command_sort, "sort the numbers in a text, raw or .npy file"},
    {"check", command_check, "build an OpenCL C file, and list its errors or its kernels"},
    {"match", command_match, "find the words of a list in texts, as grep -F does"},
    {"pack", command_pack, "compress FILE to FILE.cleat"},
    {"unpack", command_unpack, "restore all or part of a packed file, test it, or list it"},
    {"devices", command_devices, "list the engines that work can run on"},
    {"doctor", command_doctor, "test each engine, and say why a GPU is not usable"},
    {NULL, NULL, NULL},
};

static int print_help(void) {
    puts("Usage: cleat COMMAND [OPTION]...\n"
         "Fast primitives on a GPU, or on the CPU's vector units when there is none.\n\n"
         "Commands:");
    for (const command *entry = COMMANDS; entry->name; entry++)
        printf("  %-10s %s\n", entry->name, entry->summary);
    puts("\n'cleat COMMAND --help' lists a command's options. 'cleat --version' prints the version.");
    return 0;
}

static const command *find_command(const char *name) {
    for (const command *entry = COMMANDS; entry->name; entry++)
        if (strcmp(name, entry->name) == 0)
            return entry;
    if (name[0] == '-')
        fail("a command must come before \"%s\"; 'cleat --help' lists them", name);
    fail("there is no command \"%s\"; 'cleat --help' lists them", name);
}

static int run(int argc, char **argv) {
    if (argc < 2)
        fail("name a command; 'cleat --help' lists them");
    const char *word = argv[1];
    if (strcmp(word, "help") == 0 && argc > 2)
        return find_command(argv[2])->run(2, (char *[]){argv[2], "--help", NULL});
    if (strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        return print_help();
    if (strcmp(word, "--version") == 0) {
        printf("cleat %s\n", cleat_version());
        return 0;
    }
    return find_command(word)->run(argc - 1, argv + 1);
}

int main(int argc, char **argv) {
    prepare_process(&argc, &argv);
    int status = run(argc, argv);
    flush_standard_output();
    return status;
}
