/* The candidates of one round of the search, with what each costs. */
#pragma once

#include "solve/problem.h"
#include "solve/sat.h"

enum { PLACE_LEVELS = 3, DISTANCE_LEVELS = 10 };

struct usable_toolkit {
    const struct toolkit *toolkit;
    unsigned caveats;
    int place; /* Lower for a better place on disk. */
    long major;
    bool reached; /* Every framework so far has a build for it. */
    int option;
};

struct usable_toolkits {
    VEC_OF(struct usable_toolkit);
};

/* A build, with the toolkits that suit it equally well. */
struct fit {
    const struct build *build;
    unsigned caveats;
    int distance, option;
    struct option_ids toolkits; /* Indexes into `usable`. */
};

struct fits {
    VEC_OF(struct fit);
};

struct shortlist {
    const struct problem *problem;
    struct usable_toolkits usable;
    struct fits fits[PACKAGE_COUNT];
};

/* Has libsolv choose the best of them, and the components that go with those. */
bool shortlist_solve(const struct shortlist *shortlist, bool allow_caveats,
                     struct selection *selection);
