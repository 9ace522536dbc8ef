/* Packages that ship one file in several builds, and choose among them as they run. */
#pragma once

#include "interpreter/interpreter.h"

/* Whether the file is for another Python, CUDA or torch than the environment's. */
bool is_unused_variant(struct arena *arena, const struct interpreter *interpreter,
                       const char *path);
