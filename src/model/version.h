/* Dotted numeric versions. Text after the numbers is ignored. */
#pragma once

#include "base/str.h"

/* Whether `text` is only numbers and dots, such as "12.4.1". */
bool version_valid(const char *text);
/* The version that `text` starts with, or NULL, as for a number of ten digits. Accepts NULL. */
const char *version_prefix(struct arena *arena, const char *text);
size_t version_length(const char *version);
/* The component at `index`; a missing one is 0. */
long version_part(const char *version, size_t index);
/* At most the first `length` components. */
const char *version_cut(struct arena *arena, const char *version, size_t length);

/* The first version that does not start with `prefix`: 0.5 for 0.4. */
const char *version_next(struct arena *arena, const char *prefix);
/* Missing components count as zero: 12.4 equals 12.4.0. */
int version_compare(const char *left, const char *right);
/* Compares only the components that both have: 550.54 equals 550.54.14, and 11.8 equals 11.x. */
int version_compare_shared(const char *left, const char *right);
/* Whether `version` begins with all of `prefix`'s components: 1.5.1 does with 1.5, 1.50
 * does not. */
bool version_starts(const char *version, const char *prefix);
/* Inclusive, by shared components. A NULL end is open. */
bool version_between(const char *version, const char *low, const char *high);
/* By shared components. False if either is NULL. */
bool version_is_older(const char *version, const char *floor);
/* Either may be NULL. */
const char *version_max(const char *left, const char *right);

/* CUDA's own numbering, in which 12040 is 12.4. */
const char *cuda_from_number(struct arena *arena, long number);
long cuda_number(const char *cuda);
/* The numbering of cuDNN and NCCL, which grew by a digit: 8906 is 8.9.6, and 90100 is 9.1.0. */
const char *library_version_from_number(struct arena *arena, long number);
/* The version that ends a library's name or path, as in libcudnn.so.8.9.7; or NULL.
 * Accepts NULL. */
const char *library_file_version(struct arena *arena, const char *path);
/* What a GCC is asked for by: "13" for 13.2.0, but "4.9" for 4.9.4. */
const char *gcc_series(struct arena *arena, const char *version);

/* Oldest first. */
void versions_sort(struct arena *arena, struct strlist *versions);
/* For VEC_SORT over strings, or over structs whose first field is their version. */
int version_order(const void *left, const void *right, const void *unused);

/* In items that version_order has sorted, the place of the first that is no older than `version`;
 * or, with `past`, that is newer than all which start with it. */
size_t versions_search(const void *items, size_t count, size_t item_size, const char *version,
                       bool past);
#define VEC_SEARCH(vec, version) \
    versions_search((vec)->items, (vec)->count, sizeof *(vec)->items, (version), false)
#define VEC_SEARCH_PAST(vec, version) \
    versions_search((vec)->items, (vec)->count, sizeof *(vec)->items, (version), true)

/* A compute capability is major * 10 + minor. Reads "8.6", "86", "sm_86", "sm_90a" and
 * "compute_86"; anything else gives 0. */
int sm_parse(const char *text);

struct sm_list {
    VEC_OF(int);
};

bool sm_list_has(const struct sm_list *targets, int sm);

/* Inclusive, by shared components. A NULL end is open. */
struct range {
    const char *low, *high;
};

/* Reads "A..B", "A..", "..B" or "A". NULL gives the range of everything. */
struct range range_parse(struct arena *arena, const char *text);
bool range_holds(struct range range, const char *version);
/* Whether any of the space-separated ranges does, or there are none. */
bool ranges_hold(const char *ranges, const char *version);
bool ranges_overlap(struct range left, struct range right);
/* The part that two overlapping ranges share. */
struct range ranges_meet(struct range left, struct range right);
/* "9.2", "5 to 8", "up to 8" or "11.2 or newer". */
const char *range_text(struct arena *arena, struct range range);
