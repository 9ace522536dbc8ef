/* A set of hashes. It starts zeroed. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

struct set {
    uint64_t *slots;
    size_t count, capacity;
};

/* Says whether it was new. */
bool set_add(struct arena *arena, struct set *set, uint64_t hash);
