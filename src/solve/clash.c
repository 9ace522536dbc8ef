/* Words a clash by trying the other values of the limit to blame, so that its numbers are true. */
#include "solve/causes.h"
#include "solve/rules.h"
#include "solve/search.h"
#include "solve/wording.h"

#include <string.h>

struct clash {
    struct arena *arena;
    struct catalog *catalog;
    const struct limit *blamed;
    struct request whole, rest; /* With the blamed limit, and without. */
    const char *subject;        /* The rest in words. */
};

static const char *describe_limits(const struct inquiry *inquiry, const struct limits *limits)
{
    struct arena *arena = inquiry->arena;
    struct strlist packages = {0}, places = {0};
    FOR_EACH (limit, limits) {
        if (limit->kind == LIMIT_PACKAGE)
            strlist_push(arena, &packages,
                         describe_asked(arena, &inquiry->request->specs, limit->package));
        else
            strlist_push(arena, &places, limit->gpu ? gpu_title(arena, limit->gpu) : "this glibc");
    }
    struct buf text = {.arena = arena};
    if (!packages.count)
        strlist_push(arena, &packages, package_title(PACKAGE_CUDA));
    buf_add(&text, packages.items[0]);
    struct strlist others = {packages.items + 1, packages.count - 1, 0};
    if (others.count)
        buf_format(&text, " with %s", strlist_prose(arena, &others, "and"));
    if (places.count)
        buf_format(&text, " on %s", strlist_prose(arena, &places, "and"));
    return text.data;
}

static const char *working_versions(const struct clash *clash, const struct request *base,
                                    enum package package, struct strlist *working)
{
    struct strlist all = offered_versions(clash->arena, clash->catalog, base, package);
    FOR_EACH (version, &all) {
        struct request trial = request_with(clash->arena, base, package, *version);
        if (request_is_solvable(clash->catalog, &trial))
            strlist_push(clash->arena, working, *version);
    }
    return describe_runs(clash->arena, &all, working);
}

/* The first thing that the rules have to say about `about`, beyond a range of versions. */
static const char *find_reason(const struct clash *clash, const char *about)
{
    const struct problem *problem = problem_load(clash->arena, clash->catalog, &clash->whole);
    struct components compilers = {0};
    struct notes objections = {0};
    const struct verdict fresh = {.problem = problem, .objections = &objections};
    struct verdict verdict = fresh;
    check_hosts(&verdict);
    if (str_eq(about, "gcc"))
        compilers = problem_components(problem, PACKAGE_GCC);
    FOR_EACH (toolkit, &problem->toolkits) {
        if (!problem->wants[PACKAGE_CUDA] || toolkit != problem->toolkits.items)
            break;
        verdict = fresh;
        check_toolkit(&verdict, toolkit);
        FOR_EACH (gcc, &compilers)
            check_component_with_toolkit(&verdict, gcc, toolkit);
        for (enum package package = 0; package < PACKAGE_CUDA; package++) {
            FOR_EACH (build, &problem->builds[package]) {
                verdict = fresh;
                if ((*build)->release == problem->builds[package].items[0]->release)
                    check_build_with_toolkit(&verdict, *build, toolkit);
            }
        }
    }
    FOR_EACH (objection, &objections)
        if (str_eq(objection->code, about))
            return objection->message;
    return NULL;
}

static const char *with_reason(const struct clash *clash, const char *message, const char *about)
{
    const char *reason = find_reason(clash, about);
    return reason ? str_format(clash->arena, "%s: %s", message, reason) : message;
}

static const char *describe_builds(const struct clash *clash, const struct request *request,
                                   enum package framework)
{
    const struct problem *problem = problem_load(clash->arena, clash->catalog, request);
    struct strlist builds = {0};
    FOR_EACH (build, &problem->builds[framework])
        strlist_add_new(clash->arena, &builds, (*build)->build);
    strlist_sort(clash->arena, &builds);
    return builds.count ? strlist_prose(clash->arena, &builds, "and") : NULL;
}

static struct conflict describe_unknown(const struct clash *clash)
{
    struct arena *arena = clash->arena;
    enum package package = clash->blamed->package;
    const char *asked = describe_asked(arena, &clash->whole.specs, package);
    struct conflict conflict = {package_name(package), "not-in-catalog", NULL, false};
    struct request any_build = clash->whole;
    bool each_is_known = true, cpu = false;
    int demands = 0;
    any_build.specs = (struct specs){0};
    FOR_EACH (spec, &clash->whole.specs) {
        /* A range between two releases is no contradiction: it only misses them. */
        bool split = spec_contradicts_itself(arena, spec);
        for (size_t i = 0; each_is_known && i < (split ? spec->clauses.count : 1); i++, demands++) {
            struct spec part = split ? spec_make(arena, package, spec->clauses.items[i].relation,
                                                 spec->clauses.items[i].version, spec->build)
                                     : *spec;
            struct request one = {.specs = {&part, 1, 1},
                                  .installations = clash->whole.installations};
            each_is_known = request_is_solvable(clash->catalog, &one);
        }
        cpu = cpu || str_starts(spec->build, "cpu");
        VEC_PUSH(arena, &any_build.specs,
                 (struct spec){.package = package, .clauses = spec->clauses});
    }
    const char *builds =
        package < PACKAGE_CUDA
            ? describe_builds(clash, &any_build,
                              package_is_companion(package) ? PACKAGE_TORCH : package)
            : NULL;
    struct strlist known = offered_versions(arena, clash->catalog, &clash->whole, package);
    if (each_is_known && demands > 1) {
        conflict.code = "incompatible";
        conflict.message = str_format(arena, "one stack cannot hold %s", asked);
    } else if (cpu) {
        conflict.message = str_format(arena, "%s is a CPU build, which uses no CUDA", asked);
    } else if (builds) {
        conflict.message =
            str_format(arena, "%s is not in the catalog, which has the builds %s", asked, builds);
    } else {
        conflict.message =
            str_format(arena, "%s is not in the catalog, whose releases run from %s to %s", asked,
                       known.items[0], known.items[known.count - 1]);
    }
    return conflict;
}

/* Frameworks meet only in what they share. */
static const char *describe_rival(const struct clash *clash, const char *asked)
{
    static const enum package shared[] = {PACKAGE_CUDA, PACKAGE_PYTHON, PACKAGE_CUDNN};
    struct request alone = clash->whole;
    for (enum package package = 0; package < PACKAGE_COUNT; package++)
        if (package != clash->blamed->package)
            alone.specs = specs_without(clash->arena, &alone.specs, package);
    for (size_t i = 0; i < COUNT_OF(shared); i++) {
        struct strlist theirs = {0}, ours = {0};
        const char *their_text = working_versions(clash, &clash->rest, shared[i], &theirs);
        const char *our_text = working_versions(clash, &alone, shared[i], &ours);
        bool overlap = !their_text || !our_text;
        FOR_EACH (version, &ours)
            overlap = overlap || strlist_has(&theirs, *version);
        if (!overlap)
            return str_format(clash->arena, "%s works with %s %s, but %s with %s", clash->subject,
                              package_title(shared[i]), their_text, asked, our_text);
    }
    return str_format(clash->arena, "no one CUDA, cuDNN and Python suit both %s and %s",
                      clash->subject, asked);
}

static const char *describe_package(const struct clash *clash)
{
    enum package package = clash->blamed->package;
    const char *asked = describe_asked(clash->arena, &clash->whole.specs, package);
    if (package_is_framework(package))
        return describe_rival(clash, asked);
    struct strlist working = {0};
    const char *runs = working_versions(clash, &clash->rest, package, &working);
    const char *title = package_title(package);
    const char *message =
        runs && !str_eq(asked, title)
            ? str_format(clash->arena, "%s works with %s %s, not%s", clash->subject, title, runs,
                         asked + strlen(title))
            : str_format(clash->arena, "the catalog has no %s for %s", title, clash->subject);
    const char *reason = find_reason(clash, package_name(package));
    /* The range would mislead where only some releases of a series break. */
    if (reason && package == PACKAGE_GCC)
        return str_format(clash->arena, "%s does not work with %s: %s", clash->subject, asked,
                          reason);
    return reason ? str_format(clash->arena, "%s: %s", message, reason) : message;
}

static const char *describe_gpu(const struct clash *clash)
{
    struct arena *arena = clash->arena;
    struct strlist all = {0}, working = {0};
    FOR_EACH (kind, catalog_architectures(clash->catalog)) {
        struct gpu gpu = {str_format(arena, "sm_%d", kind->sm), kind->sm};
        struct request trial = clash->rest;
        trial.hosts.capacity = trial.hosts.count;
        VEC_PUSH(arena, &trial.hosts, (struct host){.gpus = {&gpu, 1, 1}});
        strlist_push(arena, &all, gpu.name);
        if (request_is_solvable(clash->catalog, &trial))
            strlist_push(arena, &working, gpu.name);
    }
    const char *runs = describe_runs(arena, &all, &working),
               *title = gpu_title(arena, clash->blamed->gpu);
    const char *message =
        runs ? str_format(arena, "%s covers %s, not %s", clash->subject, runs, title)
             : str_format(arena, "%s cannot run on %s", clash->subject, title);
    return with_reason(clash, message, "gpu");
}

/* Every driver or glibc version at which something becomes possible. */
static struct strlist floors_of(const struct clash *clash, bool driver)
{
    struct strlist floors = {0};
    FOR_EACH (release, catalog_cuda(clash->catalog)) {
        const char *own[] = {driver ? release->driver : release->glibc_min,
                             driver ? release->driver_minor : NULL};
        for (size_t i = 0; i < COUNT_OF(own); i++)
            if (own[i])
                strlist_add_new(clash->arena, &floors, own[i]);
    }
    FOR_EACH (spec, &clash->whole.specs)
        if (!driver && spec->package < PACKAGE_CUDA)
            FOR_EACH (build, catalog_builds(clash->catalog, package_is_companion(spec->package)
                                                                ? PACKAGE_TORCH
                                                                : spec->package))
                if (build->glibc_min)
                    strlist_add_new(clash->arena, &floors, build->glibc_min);
    versions_sort(clash->arena, &floors);
    return floors;
}

static const char *describe_floor(const struct clash *clash, const char *about)
{
    struct arena *arena = clash->arena;
    bool driver = clash->blamed->kind == LIMIT_DRIVER;
    const struct problem *problem = problem_load(arena, clash->catalog, &clash->whole);
    struct notes objections = {0};
    if (!check_hosts(&(struct verdict){.problem = problem, .objections = &objections}))
        return objections.items[0].message;
    const char *lowest = NULL;
    FOR_EACH (host, &clash->whole.hosts) {
        const char *have = driver ? host->driver : host->glibc;
        lowest = have && (!lowest || version_compare(have, lowest) < 0) ? have : lowest;
    }
    struct strlist floors = floors_of(clash, driver);
    FOR_EACH (floor, &floors) {
        if (version_compare(*floor, lowest) <= 0)
            continue;
        struct request trial = clash->whole;
        trial.hosts = (struct hosts){0};
        FOR_EACH (host, &clash->whole.hosts) {
            struct host raised = *host;
            const char **have = driver ? &raised.driver : &raised.glibc;
            *have = *have ? version_max(*have, *floor) : NULL;
            VEC_PUSH(arena, &trial.hosts, raised);
        }
        if (request_is_solvable(clash->catalog, &trial))
            return str_format(arena, "%s needs %s %s or newer, not %s", clash->subject, about,
                              *floor, lowest);
    }
    return str_format(arena, "%s needs a newer %s than %s, and no newer one supports that GPU",
                      clash->subject, about, lowest);
}

struct conflict describe_clash(const struct inquiry *inquiry, const struct limits *limits)
{
    struct limits rest = {limits->items, limits->count - 1, 0};
    const struct clash clash = {inquiry->arena,
                                inquiry->catalog,
                                &limits->items[rest.count],
                                request_within(inquiry, limits),
                                request_within(inquiry, &rest),
                                describe_limits(inquiry, &rest)};
    struct conflict conflict = {.code = "incompatible"};
    switch (clash.blamed->kind) {
    case LIMIT_PACKAGE:
        if (!rest.count)
            return describe_unknown(&clash);
        conflict.about = package_name(clash.blamed->package);
        conflict.message = describe_package(&clash);
        break;
    case LIMIT_GPU:
        conflict.about = "gpu";
        conflict.message = describe_gpu(&clash);
        break;
    case LIMIT_ARCH:
        conflict.about = package_name(limits->items[0].package);
        conflict.code = "not-in-catalog";
        FOR_EACH (host, &clash.whole.hosts)
            if (host_is_other_arch(host))
                conflict.message = str_format(
                    clash.arena, "the catalog has builds of %s for x86_64 only, not for %s",
                    conflict.about, host->arch);
        break;
    default:
        conflict.about = clash.blamed->kind == LIMIT_DRIVER ? "driver" : "glibc";
        conflict.message = describe_floor(&clash, conflict.about);
    }
    return conflict;
}
