/* The candidates of every package and what each needs of the others: all that holds whatever is
 * asked. Candidates join as questions reach them, so a command pays only for those. */
#pragma once

#include "rules/rules.h"
#include "solve/request.h"
#include "solve/sat.h"

struct options {
    VEC_OF(struct option *);
};

/* Any one of the options meets it. */
struct need {
    int id;
    struct options options;
    const struct prerequisite *prerequisite; /* If it comes from one. */
    const struct shelf *shelf;               /* Of all its options; NULL for a feature. */
    /* Numbers of the last question that found it possible or not, and of the last round with it. */
    unsigned possible_in, impossible_in, round;
    /* What has_partner remembers of it. */
    struct partners *partners;
    unsigned partners_round, mark;
    bool has_marked;
};

struct needs {
    VEC_OF(struct need *);
};

/* Who made a build, best first. A better one wins, whatever its release. */
enum origin { ORIGIN_MAKERS, ORIGIN_THIRD_PARTY, ORIGIN_FALLBACK };

static inline enum origin origin_of_rank(enum build_rank rank)
{
    return rank >= RANK_FALLBACK      ? ORIGIN_FALLBACK
           : rank == RANK_THIRD_PARTY ? ORIGIN_THIRD_PARTY
                                      : ORIGIN_MAKERS;
}

static inline enum origin origin_of(const struct build *build)
{
    return origin_of_rank(build->rank);
}

/* A candidate in the pool. */
struct option {
    struct candidate candidate;
    struct shelf *shelf;
    size_t release; /* Of a wheel: its place in catalog_releases. */
    size_t rank;    /* From 0 for the best of its release, or of its shelf. */
    bool is_pre, is_post;
    bool is_local; /* A wheel, installed without the extra that brings CUDA. */
    int id;        /* Zero until pool_id is asked. */
    bool has_needs;
    struct needs needs;
    /* What questions remember of it. */
    unsigned question, round, passed_over, hosts, mark;
    bool allowed, suits_hosts;
    unsigned caveats;
};

/* The options of one package. */
struct shelf {
    const struct package *package;
    int choice;
    struct option absent; /* Leaves the package out. */
    bool is_filled;
    enum origin worst_origin;            /* Of the builds that have been seen. */
    struct options options, *of_release; /* The second is for wheels. */
    struct footing *footings;            /* What reach.c remembers of each release. */
    struct map needs_by_text, spans_by_text;
    struct package_list providers; /* Of a feature. */
    struct needs needs;            /* Of a dependency: those that a new option may meet. */
};

struct pool {
    struct arena *arena;
    struct catalog *catalog;
    const struct request *request; /* Every question has its installations. */
    struct sat *sat;
    struct {
        VEC_OF(struct shelf);
    } shelves; /* In the order of packages. */
    struct map shelves_by_name;
    struct need nothing;
    /* What questions count and remember. */
    unsigned questions, rounds, hosts, marks;
    uint64_t hosts_hash;
    struct scales *scales;
};

struct pool *pool_open(struct arena *arena, struct catalog *catalog, const struct request *request);
void pool_close(struct pool **pool);
#define AUTO_CLOSE_POOL __attribute__((cleanup(pool_close)))

struct shelf *pool_shelf(const struct pool *pool, const struct package *package);
/* Best first: all of a package that is no wheel, and those of one release of a wheel. */
const struct options *pool_options(struct pool *pool, struct shelf *shelf);
const struct options *pool_release(struct pool *pool, struct shelf *shelf, size_t release);
const struct needs *pool_needs(struct pool *pool, struct option *option);
/* Of those needs of a wheel, the one for a toolkit. */
const struct need *pool_toolkits_of(const struct option *wheel);
/* Its id for libsolv. */
int pool_id(struct pool *pool, struct option *option);
int pool_choice(struct pool *pool, struct shelf *shelf);

/* Places in catalog_releases, from `low` up to but not including `high`. */
struct span {
    size_t low, high;
};

/* Cuts off releases that the spec's bounds rule out. Some that are left may not suit it either. */
struct span span_narrow(struct span span, const struct strlist *releases, const struct spec *spec);
/* The copies of cuda-compat that the request allows; none unless it names the package. */
struct selection pool_compats(struct pool *pool, const struct request *request);
/* Holds every release of a wheel that may meet the prerequisite. */
struct span pool_span(struct pool *pool, struct shelf *shelf, const struct prerequisite *needed);
/* A verdict on the request's hosts, to which no check has been put yet. */
struct verdict pool_verdict(struct pool *pool, const struct request *request);
