#include "base/hash.h"

#include <inttypes.h>
#include <string.h>

uint64_t content_hash(uint64_t hash, const void *bytes, size_t length)
{
    hash = hash ? hash : 0xcbf29ce484222325U; /* FNV-1a */
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    return hash;
}

const char *content_name(struct arena *arena, const void *bytes, size_t length)
{
    return str_format(arena, "%016" PRIx64, content_hash(0, bytes, length));
}

static uint64_t mix(uint64_t sum, uint64_t word)
{
    sum = (sum ^ word) * 0x9E3779B97F4A7C15U;
    return sum ^ sum >> 29;
}

uint64_t checksum(const void *bytes, size_t length)
{
    /* Separate lanes let the multiplications overlap. */
    enum { LANES = 4 };
    uint64_t sums[LANES] = {0}, words[LANES];
    const char *at = bytes;
    for (size_t blocks = length / sizeof words; blocks; blocks--, at += sizeof words) {
        memcpy(words, at, sizeof words);
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] = mix(sums[lane] + 1, words[lane]);
    }
    uint64_t sum = content_hash(0, at, length % sizeof words);
    for (int lane = 0; lane < LANES; lane++)
        sum = mix(sum, sums[lane]);
    return sum;
}
