/* Finds an nvcc as builds do, and reads what it is. */
#pragma once

#include "doctor/session.h"

struct nvcc {
    const char *path;
    const char *series;                 /* NULL if it is unknown. */
    const struct cuda_release *release; /* NULL if the catalog lacks it. */
    bool is_wrapped;                    /* A shim's or Debian's script chooses its GCC. */
    const char *refusal;                /* Why it compiles nothing, as a shim's may; or NULL. */
};

/* Accepts NULL. */
struct nvcc read_nvcc(struct doctor *doctor, const char *path);

/* These give NULL if there is none. */
const char *nvcc_in(struct arena *arena, const char *toolkit);
const char *nvcc_on_path(const struct doctor *doctor);
/* The variable that names a toolkit. */
const char *home_variable(const struct doctor *doctor);
