/* A hash table from strings to pointers. It starts zeroed, and does not copy its keys. */
#pragma once

#include "base/str.h"

struct map {
    struct map_slot *slots;
    size_t count, capacity;
};

/* NULL if the key is missing. */
void *map_get(const struct map *map, const char *key);
void map_put(struct arena *arena, struct map *map, const char *key, void *value);
