#include "solve/ask.h"

#include "solve/jobs.h"
#include "solve/round.h"

#include <stdint.h>

/* The best few options nearly always hold a stack, so more are offered only when they do not. No
 * is the answer only once nothing was left out. */
static bool find_any(struct question *question, struct option **taken)
{
    enum { WIDENING = 3 };
    uint64_t tried = 0;
    question->takes_any = true;
    for (size_t budget = 1;; budget *= WIDENING) {
        if (round_offer(question, budget) && question->offered != tried) {
            tried = question->offered;
            if (jobs_solve(question, question->without_caveats, taken))
                return true;
        }
        if (!question->cut_short)
            return false;
    }
}

static bool find_first(struct question *question, struct option **taken)
{
    struct verdict hosts = question->fresh;
    return check_hosts(&hosts) && find_any(question, taken);
}

bool ask_possible(struct pool *pool, const struct request *request)
{
    struct arena scratch = {0};
    struct question question = question_make(&scratch, pool, request);
    bool possible =
        find_first(&question, ARENA_ARRAY(&scratch, struct option *, pool->shelves.count));
    arena_free(&scratch);
    return possible;
}

/* Asks for a better stage than the stack in `taken` has until there is none, and fixes that. */
static void settle_stage(struct question *question, const struct shelf *shelf,
                         struct option **taken)
{
    struct option *const *own = &taken[shelf - question->pool->shelves.items];
    long stage = STAGE_ABSENT;
    while (*own) {
        stage = question_stage(question, *own);
        question_confine(question, shelf, (struct stages){STAGE_ABSENT, stage - 1});
        if (!find_any(question, taken))
            break;
        stage = STAGE_ABSENT;
    }
    question_confine(question, shelf, (struct stages){stage, stage});
}

/* The same for its origin, which comes before any release: a wheel for an older framework is better
 * than an hour of compiling for the newest. */
static void settle_origin(struct question *question, const struct shelf *shelf,
                          struct option **taken)
{
    struct option *const *own = &taken[shelf - question->pool->shelves.items];
    enum origin origin;
    while ((origin = origin_of((*own)->candidate.build)) != ORIGIN_MAKERS) {
        question_confine_origin(question, shelf, origin - 1);
        if (!find_any(question, taken))
            break;
    }
    question_confine_origin(question, shelf, origin);
}

/* Those that are only required come last, and extensions then before what they extend. */
static void settle_stages(struct question *question, struct option **taken)
{
    const struct shelf *first = question->pool->shelves.items, *shelf;
    for (shelf = first; package_is_wheel(shelf->package); shelf++)
        if (question_part(question, shelf)->is_named)
            settle_origin(question, shelf, taken);
    for (shelf = first; package_is_wheel(shelf->package); shelf++)
        if (question_part(question, shelf)->is_named)
            settle_stage(question, shelf, taken);
    while (shelf-- != first)
        if (!question_part(question, shelf)->is_named)
            settle_stage(question, shelf, taken);
}

/* Most requests can have the best stage of each wheel that they name, and need no other wheel. One
 * question then settles everything. `is_open` becomes false if it shows that there is no stack. */
static bool find_best_at_once(struct question *question, struct option **taken, bool *is_open)
{
    const struct shelf *first = question->pool->shelves.items;
    struct verdict hosts = question->fresh;
    if (!check_hosts(&hosts) || !round_offer(question, 1)) {
        *is_open = question->cut_short;
        return false;
    }
    for (const struct shelf *shelf = first; package_is_wheel(shelf->package); shelf++) {
        const struct part *part = question_part(question, shelf);
        long stage =
            part->is_named ? question_stage(question, part->offered.items[0]) : STAGE_ABSENT;
        if (!part->is_named && part->offered.count)
            return false;
        question_confine(question, shelf, (struct stages){stage, stage});
    }
    return round_offer(question, SIZE_MAX) && jobs_solve(question, true, taken);
}

static bool find_best_by_stages(struct question *question, struct option **taken)
{
    if (!find_first(question, taken))
        return false;
    settle_stages(question, taken);
    return round_offer(question, SIZE_MAX) && jobs_solve(question, true, taken);
}

bool ask_best(struct pool *pool, const struct request *request, bool without_caveats,
              struct selection *selection)
{
    struct arena scratch = {0};
    struct option **taken = ARENA_ARRAY(&scratch, struct option *, pool->shelves.count);
    bool found = false, is_open = true;
    for (int attempt = 0; !found && is_open && attempt < 2; attempt++) {
        struct question question = question_make(&scratch, pool, request);
        question.without_caveats = without_caveats;
        found = attempt ? find_best_by_stages(&question, taken)
                        : find_best_at_once(&question, taken, &is_open);
    }
    *selection = (struct selection){0};
    for (size_t i = 0; found && i < pool->shelves.count; i++)
        if (taken[i] && package_is_public(taken[i]->candidate.package))
            VEC_PUSH(pool->arena, selection, &taken[i]->candidate);
    arena_free(&scratch);
    return found;
}

struct candidates ask_admitted(struct pool *pool, const struct request *request,
                               const struct package *package, bool all)
{
    struct question question = question_make(pool->arena, pool, request);
    struct options options = question_admitted(&question, pool_shelf(pool, package), all);
    struct candidates admitted = {0};
    FOR_EACH (option, &options)
        VEC_PUSH(pool->arena, &admitted, (*option)->candidate);
    return admitted;
}

const char *ask_named_minor(struct pool *pool, const struct request *request)
{
    return question_make(pool->arena, pool, request).named_minor;
}
