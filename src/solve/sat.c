#include "solve/sat.h"

#include "base/str.h"

#include <solv/pool.h>
#include <solv/repo.h>
#include <solv/solver.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct choice {
    bool exclusive;
    struct option_ids options;
    const void *chosen;
};

struct sat_option {
    int choice;
    size_t rank;
    const void *value;
    size_t leads; /* One past the latest of `needs` that starts with this option. */
};

struct requirement {
    int option;
    size_t need;
};

struct sat {
    struct arena *arena;
    struct {
        VEC_OF(struct choice);
    } choices;
    struct {
        VEC_OF(struct sat_option);
    } options;
    struct {
        VEC_OF(struct requirement);
    } requirements;
    struct {
        VEC_OF(struct option_ids);
    } needs;
};

struct sat *sat_new(struct arena *arena)
{
    struct sat *sat = ARENA_NEW(arena, struct sat);
    sat->arena = arena;
    return sat;
}

int sat_choice(struct sat *sat, bool exclusive)
{
    VEC_PUSH(sat->arena, &sat->choices, (struct choice){.exclusive = exclusive});
    return (int)sat->choices.count - 1;
}

int sat_option(struct sat *sat, int choice, const void *value)
{
    struct option_ids *siblings = &sat->choices.items[choice].options;
    int id = (int)sat->options.count;
    VEC_PUSH(sat->arena, &sat->options, (struct sat_option){choice, siblings->count, value, 0});
    VEC_PUSH(sat->arena, siblings, id);
    return id;
}

/* Most requirements repeat a recent list, and each list costs libsolv a name. */
static size_t need_of(struct sat *sat, const struct option_ids *any_of)
{
    size_t unshared = 0;
    size_t *latest = any_of->count ? &sat->options.items[any_of->items[0]].leads : &unshared;
    const struct option_ids *known = *latest ? &sat->needs.items[*latest - 1] : NULL;
    if (!known || known->count != any_of->count ||
        memcmp(known->items, any_of->items, any_of->count * sizeof *any_of->items) != 0) {
        VEC_PUSH(sat->arena, &sat->needs, *any_of);
        *latest = sat->needs.count;
    }
    return *latest - 1;
}

void sat_require(struct sat *sat, int option, const struct option_ids *any_of)
{
    size_t need = need_of(sat, any_of);
    VEC_PUSH(sat->arena, &sat->requirements, (struct requirement){option, need});
}

const void *sat_chosen(const struct sat *sat, int choice)
{
    return sat->choices.items[choice].chosen;
}

static Id number_id(Pool *pool, size_t number)
{
    char text[32];
    (void)snprintf(text, sizeof text, "%zu", number);
    return pool_str2id(pool, text, 1);
}

/* The letters are scrambled, because libsolv's hash crowds names that merely count up. */
static Id name_id(Pool *pool, char kind, size_t number)
{
    char text[1 + 2 * sizeof(uint32_t) + 1] = {kind};
    uint32_t scrambled = (uint32_t)number * 2654435761U;
    for (size_t i = 1; i + 1 < sizeof text; i++, scrambled >>= 4)
        text[i] = (char)('a' + (scrambled & 15));
    return pool_str2id(pool, text, 1);
}

static Id provider_list(Pool *pool, Id first, const struct option_ids *options)
{
    Queue providers;
    queue_init(&providers);
    FOR_EACH (option, options)
        queue_push(&providers, first + *option);
    Id list = pool_queuetowhatprovides(pool, &providers);
    queue_free(&providers);
    return list;
}

/* A choice is a package name and its options are that package's versions, so libsolv's taste for
 * the newest version picks the earliest option. Returns the first option's solvable. */
static Id fill_pool(const struct sat *sat, Pool *pool)
{
    Repo *repo = repo_create(pool, "options");
    Id first = repo_add_solvable_block(repo, (int)sat->options.count);
    for (size_t i = 0; i < sat->options.count; i++) {
        const struct sat_option *option = &sat->options.items[i];
        const struct choice *choice = &sat->choices.items[option->choice];
        Solvable *solvable = pool_id2solvable(pool, first + (Id)i);
        solvable->name = name_id(pool, 'c', (size_t)option->choice);
        solvable->evr = number_id(pool, choice->options.count - option->rank);
        solvable->arch = ARCH_NOARCH;
        /* Packages that provide their own name exclude each other. */
        if (choice->exclusive)
            solvable->provides = repo_addid_dep(repo, 0, solvable->name, 0);
    }
    Id *names = ARENA_ARRAY(sat->arena, Id, sat->needs.count);
    for (size_t i = 0; i < sat->needs.count; i++)
        names[i] = name_id(pool, 'n', i);
    FOR_EACH (requirement, &sat->requirements) {
        Solvable *solvable = pool_id2solvable(pool, first + requirement->option);
        solvable->requires = repo_addid_dep(repo, solvable->requires, names[requirement->need], 0);
    }
    pool_createwhatprovides(pool);
    for (size_t i = 0; i < sat->needs.count; i++)
        pool_set_whatprovides(pool, names[i], provider_list(pool, first, &sat->needs.items[i]));
    return first;
}

/* libsolv excludes options pair by pair. Giving each a binary number, whose digits are exclusive
 * choices, takes far fewer rules. The digits are decided last, so they sway nothing. */
static void exclude_by_digits(struct sat *sat, int choice)
{
    const struct option_ids options = sat->choices.items[choice].options;
    sat->choices.items[choice].exclusive = false;
    for (size_t place = 1; place < options.count; place *= 2) {
        int digit = sat_choice(sat, true);
        sat_option(sat, digit, NULL);
        sat_option(sat, digit, NULL);
        int *values = sat->choices.items[digit].options.items;
        for (size_t i = 0; i < options.count; i++)
            sat_require(sat, options.items[i],
                        &(struct option_ids){values + (i / place) % 2, 1, 0});
    }
}

bool sat_solve(struct sat *sat)
{
    FOR_EACH (choice, &sat->choices)
        if (!choice->options.count)
            return false;
    enum { MOST_PAIRED = 64 };
    for (size_t i = 0; i < sat->choices.count; i++)
        if (sat->choices.items[i].exclusive && sat->choices.items[i].options.count > MOST_PAIRED)
            exclude_by_digits(sat, (int)i);
    Pool *pool = pool_create();
    pool_setdisttype(pool, DISTTYPE_RPM);
    Id first = fill_pool(sat, pool);
    /* libsolv decides its jobs in order, and goes back on one only when it has to. */
    Queue jobs;
    queue_init(&jobs);
    FOR_EACH (choice, &sat->choices)
        queue_push2(&jobs, SOLVER_INSTALL | SOLVER_SOLVABLE_ONE_OF,
                    provider_list(pool, first, &choice->options));
    Solver *solver = solver_create(pool);
    bool solved = solver_solve(solver, &jobs) == 0;
    FOR_EACH (choice, &sat->choices)
        for (size_t i = choice->options.count; solved && i-- > 0;)
            if (solver_get_decisionlevel(solver, first + choice->options.items[i]) > 0)
                choice->chosen = sat->options.items[choice->options.items[i]].value;
    solver_free(solver);
    queue_free(&jobs);
    pool_free(pool);
    return solved;
}
