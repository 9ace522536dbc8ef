/* The request that an environment stands for. */
#include "python/environment.h"
#include "python/fit.h"
#include "python/naming.h"

struct asker {
    struct arena *arena;
    struct catalog *catalog;
    const struct python_env *env;
    struct notes *notes;
};

static bool has_gpu_framework(const struct python_env *env)
{
    FOR_EACH (wheel, &env->frameworks)
        if (package_is_framework(wheel->package) && wheel->cuda)
            return true;
    return false;
}

/* Whether an extension can be asked for as it is installed. A wrong one is only a note, so that the
 * framework still gets its toolkit. */
static bool is_usable(const struct asker *asker, const struct installed_framework *extension)
{
    struct arena *arena = asker->arena;
    const struct installed_framework *framework = python_env_find(asker->env, extension->extends);
    const char *name = installed_title(arena, extension);
    if (extension->extends && (!framework || !framework->row))
        return false;
    struct misfit misfit = misfit_of(arena, asker->catalog, asker->env, extension);
    if (framework && extension->cpu_only)
        notes_add(arena, asker->notes, "cpu-only-build", "%s is a build without CUDA, unlike %s",
                  name, installed_title(arena, framework));
    else if (misfit.kind != FITS)
        notes_add(arena, asker->notes,
                  misfit.kind == MISFIT_CUDA ? "toolkit-mismatch" : "not-in-catalog",
                  "%s, so it was passed over", misfit_text(arena, extension, &misfit));
    else if (!extension->row && has_gpu_framework(asker->env))
        notes_add(arena, asker->notes, "not-in-catalog",
                  "%s%s is not in the catalog, so it was passed over",
                  official_builds(asker->catalog, extension->package, extension->version)->count
                      ? "this build of "
                      : "",
                  name);
    else
        return true;
    return false;
}

static bool requires_any(const struct asker *asker, const struct build *build,
                         const struct package_list *packages)
{
    struct prerequisites all = catalog_prerequisites(asker->catalog, build);
    FOR_EACH (needed, &all)
        if (package_list_has(packages, (*needed)->package))
            return true;
    return false;
}

/* Asking for an extension of one that was passed over would bring that one back. */
static struct package_list passed_over(const struct asker *asker)
{
    struct package_list passed = {0};
    FOR_EACH (wheel, &asker->env->frameworks)
        if (package_is_extension(wheel->package) && !is_usable(asker, wheel))
            package_list_add(asker->arena, &passed, wheel->package);
    for (size_t before = 0; before < passed.count;) {
        before = passed.count;
        FOR_EACH (wheel, &asker->env->frameworks)
            if (wheel->row && requires_any(asker, wheel->row, &passed))
                package_list_add(asker->arena, &passed, wheel->package);
    }
    return passed;
}

/* Whether the wheels that it requires leave it no other build. */
static bool build_follows(const struct asker *asker, const struct build *own)
{
    const struct builds *builds = official_builds(asker->catalog, own->package, own->version);
    FOR_EACH (build, builds)
        if (!str_eq(build->build, own->build) && build->rank <= own->rank &&
            misfit_of_build(asker->arena, asker->catalog, asker->env, build).kind == FITS)
            return false;
    return true;
}

static void add_wheel(const struct asker *asker, const struct installed_framework *wheel,
                      struct specs *specs)
{
    struct arena *arena = asker->arena;
    const char *name = installed_title(arena, wheel);
    const struct build *row = wheel->row;
    if (wheel->cpu_only) {
        notes_add(arena, asker->notes, "cpu-only-build", "%s in %s is a build without CUDA", name,
                  wheel->dir);
        return;
    }
    if (!row) {
        notes_add(arena, asker->notes, wheel->from_conda ? "conda-build" : "not-in-catalog",
                  "%s for CUDA %s is %s; only its CUDA version was checked", name, wheel->cuda,
                  wheel->from_conda ? "a conda build that matches no official wheel"
                                    : "not in the catalog");
        VEC_PUSH(arena, specs, spec_make(arena, PACKAGE_CUDA, IS_PREFIX, wheel->cuda, NULL));
        return;
    }
    if (wheel->from_conda && !wheel->extends)
        notes_add(arena, asker->notes, "conda-build",
                  "%s is a conda build; its limits may differ from those of the official %s wheel",
                  name, row->build);
    struct spec spec = spec_make(arena, wheel->package, IS_EQUAL, row->version,
                                 wheel->extends && build_follows(asker, row) ? NULL : row->build);
    spec.local = row->dist_local && !wheel->brings_cuda;
    VEC_PUSH(arena, specs, spec);
}

void python_env_specs(struct arena *arena, struct catalog *catalog, const struct python_env *env,
                      struct specs *specs, struct notes *notes)
{
    const struct asker asker = {arena, catalog, env, notes};
    struct package_list passed = passed_over(&asker);
    size_t before = specs->count;
    /* The wheels are installed, so a Python that the catalog does not expect is no cause
     * to refuse. */
    bool python_known = true;
    FOR_EACH (wheel, &env->frameworks) {
        if (package_list_has(&passed, wheel->package))
            continue;
        add_wheel(&asker, wheel, specs);
        if (wheel->row && !ranges_hold(wheel->row->python, env->python))
            python_known = false;
    }
    if (specs->count > before && python_known &&
        catalog_series_of(catalog, PACKAGE_PYTHON, env->python))
        VEC_PUSH(arena, specs, spec_make(arena, PACKAGE_PYTHON, IS_PREFIX, env->python, NULL));
}
