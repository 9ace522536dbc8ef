/* Words a clash by trying the other values of the premise to blame, so that its numbers
 * are true. */
#include "solve/ask.h"
#include "solve/causes.h"
#include "solve/compat_refusal.h"
#include "solve/wording.h"

#include <string.h>

static const char *describe_premises(const struct inquiry *inquiry, const struct premises *premises)
{
    struct arena *arena = inquiry->arena;
    struct strlist packages = {0}, places = {0};
    FOR_EACH (premise, premises) {
        if (premise->kind == PREMISE_PACKAGE)
            strlist_push(arena, &packages,
                         describe_asked(arena, &inquiry->request->specs, premise->package));
        else
            strlist_push(arena, &places,
                         premise->gpu ? gpu_title(arena, premise->gpu) : "this glibc");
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

bool version_works(const struct clash *clash, const struct request *base,
                   const struct package *package, const char *version)
{
    if (package_is_wheel(package) && !specs_allow(&base->specs, package, version))
        return false;
    struct request trial = request_with(clash->arena, clash->catalog, base, package, version);
    return ask_possible(clash->pool, &trial);
}

const char *working_versions(const struct clash *clash, const struct request *base,
                             const struct package *package)
{
    struct strlist all = offered_versions(clash->arena, clash->catalog, base, package),
                   working = {0};
    FOR_EACH (version, &all)
        if (version_works(clash, base, package, *version))
            strlist_push(clash->arena, &working, *version);
    return describe_runs(clash->arena, &all, &working);
}

/* The builds of the best release of each wheel that is named. */
static struct candidates named_builds(const struct clash *clash)
{
    struct package_list named = specs_packages(clash->arena, &clash->whole.specs);
    struct candidates all = {0};
    FOR_EACH (package, &named) {
        struct candidates builds = package_is_wheel(*package)
                                       ? ask_admitted(clash->pool, &clash->whole, *package, false)
                                       : (struct candidates){0};
        FOR_EACH (build, &builds)
            VEC_PUSH(clash->arena, &all, *build);
    }
    return all;
}

/* The first thing that the rules have to say about `about`, beyond a range of versions. */
static const char *find_reason(const struct clash *clash, const char *about)
{
    struct notes objections = {0};
    struct verdict fresh = pool_verdict(clash->pool, &clash->whole);
    fresh.objections = &objections;
    struct verdict verdict = fresh;
    check_hosts(&verdict);
    struct candidates builds = named_builds(clash), toolkits = {0}, compilers = {0};
    if (specs_name(&clash->whole.specs, PACKAGE_CUDA))
        toolkits = ask_admitted(clash->pool, &clash->whole, PACKAGE_CUDA, true);
    if (str_eq(about, "gcc"))
        compilers = ask_admitted(clash->pool, &clash->whole, PACKAGE_GCC, true);
    struct selection around = {0};
    if (toolkits.count) {
        check_candidate(&verdict, toolkits.items);
        selection_put(clash->arena, &around, toolkits.items);
    }
    FOR_EACH (build, &builds) {
        verdict = fresh;
        if (toolkits.count)
            check_pair(&verdict, build, toolkits.items);
        if (!verdict.refused && !selection_find(&around, build->package))
            selection_put(clash->arena, &around, build);
    }
    check_breaks(&verdict, &around, NULL);
    FOR_EACH (gcc, &compilers) {
        verdict = fresh;
        check_beside(&verdict, &around, gcc);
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

/* The names of the builds that the request admits, or else their CPUs; NULL if there are none. */
static const char *describe_builds(const struct clash *clash, const struct request *request,
                                   const struct package *wheel, bool by_cpu)
{
    struct candidates builds = ask_admitted(clash->pool, request, wheel, true);
    struct strlist names = {0};
    FOR_EACH (item, &builds)
        strlist_add_new(clash->arena, &names, by_cpu ? item->build->arch : item->build->build);
    strlist_sort(clash->arena, &names);
    return names.count ? strlist_prose(clash->arena, &names, "and") : NULL;
}

static struct conflict describe_cpu(const struct clash *clash, const struct package *wheel)
{
    const char *cpus = describe_builds(clash, &clash->whole, wheel, true), *arch = "";
    FOR_EACH (host, &clash->whole.hosts)
        arch = host->arch && !str_has_word(cpus, host->arch) && !str_has_word(cpus, "any")
                   ? host->arch
                   : arch;
    return (struct conflict){
        package_name(wheel), "not-in-catalog",
        *arch ? str_format(clash->arena, "the catalog has builds of %s for %s only, not for %s",
                           package_name(wheel), cpus, arch)
              : str_format(clash->arena,
                           "%s needs a build that the catalog does not have for this CPU",
                           clash->subject),
        false};
}

/* `first` is NULL if no package is a part of the clash. */
static struct conflict describe_arch(const struct clash *clash, const struct package *first)
{
    if (package_is_wheel(first))
        return describe_cpu(clash, first);
    const char *arch = NULL;
    FOR_EACH (host, &clash->whole.hosts)
        arch = host_is_other_arch(host) && (!arch || arch_is_known(arch)) ? host->arch : arch;
    return (struct conflict){
        package_name(PACKAGE_CUDA), arch_is_known(arch) ? "incompatible" : "not-in-catalog",
        arch_is_known(arch)
            ? str_format(clash->arena, "%s has no build for %s", clash->subject, arch)
            : str_format(clash->arena,
                         "the catalog has CUDA for x86_64 and aarch64 only, not for %s", arch),
        false};
}

/* For a wheel that is in the catalog, and yet has no stack by itself. */
static struct conflict describe_unusable(const struct clash *clash, const struct candidate *best)
{
    struct arena *arena = clash->arena;
    const char *name = package_name(best->package), *reason = find_reason(clash, name);
    struct request anywhere = {clash->whole.specs, .installations = clash->whole.installations};
    if (ask_possible(clash->pool, &anywhere))
        return describe_cpu(clash, best->package);
    struct prerequisites all = catalog_prerequisites(clash->catalog, best->build);
    struct strlist texts = {0};
    FOR_EACH (needed, &all) {
        bool possible = (*needed)->package && !package_is_public((*needed)->package);
        FOR_EACH (spec, &(*needed)->either) {
            anywhere.specs = (struct specs){spec, 1, 1};
            possible = possible || ask_possible(clash->pool, &anywhere);
        }
        strlist_push(arena, &texts, (*needed)->text);
        if (!possible && !reason)
            reason = str_format(arena, "it requires %s, which no stack has", (*needed)->text);
    }
    if (!reason && texts.count)
        reason =
            str_format(arena, "no stack suits it and has %s", strlist_prose(arena, &texts, "and"));
    return (struct conflict){name, "incompatible",
                             str_format(arena, "%s %s cannot be used: %s", name, best->version,
                                        reason ? reason : "no toolkit, GCC and Python suit it"),
                             false};
}

static struct conflict describe_unknown(const struct clash *clash)
{
    struct arena *arena = clash->arena;
    const struct package *package = clash->blamed->package;
    const char *asked = describe_asked(arena, &clash->whole.specs, package);
    struct conflict conflict = {package_name(package), "not-in-catalog", NULL, false};
    struct candidates listed = named_builds(clash);
    if (listed.count)
        return describe_unusable(clash, listed.items);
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
            each_is_known = ask_possible(clash->pool, &one);
        }
        cpu = cpu || str_starts(spec->build, "cpu");
        VEC_PUSH(arena, &any_build.specs,
                 (struct spec){.package = package, .clauses = spec->clauses});
    }
    const char *builds =
        package_is_wheel(package) ? describe_builds(clash, &any_build, package, false) : NULL;
    struct strlist known = offered_versions(arena, clash->catalog, &clash->whole, package);
    if (each_is_known && demands > 1) {
        conflict.code = "incompatible";
        conflict.message = str_format(arena, "one stack cannot hold %s", asked);
    } else if (cpu) {
        conflict.message = str_format(arena, "%s is a CPU build, which uses no CUDA", asked);
    } else if (builds) {
        conflict.message =
            str_format(arena, "%s is not in the catalog, which has the builds %s", asked, builds);
    } else if (!known.count) {
        conflict.message = str_format(arena, "the catalog has no build of %s", conflict.about);
    } else {
        conflict.message =
            str_format(arena, "%s is not in the catalog, whose releases run from %s to %s", asked,
                       known.items[0], known.items[known.count - 1]);
    }
    return conflict;
}

static const char *describe_package(const struct clash *clash)
{
    const struct package *package = clash->blamed->package;
    const char *asked = describe_asked(clash->arena, &clash->whole.specs, package);
    if (package_is_wheel(package))
        return describe_rivals(clash);
    const char *runs = working_versions(clash, &clash->rest, package);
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
    struct notes objections = {0};
    struct verdict verdict = pool_verdict(clash->pool, &clash->whole);
    verdict.objections = &objections;
    if (!check_hosts(&verdict))
        return objections.items[0].message;
    const char *of_compat = compat_describe_clash(clash, "gpu");
    if (of_compat)
        return of_compat;
    FOR_EACH (kind, catalog_architectures(clash->catalog)) {
        if (kind->is_board)
            continue;
        struct gpu gpu = {str_format(arena, "sm_%d", kind->sm), .sm = kind->sm};
        struct request trial = clash->rest;
        trial.hosts.capacity = trial.hosts.count;
        VEC_PUSH(arena, &trial.hosts, (struct host){.gpus = {&gpu, 1, 1}});
        strlist_push(arena, &all, gpu.name);
        if (ask_possible(clash->pool, &trial))
            strlist_push(arena, &working, gpu.name);
    }
    const char *runs = describe_runs(arena, &all, &working),
               *title = gpu_title(arena, clash->blamed->gpu);
    /* A board's number lies among those of cards, whose code says nothing of it. */
    runs = sm_is_of_board(clash->blamed->gpu->sm) ? NULL : runs;
    const char *message =
        runs ? str_format(arena, "%s covers %s, not %s", clash->subject, runs, title)
             : str_format(arena, "%s cannot run on %s", clash->subject, title);
    if (clash->blamed->gpu->market == MARKET_BOARD && named_builds(clash).count)
        return str_format(arena, "%s, which needs wheels that are built for its JetPack", message);
    return with_reason(clash, message, "gpu");
}

static void add_glibc_floors(const struct clash *clash, const struct package *wheel,
                             struct strlist *floors)
{
    const struct package *framework = catalog_framework_of(clash->catalog, wheel);
    FOR_EACH (build, catalog_builds(clash->catalog, wheel))
        if (build->glibc_min)
            strlist_add_new(clash->arena, floors, build->glibc_min);
    if (framework && framework != wheel)
        add_glibc_floors(clash, framework, floors);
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
        if (!driver && package_is_wheel(spec->package))
            add_glibc_floors(clash, spec->package, &floors);
    versions_sort(clash->arena, &floors);
    return floors;
}

static const char *describe_floor(const struct clash *clash, const char *about)
{
    struct arena *arena = clash->arena;
    bool driver = clash->blamed->kind == PREMISE_DRIVER;
    struct notes objections = {0};
    struct verdict verdict = pool_verdict(clash->pool, &clash->whole);
    verdict.objections = &objections;
    if (!check_hosts(&verdict))
        return objections.items[0].message;
    const char *lowest = NULL, *of_compat = compat_describe_clash(clash, about);
    if (of_compat)
        return of_compat;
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
        if (ask_possible(clash->pool, &trial))
            return str_format(arena, "%s needs %s %s or newer, not %s", clash->subject, about,
                              *floor, lowest);
    }
    return str_format(arena, "%s needs a newer %s than %s, and no newer one supports that GPU",
                      clash->subject, about, lowest);
}

struct conflict describe_clash(const struct inquiry *inquiry, const struct premises *premises)
{
    struct premises rest = {premises->items, premises->count - 1, 0};
    const struct clash clash = {inquiry->arena,
                                inquiry->catalog,
                                inquiry->pool,
                                &premises->items[rest.count],
                                request_within(inquiry, premises),
                                request_within(inquiry, &rest),
                                describe_premises(inquiry, &rest)};
    struct conflict conflict = {.code = "incompatible"};
    switch (clash.blamed->kind) {
    case PREMISE_PACKAGE:
        if (!rest.count)
            return describe_unknown(&clash);
        conflict.about = package_name(clash.blamed->package);
        conflict.message = describe_package(&clash);
        break;
    case PREMISE_GPU:
        conflict.about = "gpu";
        conflict.message = describe_gpu(&clash);
        break;
    case PREMISE_ARCH:
        return describe_arch(&clash, premises->items[0].package);
    default:
        conflict.about = clash.blamed->kind == PREMISE_DRIVER ? "driver" : "glibc";
        conflict.message = describe_floor(&clash, conflict.about);
    }
    return conflict;
}
