#include "solve/problem.h"

bool build_bundles(const struct build *build, enum package package)
{
    return str_has_word(build->bundled, package_name(package));
}

const char *build_needs(const struct build *build, enum package library)
{
    if (build_bundles(build, library))
        return NULL;
    return library == PACKAGE_CUDNN ? build->cudnn : build->nccl;
}

/* A toolkit that the catalog lacks borrows the row before it: floors only ever rise. */
static const struct cuda_release *release_on_disk(const struct problem *problem,
                                                  const struct installation *installation)
{
    const struct cuda_release *row = catalog_first_cuda(problem->catalog, installation->version);
    if (row)
        return row;
    const struct cuda_releases *releases = catalog_cuda(problem->catalog);
    size_t older = VEC_SEARCH(releases, installation->version);
    row = older ? &releases->items[older - 1] : NULL;
    struct cuda_release *described = ARENA_NEW(problem->arena, struct cuda_release);
    const char *series = version_cut(problem->arena, installation->version, 2);
    if (row)
        *described = *row;
    if (!row || !str_eq(row->series, series)) {
        if (row && version_part(series, 0) != version_part(row->series, 0))
            described->driver_minor = NULL;
        described->gcc.high = installation->gcc_max;
        described->sm = installation->sm;
    }
    described->version = installation->version;
    described->series = series;
    described->unsure = "version";
    return described;
}

static int compare_toolkits(const void *left, const void *right, const void *context)
{
    (void)context;
    const struct toolkit *a = left, *b = right;
    int order = version_compare(b->release->series, a->release->series);
    if (!order)
        order = (b->installation && installation_can_compile(b->installation)) -
                (a->installation && installation_can_compile(a->installation));
    return order ? order : version_compare(b->version, a->version);
}

static void load_toolkits(struct problem *problem)
{
    const struct request *request = problem->request;
    FOR_EACH (installation, &request->installations)
        if (installation->package == PACKAGE_CUDA &&
            specs_allow(&request->specs, PACKAGE_CUDA, installation->version))
            VEC_PUSH(problem->arena, &problem->toolkits,
                     (struct toolkit){installation->version, release_on_disk(problem, installation),
                                      installation});
    size_t on_disk = problem->toolkits.count;
    const struct cuda_releases *releases = catalog_cuda(problem->catalog);
    for (size_t i = releases->count; i-- > 0;)
        if (specs_allow(&request->specs, PACKAGE_CUDA, releases->items[i].version))
            VEC_PUSH(problem->arena, &problem->toolkits,
                     (struct toolkit){releases->items[i].version, &releases->items[i], NULL});
    problem->named_minor =
        problem->toolkits.count ? problem->toolkits.items[0].release->series : NULL;
    FOR_EACH (toolkit, &problem->toolkits)
        if (!str_eq(toolkit->release->series, problem->named_minor))
            problem->named_minor = NULL;
    if (request->installed_only)
        problem->toolkits.count = on_disk;
    if (on_disk)
        VEC_SORT(problem->arena, &problem->toolkits, compare_toolkits, NULL);
}

const struct companion *problem_companion(const struct problem *problem, enum package package,
                                          const struct build *torch)
{
    const struct specs *specs = &problem->request->specs;
    const struct companion *best = NULL;
    struct companions paired = catalog_companions_of(problem->catalog, torch->version);
    FOR_EACH (companion, &paired) {
        if (companion->package != package || !specs_allow(specs, package, companion->version) ||
            !specs_allow_build(specs, package, torch->build))
            continue;
        if (!best || str_has_word(best->unsure, "version") ||
            !str_has_word(companion->unsure, "version"))
            best = companion;
    }
    return best;
}

static bool specs_accept(const struct problem *problem, const struct build *build)
{
    const struct specs *specs = &problem->request->specs;
    if (!specs_allow(specs, build->package, build->version) ||
        !specs_allow_build(specs, build->package, build->build))
        return false;
    for (enum package package = 0; build->package == PACKAGE_TORCH && package < PACKAGE_COUNT;
         package++)
        if (package_is_companion(package) && problem->wants[package] &&
            !problem_companion(problem, package, build))
            return false;
    return true;
}

static bool is_for_named_minor(const struct problem *problem, const struct build *build)
{
    return problem->named_minor && range_holds(build->toolkits, problem->named_minor);
}

/* Lower tiers come first, whatever their release. */
static int tier_of(const struct problem *problem, const struct build *build)
{
    return 2 * !is_for_named_minor(problem, build) + (build->rank == RANK_SIDE);
}

bool problem_same_release(const struct problem *problem, const struct build *left,
                          const struct build *right)
{
    return left->release == right->release && tier_of(problem, left) == tier_of(problem, right);
}

static const struct build *as_installed(const struct problem *problem, const struct build *build)
{
    if (!build->pip_local || !specs_ask_local(&problem->request->specs, build->package))
        return build;
    struct build *local = ARENA_NEW(problem->arena, struct build);
    *local = *build;
    local->pip = build->pip_local;
    local->bundled = NULL;
    /* It runs without NCCL, which only joins several GPUs. */
    local->nccl = problem->wants[PACKAGE_NCCL] ? build->nccl : NULL;
    return local;
}

static void load_builds(struct problem *problem, enum package framework)
{
    enum { TIERS = 4 };
    const char *pinned = NULL;
    FOR_EACH (spec, &problem->request->specs)
        FOR_EACH (clause, &spec->clauses)
            if (spec->package == framework &&
                (clause->relation == IS_PREFIX || clause->relation == IS_EQUAL))
                pinned = clause->version;
    const struct builds *all = catalog_builds_near(problem->catalog, framework, pinned);
    struct build_list tiers[TIERS] = {{0}};
    bool *has_exact = ARENA_ARRAY(problem->arena, bool, all->count);
    for (size_t i = all->count; i-- > 0;) {
        const struct build *build = &all->items[i];
        if (!specs_accept(problem, build))
            continue;
        int tier = tier_of(problem, build);
        has_exact[build->release] |= tier < 2;
        VEC_PUSH(problem->arena, &tiers[tier], build);
    }
    for (int tier = 0; tier < TIERS; tier++)
        FOR_EACH (build, &tiers[tier])
            if (tier < 2 || !has_exact[(*build)->release])
                VEC_PUSH(problem->arena, &problem->builds[framework],
                         as_installed(problem, *build));
}

struct problem *problem_load(struct arena *arena, struct catalog *catalog,
                             const struct request *request)
{
    struct problem *problem = ARENA_NEW(arena, struct problem);
    *problem = (struct problem){.arena = arena, .catalog = catalog, .request = request};
    FOR_EACH (spec, &request->specs) {
        problem->wants[spec->package] = true;
        problem->wants[PACKAGE_TORCH] |= package_is_companion(spec->package);
        problem->has_framework |= spec->package < PACKAGE_CUDA;
    }
    load_toolkits(problem);
    for (enum package package = 0; package < PACKAGE_COUNT; package++)
        if (package_is_framework(package) && problem->wants[package])
            load_builds(problem, package);
    return problem;
}
