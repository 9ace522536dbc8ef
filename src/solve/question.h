/* Which options a request allows. */
#pragma once

#include "solve/pool.h"

/* A wheel's stage orders its builds as far as their release goes; lower is better. */
enum { STAGE_ABSENT = -1 };

struct stages {
    long first, last;
};

/* What a question holds for one shelf. */
struct part {
    bool is_named;
    struct span span;     /* Of a named wheel: the releases that the bounds of its specs leave. */
    struct stages stages; /* Those that are left open, */
    enum origin worst_origin; /* and the last origin. */
    struct span reach;        /* Of a wheel: the releases that this round can use. */
    struct options offered;
    /* Of a named wheel, once it has been offered: whether the budget left out any of its builds. */
    enum { WALK_NONE, WALK_CUT, WALK_WHOLE } walk;
};

struct question {
    struct arena *arena; /* For this question alone. */
    struct pool *pool;
    const struct request *request;
    struct verdict fresh;
    bool without_caveats;
    const char *named_minor; /* "12.4", if the cuda specs allow only that. */
    bool extension_names_build;
    struct part *parts; /* One for each shelf. */
    unsigned number;
    /* Of the round. */
    size_t budget;
    uint64_t offered; /* A hash of what is. */
    bool cut_short;
    bool takes_any;        /* Any stack will do, so each wheel follows those offered before it. */
    bool awaits_partners;  /* A build was left out for clashing with all that the budget let in. */
    bool limits_framework; /* Some releases of a framework are out of reach, */
    bool reach_is_cut;     /* perhaps only for want of budget. */
    struct needs needs;
};

struct question question_make(struct arena *arena, struct pool *pool,
                              const struct request *request);
struct part *question_part(const struct question *question, const struct shelf *shelf);
/* Leaves only these stages of a wheel open. */
void question_confine(struct question *question, const struct shelf *shelf, struct stages stages);
void question_confine_origin(struct question *question, const struct shelf *shelf,
                             enum origin worst);
long question_stage(const struct question *question, const struct option *option);
/* Whether the specs, the hosts and the open stages admit it, whatever else is in the stack. */
bool question_allows(struct question *question, struct option *option);

struct taker {
    bool (*reads)(struct question *, struct shelf *, size_t release, enum origin); /* NULL: all. */
    bool (*take)(struct question *, struct option *);
};

/* Calls `take` for the shelf's builds, stage by stage, until it has taken some of `budget` stages.
 * Says whether any stage may be left. */
bool question_walk(struct question *question, struct shelf *shelf, size_t budget,
                   const struct taker *taker);
/* As ask_admitted, for a question that has had no round. */
struct options question_admitted(struct question *question, struct shelf *shelf, bool all);
