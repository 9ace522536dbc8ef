/* The packages that a log lists: lines of pip list, pip freeze, conda list and
 * environment reports. */
#pragma once

#include "catalog/catalog.h"
#include "python/records.h"

struct listing;

/* A package of the catalog's, as the log gives it. `record.name` is normalized. */
struct listed {
    const struct package *package;
    struct record record;
    bool from_conda;
    bool imported; /* The version is the one that Python reported, not an installer. */
    bool disputed; /* The log gives two, as when its writer tried both. */
};

struct listeds {
    VEC_OF(struct listed);
};

struct listing *listing_start(struct arena *arena, struct catalog *catalog);
/* Takes one of the reader's lines. `length` leaves out the newline that ends it. */
void listing_take_line(struct listing *listing, const char *line, size_t length);
/* For a version that a pattern found, which Python reported. */
void listing_take_imported(struct listing *listing, const char *name, const char *version);
/* One for each name. */
struct listeds listing_finish(const struct listing *listing);
