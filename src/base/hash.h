/* Names for content. None is proof against an adversary. */
#pragma once

#include "base/str.h"

#include <stdint.h>

/* 16 hexadecimal digits that name some content. Stored folders are named by it. */
const char *content_name(struct arena *arena, const void *bytes, size_t length);
/* The number behind that name. Pass 0 to start, or an earlier result to go on. */
uint64_t content_hash(uint64_t hash, const void *bytes, size_t length);
/* Many times quicker on long content. It shows damage to a cache, and may change
 * between releases. */
uint64_t checksum(const void *bytes, size_t length);
