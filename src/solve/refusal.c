/* Finds a refusal's causes by solving parts of the request, so that each one named is real. */
#include "solve/causes.h"
#include "solve/rules.h"
#include "solve/search.h"
#include "solve/wording.h"

static bool has_limit(const struct limits *limits, enum limit_kind kind, int which)
{
    FOR_EACH (limit, limits)
        if (limit->kind == kind && (kind == LIMIT_PACKAGE ? (int)limit->package
                                    : limit->gpu          ? limit->gpu->sm
                                                          : 0) == which)
            return true;
    return false;
}

static struct limits all_limits(const struct inquiry *inquiry)
{
    struct arena *arena = inquiry->arena;
    struct limits limits = {0};
    bool present[LIMIT_ARCH + 1] = {false};
    for (enum package package = 0; package < PACKAGE_COUNT; package++)
        if (specs_name(&inquiry->request->specs, package))
            VEC_PUSH(arena, &limits, (struct limit){.kind = LIMIT_PACKAGE, .package = package});
    FOR_EACH (host, &inquiry->request->hosts) {
        FOR_EACH (gpu, &host->gpus)
            if (gpu->sm && !has_limit(&limits, LIMIT_GPU, gpu->sm))
                VEC_PUSH(arena, &limits, (struct limit){.kind = LIMIT_GPU, .gpu = gpu});
        present[LIMIT_GLIBC] |= host->glibc != NULL;
        present[LIMIT_DRIVER] |= host->driver != NULL;
        present[LIMIT_ARCH] |= host_is_other_arch(host);
    }
    for (enum limit_kind kind = LIMIT_GLIBC; kind <= LIMIT_ARCH; kind++)
        if (present[kind])
            VEC_PUSH(arena, &limits, (struct limit){.kind = kind});
    return limits;
}

struct request request_within(const struct inquiry *inquiry, const struct limits *limits)
{
    struct arena *arena = inquiry->arena;
    struct request part = {.installations = inquiry->request->installations};
    FOR_EACH (spec, &inquiry->request->specs)
        if (has_limit(limits, LIMIT_PACKAGE, (int)spec->package))
            VEC_PUSH(arena, &part.specs, *spec);
    FOR_EACH (host, &inquiry->request->hosts) {
        struct host kept = {.driver = has_limit(limits, LIMIT_DRIVER, 0) ? host->driver : NULL,
                            .glibc = has_limit(limits, LIMIT_GLIBC, 0) ? host->glibc : NULL,
                            .arch = has_limit(limits, LIMIT_ARCH, 0) ? host->arch : NULL};
        FOR_EACH (gpu, &host->gpus)
            if (has_limit(limits, LIMIT_GPU, gpu->sm))
                VEC_PUSH(arena, &kept.gpus, *gpu);
        VEC_PUSH(arena, &part.hosts, kept);
    }
    return part;
}

static bool can_hold(const struct inquiry *inquiry, const struct limits *limits)
{
    struct request part = request_within(inquiry, limits);
    return request_is_solvable(inquiry->catalog, &part);
}

static struct limits without(struct arena *arena, const struct limits *limits, size_t index)
{
    struct limits rest = {0};
    for (size_t i = 0; i < limits->count; i++)
        if (i != index)
            VEC_PUSH(arena, &rest, limits->items[i]);
    return rest;
}

/* Looks among the earlier limits for one that clashes with the limit at `index` by itself. */
static bool find_pair(const struct inquiry *inquiry, const struct limits *limits, size_t index,
                      struct refusal *refusal)
{
    for (size_t other = index; other-- > 0;) {
        struct limits pair = {(struct limit[]){limits->items[other], limits->items[index]}, 2, 2};
        if (!can_hold(inquiry, &pair)) {
            VEC_PUSH(inquiry->arena, &refusal->conflicts, describe_clash(inquiry, &pair));
            return true;
        }
    }
    return false;
}

/* Blames limits that fail alone, then pairs, then larger sets, until what is left can hold. */
static void find_causes(const struct inquiry *inquiry, struct refusal *refusal)
{
    struct arena *arena = inquiry->arena;
    struct limits all = all_limits(inquiry), possible = {0}, left = {0};
    FOR_EACH (limit, &all) {
        struct limits alone = {limit, 1, 1};
        if (can_hold(inquiry, &alone))
            VEC_PUSH(arena, &possible, *limit);
        else
            VEC_PUSH(arena, &refusal->conflicts, describe_clash(inquiry, &alone));
    }
    for (size_t i = 0; i < possible.count; i++)
        if (!find_pair(inquiry, &possible, i, refusal))
            VEC_PUSH(arena, &left, possible.items[i]);
    while (left.count > 2 && !can_hold(inquiry, &left)) {
        struct limits clash = left;
        size_t blamed = 0;
        for (size_t i = clash.count; i-- > 0;) {
            struct limits smaller = without(arena, &clash, i);
            if (!can_hold(inquiry, &smaller))
                clash = smaller;
            else if (i > blamed)
                blamed = i;
        }
        VEC_PUSH(arena, &refusal->conflicts, describe_clash(inquiry, &clash));
        left = without(arena, &left, blamed);
    }
}

/* Each build of the best release may fail on this host for a reason of its own. */
static void add_minor_causes(const struct inquiry *inquiry, struct refusal *refusal)
{
    const struct problem *problem =
        problem_load(inquiry->arena, inquiry->catalog, inquiry->request);
    struct notes objections = {0};
    for (enum package package = 0; package < PACKAGE_CUDA; package++)
        FOR_EACH (build, &problem->builds[package])
            if ((*build)->release == problem->builds[package].items[0]->release)
                check_build(&(struct verdict){.problem = problem, .objections = &objections},
                            *build);
    size_t major = refusal->conflicts.count;
    FOR_EACH (objection, &objections) {
        bool named = false;
        for (size_t i = 0; i < major; i++)
            named = named || str_eq(refusal->conflicts.items[i].about, objection->code);
        if (!named)
            VEC_PUSH(inquiry->arena, &refusal->conflicts,
                     (struct conflict){objection->code, "incompatible", objection->message, true});
    }
}

/* For a request that only lacks installations. */
static void name_missing(const struct inquiry *inquiry, const struct stack *stack,
                         struct refusal *refusal)
{
    struct arena *arena = inquiry->arena;
    const struct request *request = inquiry->request;
    FOR_EACH (item, &stack->packages) {
        bool optional = item->package == PACKAGE_GCC && !specs_name(&request->specs, PACKAGE_GCC);
        if (item->package < PACKAGE_CUDA || item->package == PACKAGE_PYTHON || item->bundled ||
            item->installation || optional)
            continue;
        const char *version = item->package == PACKAGE_GCC ? gcc_series(arena, item->version)
                                                           : version_cut(arena, item->version, 2);
        const char *have = describe_on_disk(arena, request, item->package),
                   *title = package_title(item->package);
        const char *wanted = specs_name(&request->specs, item->package)
                                 ? describe_asked(arena, &request->specs, item->package)
                                 : str_format(arena, "%s %s", title, version);
        const char *message =
            have ? str_format(arena, "it needs %s, and the %s on disk (%s) does not fit", wanted,
                              title, have)
                 : str_format(arena, "it needs %s, and no %s was found on disk", wanted, title);
        VEC_PUSH(arena, &refusal->conflicts,
                 (struct conflict){package_name(item->package), "not-installed", message, false});
    }
    refusal->missing = stack->specs;
}

struct refusal solve_refusal(struct arena *arena, struct catalog *catalog,
                             const struct request *request)
{
    struct inquiry inquiry = {arena, catalog, request};
    struct refusal refusal = {0};
    struct request anywhere = *request;
    anywhere.installed_only = false;
    const struct stack *stack = request->installed_only ? solve(arena, catalog, &anywhere) : NULL;
    struct strlist texts = specs_texts(arena, &request->specs);
    const char *asked = texts.count ? strlist_join(arena, &texts, " ") : "cuda";
    if (stack) {
        name_missing(&inquiry, stack, &refusal);
        refusal.summary = str_format(arena, "%s is not installed", asked);
    } else {
        find_causes(&inquiry, &refusal);
        bool unknown = false, on_host = false;
        FOR_EACH (conflict, &refusal.conflicts) {
            unknown = unknown || str_eq(conflict->code, "not-in-catalog");
            on_host = on_host || str_has_word("gpu driver glibc", conflict->about);
        }
        refusal.summary = str_format(arena,
                                     unknown   ? "the catalog has no answer for %s"
                                     : on_host ? "%s cannot run on this host"
                                               : "%s cannot work together",
                                     asked);
        add_minor_causes(&inquiry, &refusal);
    }
    find_alternatives(&inquiry, &refusal);
    return refusal;
}
