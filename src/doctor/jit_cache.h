/* Extensions that torch compiled on demand, and will compile again if they are gone. */
#pragma once

#include "doctor/session.h"

/* Outside ~/.cache, a folder's name is not enough: projects have a torch_extensions of their own,
 * and point TORCH_EXTENSIONS_DIR at their sources. */
bool in_jit_cache(struct doctor *doctor, const char *path);
/* Deletes such a file, and nothing that torch could not make again. */
struct cure fix_cached(struct doctor *doctor, const char *path);
