/* Finds what is wrong with binaries, Python environments, this machine and this shell. It only
 * reads: nothing that it inspects is run, imported or loaded. */
#pragma once

#include "catalog/catalog.h"
#include "doctor/checkup.h"

/* Fails if a path is missing, or if none of them can be checked. */
MUST_CHECK struct error *doctor_run(const struct context *ctx, struct catalog *catalog,
                                    const struct doctor_request *request, struct checkup *checkup);
