#include "base/set.h"

static uint64_t *slot_for(const struct set *set, uint64_t hash)
{
    for (size_t index = (size_t)((hash * UINT64_C(0x9E3779B97F4A7C15)) >> 32);; index++) {
        uint64_t *slot = &set->slots[index & (set->capacity - 1)];
        if (!*slot || *slot == hash)
            return slot;
    }
}

bool set_add(struct arena *arena, struct set *set, uint64_t hash)
{
    if (set->count * 2 >= set->capacity) {
        struct set larger = {.count = set->count, .capacity = set->count ? set->capacity * 4 : 32};
        larger.slots = ARENA_ARRAY(arena, uint64_t, larger.capacity);
        for (size_t i = 0; i < set->capacity; i++)
            if (set->slots[i])
                *slot_for(&larger, set->slots[i]) = set->slots[i];
        *set = larger;
    }
    /* Zero marks an empty slot. */
    hash += !hash;
    uint64_t *slot = slot_for(set, hash);
    bool is_new = !*slot;
    set->count += is_new;
    *slot = hash;
    return is_new;
}
