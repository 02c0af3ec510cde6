/* The texts that a command line names, folders and all. */
#ifndef CLEAT_CLI_MATCH_FILES_H
#define CLEAT_CLI_MATCH_FILES_H

#include "arguments.h"
#include "source.h"

/* Returns false to end the walk. */
typedef bool (*text_visitor)(void *context, text_source *source);

/* Visits each text in turn. One that cannot be opened or read is reported, and makes the result false. */
bool visit_texts(const match_request *request, text_visitor visit, void *context);

#endif
