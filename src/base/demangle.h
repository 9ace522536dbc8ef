/* C++ symbol names as people write them. */
#pragma once

#include "base/str.h"

/* Gives `symbol` itself if it is not a mangled name. */
const char *demangle(struct arena *arena, const char *symbol);
/* The same, fit for a message. */
const char *demangle_briefly(struct arena *arena, const char *symbol);
