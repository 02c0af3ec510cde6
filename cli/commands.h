/* The subcommands. Each gets the arguments from its own name on, and returns the exit status. */
#ifndef CLEAT_CLI_COMMANDS_H
#define CLEAT_CLI_COMMANDS_H

int command_check(int argc, char **argv);
int command_devices(int argc, char **argv);
int command_doctor(int argc, char **argv);
int command_match(int argc, char **argv);
int command_pack(int argc, char **argv);
int command_sort(int argc, char **argv);
int command_unpack(int argc, char **argv);

#endif
