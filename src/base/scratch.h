/* A private folder under TMPDIR, so that planning needs no CUDAENV_HOME and starts none. */
#pragma once

#include "base/context.h"

struct scratch {
    struct arena *arena;
    const char *path; /* NULL until it is made. */
};

MUST_CHECK struct error *scratch_make(const struct context *ctx, struct scratch *scratch);
void scratch_remove(const struct scratch *scratch);
/* Put DEFER_INTERRUPTS before it. */
#define AUTO_REMOVE __attribute__((cleanup(scratch_remove)))
