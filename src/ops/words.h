/* From words as people type them to specs: `cudnn 9`, `cu124`, `cuda@12.4`,
 * "torch=2.4 cuda=12.1". */
#pragma once

#include "catalog/catalog.h"
#include "model/stack.h"

/* Appends the specs. A version after a name is that package's, unless only CUDA has such a
 * release: `torch 12.1` is torch and CUDA 12.1. Where both have it, `notes` says how it
 * was read. */
MUST_CHECK struct error *words_to_specs(struct arena *arena, struct catalog *catalog,
                                        const struct strlist *words, struct specs *specs,
                                        struct notes *notes);

/* For a command that deletes, which must not guess. A version after a name is always that
 * package's, and a second one, which could be anybody's, is an error. */
MUST_CHECK struct error *words_to_narrowest_specs(struct arena *arena, struct catalog *catalog,
                                                  const struct strlist *words, struct specs *specs);
