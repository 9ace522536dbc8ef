/* Finds every pattern's anchor in one pass (Aho-Corasick), whatever its spacing and letter case.
 * Only there is a whole pattern tried. */
#pragma once

#include "catalog/patterns.h"

struct anchors;

struct anchor_listener {
    /* `end` is just past the anchor's last character. */
    void (*found)(void *receiver, size_t pattern, const char *end);
    void *receiver;
};

struct anchors *anchors_build(struct arena *arena, const struct patterns *patterns);
/* `state` starts at zero, and lets the next call go on where this one stops. */
void anchors_scan(const struct anchors *anchors, uint32_t *state, const char *text, const char *end,
                  struct anchor_listener listener);
