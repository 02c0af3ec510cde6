#include "runtime/programs/parameter.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/buffer.h"
#include "runtime/driver.h"

enum { KERNEL, NAME, TYPE, SPACE, ACCESS, QUALIFIERS, FIELD_COUNT };

static const struct {
    const char *name;
    size_t bytes;
    bool is_float;
} SCALARS[] = {{"char", 1, false}, {"uchar", 1, false}, {"short", 2, false}, {"ushort", 2, false},
               {"int", 4, false},  {"uint", 4, false},  {"long", 8, false},  {"ulong", 8, false},
               {"half", 2, true},  {"float", 4, true},  {"double", 8, true}};

/* What follows a scalar's name in a type's name, as the number of lanes that it has room for. */
static size_t lanes_of(const char *suffix) {
    static const struct {
        const char *suffix;
        size_t lanes;
    } VECTORS[] = {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}};
    for (size_t i = 0; i < sizeof VECTORS / sizeof *VECTORS; i++)
        if (strcmp(suffix, VECTORS[i].suffix) == 0)
            return VECTORS[i].lanes;
    return 0;
}

static void classify(cleat_parameter *parameter) {
    for (size_t i = 0; i < sizeof SCALARS / sizeof *SCALARS; i++) {
        size_t length = strlen(SCALARS[i].name);
        if (strncmp(parameter->type, SCALARS[i].name, length) != 0)
            continue;
        size_t lanes = lanes_of(parameter->type + length);
        parameter->bytes = lanes * SCALARS[i].bytes;
        parameter->is_integer = lanes == 1 && !SCALARS[i].is_float;
        parameter->is_float = lanes == 1 && SCALARS[i].is_float;
    }
}

void cleat_parameters_parse(char *table, const char *kernel, cleat_parameter *parameters, size_t count) {
    for (char *line; count && (line = strsep(&table, "\n"));) {
        char *fields[FIELD_COUNT];
        for (size_t i = 0; i < FIELD_COUNT; i++)
            fields[i] = strsep(&line, "\t");
        if (!fields[QUALIFIERS] || strcmp(fields[KERNEL], kernel) != 0)
            continue;
        *parameters = (cleat_parameter){.name = fields[NAME],
                                        .type = fields[TYPE],
                                        .space = (cl_uint)strtoul(fields[SPACE], NULL, 10),
                                        .is_image = strncmp(fields[TYPE], "image", strlen("image")) == 0 &&
                                                    strtoul(fields[ACCESS], NULL, 10) != CL_KERNEL_ARG_ACCESS_NONE};
        classify(parameters++);
        count--;
    }
}

static const char *describe(const cleat_arg *arg) {
    if (arg->kind == CLEAT_ARG_NUMBER)
        return cleat_type_name(arg->type);
    return arg->kind == CLEAT_ARG_BUFFER ? "a buffer" : arg->kind == CLEAT_ARG_LOCAL ? "local memory" : "bytes";
}

static cleat_status check_alone(const cleat_arg *arg) {
    if ((unsigned)arg->kind > CLEAT_ARG_LOCAL ||
        (arg->kind == CLEAT_ARG_NUMBER && arg->bytes != cleat_type_size(arg->type)) ||
        (arg->kind == CLEAT_ARG_BUFFER && arg->bytes != sizeof(cl_mem)))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "got something that no cleat_arg_ function made");
    if ((arg->kind == CLEAT_ARG_BUFFER || arg->kind == CLEAT_ARG_BYTES) && !arg->value.address)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "got NULL");
    if (arg->bytes == 0)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "got a size of 0");
    return CLEAT_OK;
}

/* A number may have the other sign, as in C. A typedef's size is not known here, and is left to the driver. */
static bool fits(const cleat_parameter *parameter, const cleat_arg *arg) {
    if (parameter->space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return arg->kind == CLEAT_ARG_LOCAL;
    if (parameter->space != CL_KERNEL_ARG_ADDRESS_PRIVATE || parameter->is_image)
        return arg->kind == CLEAT_ARG_BUFFER;
    if (arg->kind != CLEAT_ARG_NUMBER)
        return arg->kind == CLEAT_ARG_BYTES;
    if (strcmp(parameter->type, "sampler_t") == 0)
        return false;
    bool is_float = arg->type == CLEAT_F32 || arg->type == CLEAT_F64;
    return !parameter->bytes ||
           (arg->bytes == parameter->bytes && (is_float ? parameter->is_float : parameter->is_integer));
}

cleat_status cleat_parameter_check(const cleat_parameter *parameter, const cleat_arg *arg, cl_context context) {
    cleat_status status = check_alone(arg);
    if (status != CLEAT_OK || !parameter->type)
        return status;
    if (!fits(parameter, arg))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "got %s", describe(arg));
    if (arg->kind == CLEAT_ARG_BYTES && parameter->bytes && arg->bytes != parameter->bytes)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "got %zu bytes, and takes %zu", arg->bytes, parameter->bytes);
    if (arg->kind != CLEAT_ARG_BUFFER || parameter->is_image)
        return CLEAT_OK;
    size_t bytes;
    cl_mem_flags flags;
    return cleat_buffer_inspect(context, arg->value.buffer, "the buffer", &bytes, &flags);
}
