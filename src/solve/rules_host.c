/* The rules between a package and the host. */
#include "solve/verdict.h"

void verdict_rests_on(struct verdict *verdict, const char *unsure, const char *column,
                      enum package package, const char *version)
{
    static const char *const meanings[][2] = {
        {"sm", "GPU targets"},         {"sm_min", "oldest GPU"},   {"glibc_min", "oldest glibc"},
        {"gcc_min", "oldest GCC"},     {"gcc_max", "newest GCC"},  {"python", "Python range"},
        {"cuda", "CUDA build"},        {"driver", "driver floor"}, {"cudnn", "cuDNN version"},
        {"nccl", "NCCL version"},      {"arm", "Arm build"},       {"loads", "list of libraries"},
        {"version", "release number"},
    };
    if (!str_has_word(unsure, column))
        return;
    const char *meaning = column;
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        meaning = str_eq(meanings[i][0], column) ? meanings[i][1] : meaning;
    CAVEAT(verdict, CAVEAT_UNVERIFIED, "no source confirms the %s of %s %s", meaning,
           package_title(package), version);
}

static bool is_older(const char *version, const char *floor)
{
    return version && floor && version_compare_shared(version, floor) < 0;
}

bool check_hosts(struct verdict *verdict)
{
    const struct problem *problem = verdict->problem;
    FOR_EACH (host, &problem->request->hosts) {
        FOR_EACH (gpu, &host->gpus) {
            const struct architecture *kind = catalog_architecture(problem->catalog, gpu->sm);
            if (!kind)
                CAVEAT(verdict, CAVEAT_UNVERIFIED,
                       "the catalog does not know the architecture of %s", gpu->name);
            else if (is_older(host->driver, kind->first_driver))
                REFUSE(verdict, "driver", "%s needs driver %s or newer, not %s",
                       gpu_title(problem->arena, gpu), kind->first_driver, host->driver);
            else if (is_older(kind->last_driver, host->driver))
                REFUSE(verdict, "driver", "driver %s has dropped %s; the last branch for it is %s",
                       host->driver, gpu_title(problem->arena, gpu), kind->last_driver);
        }
    }
    return !verdict->refused;
}

/* `build` is NULL for the toolkit itself. */
static void check_driver(struct verdict *verdict, const struct host *host,
                         const struct cuda_release *release, const struct build *build)
{
    if (!host->driver || !release)
        return;
    verdict_rests_on(verdict, release->unsure, "driver", PACKAGE_CUDA, release->version);
    if (!is_older(host->driver, release->driver))
        return;
    struct arena *arena = verdict->problem->arena;
    const char *subject = !verdict->notes && !verdict->objections ? ""
                          : build ? str_format(arena, "the %s build of %s %s", build->build,
                                               package_name(build->package), build->version)
                                  : str_format(arena, "CUDA %s", release->version);
    if (release->driver_minor && !is_older(host->driver, release->driver_minor))
        CAVEAT(verdict, CAVEAT_MINOR_COMPAT,
               "driver %s runs %s only by minor-version compatibility, which cannot compile its "
               "PTX; %s gives full support",
               host->driver, subject, release->driver);
    else
        REFUSE(verdict, "driver", "%s needs driver %s or newer, not %s", subject,
               release->driver_minor ? release->driver_minor : release->driver, host->driver);
}

static bool glibc_is_surely_enough(struct catalog *catalog, const struct cuda_release *release,
                                   const char *glibc)
{
    const struct cuda_releases *releases = catalog_cuda(catalog);
    size_t at = VEC_SEARCH(releases, release->version);
    const char *floor = at < releases->count ? releases->items[at].glibc_enough : NULL;
    return floor && !is_older(glibc, floor);
}

static bool has_dropped(struct catalog *catalog, const struct cuda_release *release, int sm)
{
    const struct architecture *kind = catalog_architecture(catalog, sm);
    if (kind && is_older(kind->last_cuda, release->series))
        return true;
    FOR_EACH (target, &release->sm)
        if (*target <= sm)
            return false;
    return release->sm.count;
}

static void check_toolkit_on_gpu(struct verdict *verdict, const struct cuda_release *release,
                                 const struct gpu *gpu)
{
    const struct problem *problem = verdict->problem;
    if (has_dropped(problem->catalog, release, gpu->sm))
        REFUSE(verdict, "gpu", "CUDA %s has dropped sm_%d", release->series, gpu->sm);
    else if (!release->sm.count)
        verdict_rests_on(verdict, "sm", "sm", PACKAGE_CUDA, release->version);
    else if (sm_runs_on(&release->sm, gpu->sm))
        verdict_rests_on(verdict, release->unsure, "sm", PACKAGE_CUDA, release->version);
    else if (problem->has_framework)
        REFUSE(verdict, "gpu", "CUDA %s cannot compile for sm_%d", release->series, gpu->sm);
    else
        CAVEAT(verdict, CAVEAT_PTX_JIT,
               "CUDA %s is older than %s: only code with PTX runs, compiled slowly at first use, "
               "and its libraries may fail",
               release->series, gpu_title(problem->arena, gpu));
}

bool check_toolkit(struct verdict *verdict, const struct toolkit *toolkit)
{
    const struct problem *problem = verdict->problem;
    const struct cuda_release *release = toolkit->release;
    if (toolkit->installation && str_eq(release->unsure, "version") &&
        !catalog_first_cuda(problem->catalog, release->version))
        CAVEAT(verdict, CAVEAT_UNVERIFIED,
               "CUDA %s is not in the catalog: its limits come from its own files and from the "
               "release before it",
               release->version);
    else
        verdict_rests_on(verdict, release->unsure, "version", PACKAGE_CUDA, release->version);
    verdict_rests_on(verdict, release->unsure, "gcc_max", PACKAGE_CUDA, release->version);
    FOR_EACH (host, &problem->request->hosts) {
        check_driver(verdict, host, release, NULL);
        FOR_EACH (gpu, &host->gpus)
            if (gpu->sm)
                check_toolkit_on_gpu(verdict, release, gpu);
        if (is_older(host->glibc, release->glibc_min))
            REFUSE(verdict, "glibc", "CUDA %s needs glibc %s or newer, not %s", release->series,
                   release->glibc_min, host->glibc);
        else if (host->glibc && str_has_word(release->unsure, "glibc_min") &&
                 !glibc_is_surely_enough(problem->catalog, release, host->glibc))
            verdict_rests_on(verdict, release->unsure, "glibc_min", PACKAGE_CUDA, release->version);
        if (host_is_other_arch(host) && !toolkit->installation)
            verdict_rests_on(verdict, release->unsure, "arm", PACKAGE_CUDA, release->version);
    }
    return !verdict->refused;
}

/* A build with a range of toolkits gets that range's newest libraries from pip. */
static bool bundled_libraries_run_on(struct catalog *catalog, const struct build *build, int sm)
{
    const struct cuda_releases *releases = catalog_cuda(catalog);
    size_t at =
        build->toolkits.high ? VEC_SEARCH_PAST(releases, build->toolkits.high) : releases->count;
    while (at-- > 0 && range_holds(build->toolkits, releases->items[at].series))
        if (releases->items[at].sm.count)
            return sm_runs_on(&releases->items[at].sm, sm);
    return true;
}

static int bundled_cudnn_sm_min(struct catalog *catalog, const struct build *build)
{
    if (!build->cudnn || !build_bundles(build, PACKAGE_CUDNN))
        return 0;
    const struct library_builds *rows = catalog_library(catalog, PACKAGE_CUDNN);
    for (size_t at = VEC_SEARCH(rows, build->cudnn);
         at < rows->count && version_starts(rows->items[at].version, build->cudnn); at++)
        if (version_compare_shared(rows->items[at].cuda, build->cuda) == 0)
            return rows->items[at].sm_min;
    return 0;
}

static bool has_ptx_for(const struct build *build, int sm)
{
    FOR_EACH (target, &build->ptx)
        if (*target <= sm)
            return true;
    return false;
}

static void check_build_on_gpu(struct verdict *verdict, const struct build *build,
                               const struct host *host, const struct gpu *gpu)
{
    const struct problem *problem = verdict->problem;
    const char *name = package_name(build->package);
    bool native = sm_runs_on(&build->sm, gpu->sm);
    const struct cuda_release *made_with = catalog_first_cuda(problem->catalog, build->cuda);
    /* With its targets unknown, it still cannot hold machine code that its compiler never knew. */
    bool needs_ptx = build->sm.count
                         ? !native
                         : str_has_word(build->unsure, "sm") && made_with && made_with->sm.count &&
                               !sm_runs_on(&made_with->sm, gpu->sm);
    if (gpu->sm < build->sm_min || (build->sm.count && !native && !has_ptx_for(build, gpu->sm)))
        REFUSE(verdict, "gpu", "the %s build of %s %s has no code for sm_%d", build->build, name,
               build->version, gpu->sm);
    else if (build_bundles(build, PACKAGE_CUDA) &&
             !bundled_libraries_run_on(problem->catalog, build, gpu->sm))
        REFUSE(verdict, "gpu", "the CUDA libraries of the %s build of %s %s have no code for sm_%d",
               build->build, name, build->version, gpu->sm);
    else if (gpu->sm < bundled_cudnn_sm_min(problem->catalog, build))
        REFUSE(verdict, "gpu", "the cuDNN of the %s build of %s %s has dropped sm_%d", build->build,
               name, build->version, gpu->sm);
    else if (needs_ptx && made_with && is_older(host->driver, made_with->driver))
        REFUSE(verdict, "driver",
               "the %s build of %s %s reaches sm_%d only through PTX, which needs driver %s or "
               "newer, not %s",
               build->build, name, build->version, gpu->sm, made_with->driver, host->driver);
    else if (needs_ptx)
        CAVEAT(verdict, CAVEAT_PTX_JIT,
               "%s %s has no machine code for %s; the driver compiles its PTX, which makes the "
               "first run slow",
               name, build->version, gpu_title(problem->arena, gpu));
    verdict_rests_on(verdict, build->unsure, "sm", build->package, build->version);
}

bool check_build(struct verdict *verdict, const struct build *build)
{
    const struct problem *problem = verdict->problem;
    const char *name = package_name(build->package);
    const struct cuda_release *made_with = catalog_first_cuda(problem->catalog, build->cuda);
    verdict_rests_on(verdict, made_with ? build->unsure : "cuda", "cuda", build->package,
                     build->version);
    FOR_EACH (host, &problem->request->hosts) {
        if (host_is_other_arch(host))
            REFUSE(verdict, name, "the catalog has builds of %s for x86_64 only, not for %s", name,
                   host->arch);
        check_driver(verdict, host, made_with, build);
        FOR_EACH (gpu, &host->gpus)
            if (gpu->sm)
                check_build_on_gpu(verdict, build, host, gpu);
        if (is_older(host->glibc, build->glibc_min))
            REFUSE(verdict, "glibc", "the %s build of %s %s needs glibc %s or newer, not %s",
                   build->build, name, build->version, build->glibc_min, host->glibc);
        else if (host->glibc)
            verdict_rests_on(verdict, build->unsure, "glibc_min", build->package, build->version);
    }
    return !verdict->refused;
}

bool check_component(struct verdict *verdict, const struct component *component)
{
    verdict_rests_on(verdict, component->unsure, "cuda", component->package, component->version);
    FOR_EACH (host, &verdict->problem->request->hosts) {
        FOR_EACH (gpu, &host->gpus) {
            if (gpu->sm && gpu->sm < component->sm_min)
                REFUSE(verdict, "gpu", "%s %s has dropped sm_%d", package_title(component->package),
                       component->version, gpu->sm);
            if (component->package == PACKAGE_CUDNN)
                verdict_rests_on(verdict, component->unsure, "sm_min", component->package,
                                 component->version);
        }
    }
    return !verdict->refused;
}
