#include "solve/round.h"

#include "base/hash.h"
#include "solve/partners.h"
#include "solve/reach.h"

#include <limits.h>

static bool is_possible(struct question *question, struct need *need)
{
    if (need->possible_in == question->number || need->impossible_in == question->number)
        return need->possible_in == question->number;
    FOR_EACH (option, &need->options) {
        if (question_allows(question, *option)) {
            need->possible_in = question->number;
            return true;
        }
    }
    need->impossible_in = question->number;
    return false;
}

/* An option with a need that nothing allowed can meet would only use up the budget. */
static bool is_worth_offering(struct question *question, struct option *option)
{
    if (!question_allows(question, option) ||
        (!option->has_needs && package_is_extension(option->candidate.package) &&
         !reach_allows_build(question, option->candidate.build)))
        return false;
    const struct needs *needs = pool_needs(question->pool, option);
    FOR_EACH (need, needs)
        if (!is_possible(question, *need))
            return false;
    return true;
}

static void offer(struct question *question, struct option *option)
{
    unsigned round = question->pool->rounds;
    if (option->round == round)
        return;
    option->round = round;
    question->offered = content_hash(question->offered, &option, sizeof(struct option *));
    VEC_PUSH(question->arena, &question_part(question, option->shelf)->offered, option);
    FOR_EACH (need, &option->needs) {
        if ((*need)->round != round)
            VEC_PUSH(question->arena, &question->needs, *need);
        (*need)->round = round;
    }
}

static void offer_first(struct question *question, const struct options *options, size_t budget)
{
    FOR_EACH (option, options) {
        if (!budget) {
            question->cut_short = true;
            return;
        }
        if ((*option)->passed_over != question->pool->rounds &&
            is_worth_offering(question, *option)) {
            offer(question, *option);
            budget--;
        }
    }
}

/* Whether the wheels that are offered after it must go with one of its offered builds. */
static bool binds(const struct question *question, const struct part *part)
{
    return part->walk == WALK_WHOLE || (part->walk == WALK_CUT && question->takes_any);
}

static bool take_if_worthy(struct question *question, struct option *option)
{
    if (!is_worth_offering(question, option))
        return false;
    for (size_t i = 0; package_is_wheel(question->pool->shelves.items[i].package); i++) {
        const struct part *other = &question->parts[i];
        if (binds(question, other) && !has_partner(question, option, &other->offered)) {
            question->awaits_partners |= other->walk == WALK_CUT;
            return false;
        }
    }
    offer(question, option);
    return true;
}

static bool is_required(const struct question *question, const struct shelf *shelf)
{
    return shelf->package == PACKAGE_CUDA || shelf->package == PACKAGE_GCC ||
           question_part(question, shelf)->is_named;
}

/* About how many stages are open. */
static long breadth(const struct question *question, const struct shelf *shelf)
{
    if (!package_is_wheel(shelf->package))
        return LONG_MAX;
    struct span span = question_part(question, shelf)->span;
    return question_part(question, shelf)->stages.last == LONG_MAX
               ? (long)span.high - (long)span.low
               : 0;
}

static int narrowest_first(const void *left, const void *right, const void *question)
{
    long a = breadth(question, *(struct shelf *const *)left),
         b = breadth(question, *(struct shelf *const *)right);
    return (a > b) - (a < b);
}

/* What is named is offered for its own sake; the rest comes only where something needs it. The
 * narrowest wheel goes first, since it rules out the most of the others. */
static bool offer_named(struct question *question)
{
    static const struct taker worthy = {reach_allows_release, take_if_worthy};
    struct {
        VEC_OF(struct shelf *);
    } named = {0};
    FOR_EACH (shelf, &question->pool->shelves)
        if (shelf->package == PACKAGE_CUDA ? !question->fresh.has_wheels
                                           : question_part(question, shelf)->is_named)
            VEC_PUSH(question->arena, &named, shelf);
    VEC_SORT(question->arena, &named, narrowest_first, question);
    FOR_EACH (shelf, &named) {
        struct part *part = question_part(question, *shelf);
        if (package_is_wheel((*shelf)->package)) {
            question->awaits_partners = false;
            bool is_cut = question_walk(question, *shelf, question->budget, &worthy);
            part->walk = is_cut || question->awaits_partners ? WALK_CUT : WALK_WHOLE;
            question->cut_short |= part->walk == WALK_CUT;
        } else {
            offer_first(question, pool_options(question->pool, *shelf), question->budget);
        }
        /* A larger budget helps only if it brings partners for the builds that had none. */
        if (!part->offered.count) {
            question->cut_short = part->walk == WALK_CUT;
            return false;
        }
        if (binds(question, part))
            reach_narrow(question, *shelf);
    }
    return true;
}

/* A toolkit that suits no offered build of some named wheel cannot be taken. libsolv would learn
 * that only by trying each pair of builds. */
static void pass_over_toolkits(const struct question *question, const struct options *builds)
{
    struct pool *pool = question->pool;
    const struct options *toolkits = pool_options(pool, pool_shelf(pool, PACKAGE_CUDA));
    bool *suits = ARENA_ARRAY(question->arena, bool, toolkits->count);
    FOR_EACH (build, builds)
        FOR_EACH (toolkit, &pool_toolkits_of(*build)->options)
            suits[(*toolkit)->rank] = true;
    FOR_EACH (toolkit, toolkits)
        if (!suits[(*toolkit)->rank])
            (*toolkit)->passed_over = pool->rounds;
}

static bool is_on_dependency(const struct need *need)
{
    return need->shelf && need->shelf->package->kind == KIND_DEPENDENCY;
}

bool round_offer(struct question *question, size_t budget)
{
    struct pool *pool = question->pool;
    pool->rounds++;
    question->budget = budget;
    question->offered = question->needs.count = 0;
    question->cut_short = false;
    for (struct part *part = question->parts; part < question->parts + pool->shelves.count;
         part++) {
        part->offered.count = 0;
        part->walk = WALK_NONE;
    }
    reach_start(question);
    if (!offer_named(question))
        return false;
    FOR_EACH (shelf, &pool->shelves)
        if (package_is_wheel(shelf->package) && question_part(question, shelf)->is_named)
            pass_over_toolkits(question, &question_part(question, shelf)->offered);
    /* The list grows as it is walked. Dependencies wait, because wheels add to their options. */
    for (size_t i = 0; i < question->needs.count; i++)
        if (!is_on_dependency(question->needs.items[i]))
            offer_first(question, &question->needs.items[i]->options, budget);
    FOR_EACH (need, &question->needs)
        if (is_on_dependency(*need))
            offer_first(question, &(*need)->options, SIZE_MAX);
    FOR_EACH (shelf, &pool->shelves) {
        struct part *part = question_part(question, shelf);
        if (!is_required(question, shelf) && part->stages.first == STAGE_ABSENT) {
            if (part->offered.count)
                VEC_PUSH(question->arena, &part->offered, &shelf->absent);
        } else if (!part->offered.count) {
            return false;
        }
    }
    return true;
}
