/* How calls fail. The library never prints, exits or aborts: it returns a status, and keeps a message. */
#ifndef CLEAT_STATUS_H
#define CLEAT_STATUS_H

#include <cleat/types.h>

/* Later releases may add values. */
typedef enum cleat_status {
    CLEAT_OK = 0,
    CLEAT_ERROR_ARGUMENT,    /* the call was refused, and changed nothing */
    CLEAT_ERROR_MEMORY,      /* host or device memory ran out, or a cap on it was reached */
    CLEAT_ERROR_NO_DEVICE,   /* no usable device fits the selector */
    CLEAT_ERROR_UNSUPPORTED, /* the engine cannot do this */
    CLEAT_ERROR_BUILD,       /* a kernel did not compile; the message holds the compiler's log */
    CLEAT_ERROR_DRIVER,      /* an OpenCL call failed; see cleat_last_driver_error */
    CLEAT_ERROR_CALLBACK,    /* a function of the caller's reported failure */
    CLEAT_ERROR_FILE,        /* a file could not be read */
    CLEAT_ERROR_DATA         /* saved or packed bytes are damaged, from a later release or for another dictionary */
} cleat_status;

/* The cause of this thread's latest failure. Never NULL; valid until the thread next calls Cleat. */
CLEAT_API const char *cleat_last_error(void);

/* OpenCL's code for this thread's latest failure, or 0 if the failure did not come from a driver. */
CLEAT_API int cleat_last_driver_error(void);

#endif
