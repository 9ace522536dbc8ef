/* The part of CUDA's driver API that the probe calls, declared here so that it builds with
 * no CUDA. */
#pragma once

#include "probe/probe.h"

typedef unsigned long long device_pointer;

struct driver_calls {
    int (*init)(unsigned flags);
    int (*version)(int *version);
    int (*device_count)(int *count);
    int (*device)(int *device, int ordinal);
    int (*device_name)(char *name, int length, int device);
    int (*device_attribute)(int *value, int attribute, int device);
};

struct driver {
    struct probe *probe;
    void *library;
    struct driver_calls call;
    int device_count;
};

/* cudart gives these two the same numbers. */
enum { STATUS_OUT_OF_MEMORY = 2, STATUS_UNAVAILABLE = 46 };

/* Sets `probe->driver`, unless an earlier job has. Having no driver or GPU is an error that also
 * sets "no_gpu". */
MUST_CHECK struct error *driver_start(struct probe *probe);
/* Turns a driver call's status into an error, or NULL. */
MUST_CHECK struct error *driver_check(const struct driver *driver, const char *call, int status);
/* Sets the answer's "busy", if the status speaks of the GPU's other users and not of the stack. */
void driver_note_busy(struct probe *probe, int status);
