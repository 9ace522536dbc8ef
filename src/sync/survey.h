/* Learns from uv which wheels of the catalog a project pulls in through other packages. */
#pragma once

#include "sync/attempt.h"

struct search {
    struct sync *sync;
    struct arena *arena;
    struct specs specs;  /* What must hold. */
    struct specs wishes; /* What uv would take by itself. Each holds if it can. */
    struct strlist passed_over;
    struct attempt first_conflict;
    size_t conflicts;
    struct notes notes;
};

bool specs_name_kind(const struct specs *specs, bool (*is_kind)(const struct package *));
/* The wheel of the catalog that this distribution calls for, if `specs` name it not yet;
 * or NULL. */
const struct package *wheel_pulled_in(struct sync *sync, const struct specs *specs,
                                      const char *name);
/* A companion that is not pinned would come from PyPI, built for another CUDA. Says whether the
 * specs have grown. */
bool pull_in_wheels(struct search *search, const struct attempt *attempt);

bool is_worth_a_survey(const struct search *search);
/* Lets uv choose freely, to see which framework the other packages want. Given our pin at once, it
 * would go back to a release of theirs that is old enough to allow any. */
MUST_CHECK struct error *survey(struct search *search, struct attempt *attempt);
