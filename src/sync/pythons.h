/* The Pythons on this machine, found by their files. Running each would take seconds, and a pyenv
 * shim of a version that is not selected only fails. */
#pragma once

#include "base/context.h"

struct python {
    const char *series, *program;
    bool has_headers; /* Debian keeps Python.h in a package of its own. */
};

struct pythons {
    VEC_OF(struct python);
};

/* Those that cudaenv fetched, uv's, pyenv's and those on PATH, in that order. */
struct pythons pythons_find(const struct context *ctx);
/* One with headers if there is one. NULL if there is none, or none with the headers it
 * must have. */
const struct python *pythons_best(const struct pythons *pythons, const char *series,
                                  bool needs_headers);
/* False unless `program` leads to a CPython 3. */
bool python_inspect(struct arena *arena, const char *program, struct python *python);
