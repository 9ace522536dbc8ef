#include "base/map.h"
#include "base/hash.h"

#include <string.h>

struct map_slot {
    const char *key;
    void *value;
};

static struct map_slot *slot_for(const struct map *map, const char *key)
{
    /* The product's high bits spread keys that differ only in their last characters. */
    size_t index =
        (size_t)((content_hash(0, key, strlen(key)) * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
    for (;; index++) {
        struct map_slot *slot = &map->slots[index & (map->capacity - 1)];
        if (!slot->key || strcmp(slot->key, key) == 0)
            return slot;
    }
}

void *map_get(const struct map *map, const char *key)
{
    return map->count ? slot_for(map, key)->value : NULL;
}

void map_put(struct arena *arena, struct map *map, const char *key, void *value)
{
    if (map->count * 2 >= map->capacity) {
        struct map larger = {.count = map->count, .capacity = map->count ? map->capacity * 2 : 16};
        larger.slots = ARENA_ARRAY(arena, struct map_slot, larger.capacity);
        for (size_t i = 0; i < map->capacity; i++)
            if (map->slots[i].key)
                *slot_for(&larger, map->slots[i].key) = map->slots[i];
        *map = larger;
    }
    struct map_slot *slot = slot_for(map, key);
    map->count += !slot->key;
    *slot = (struct map_slot){key, value};
}
