#include "install/choose.h"

#include "install/download.h"
#include "install/source.h"

struct specs specs_pinned(struct arena *arena, const struct specs *specs,
                          const struct package *package, const char *version)
{
    return specs_with(arena, specs, spec_make(arena, package, IS_EQUAL, version, NULL));
}

/* The solver's release and older ones, newest first; then the newer ones, oldest first. */
static int compare_nearness(const void *left, const void *right, const void *context)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right, *pick = context;
    bool a_newer = !version_between(a, NULL, pick), b_newer = !version_between(b, NULL, pick);
    if (a_newer != b_newer)
        return a_newer - b_newer;
    return a_newer ? version_compare(a, b) : version_compare(b, a);
}

/* Gives the planner as it would be with that release, or false if it does not solve. */
static bool try_release(const struct planner *planner, const struct package *package,
                        const char *version, struct planner *next)
{
    const struct stack_package *pick = planner->stack ? stack_find(planner->stack, package) : NULL;
    /* A spec may be finer than the catalog, as cudnn=8.9.7.29 is. */
    if (pick && version_length(version) > 2 && version_starts(pick->version, version))
        version = pick->version;
    if (!specs_allow(&planner->request.specs, package, version))
        return false;
    *next = *planner;
    next->request.specs = specs_pinned(planner->arena, &planner->request.specs, package, version);
    if (planner->stack)
        next->stack = solve(planner->arena, planner->installer->catalog, &next->request);
    return !planner->stack || next->stack;
}

static struct error *plan_release(const struct planner *planner, const struct source *source,
                                  const struct package *package, const char *version,
                                  struct install_step *step)
{
    struct installer *installer = planner->installer;
    struct wanted wanted = {.package = package, .version = version, .arch = planner->arch};
    *step = (struct install_step){
        .recipe = {.package = package, .version = version, .source = source->name}};
    step->recipe.minimal = installer->minimal && package == PACKAGE_CUDA;
    if (planner->stack) {
        const char *cuda = stack_find(planner->stack, PACKAGE_CUDA)->version;
        wanted.toolkit = catalog_first_cuda(installer->catalog, cuda);
        if (!wanted.toolkit)
            wanted.toolkit =
                catalog_first_cuda(installer->catalog, version_cut(planner->arena, cuda, 2));
        if (!wanted.toolkit && package != PACKAGE_GCC)
            return error_new(planner->arena, ERROR_REFUSED, "CUDA %s is not in the catalog", cuda);
        if (package == PACKAGE_CUDNN || package == PACKAGE_NCCL)
            step->recipe.built_for = catalog_cuda_family(installer->catalog, cuda);
    }
    TRY(source_plan(installer, &wanted, step));
    if (package == PACKAGE_CUDA && planner->needs_nvcc && !step->has_nvcc)
        return error_new(planner->arena, ERROR_REFUSED, "its CUDA %s has no nvcc", version);
    return NULL;
}

static const char *series_offered(struct arena *arena, const struct strlist *versions)
{
    struct strlist series = {0};
    FOR_EACH (version, versions)
        strlist_add_new(arena, &series, version_cut(arena, *version, 2));
    versions_sort(arena, &series);
    return series.count ? strlist_prose(arena, &series, "and") : "none at all";
}

static struct error *plan_from(struct planner *planner, const struct source *source,
                               const struct package *package, const char *pick,
                               struct install_step *step)
{
    struct arena *arena = planner->arena;
    struct strlist versions;
    TRY(source->versions(planner->installer, package, planner->arch, &versions));
    VEC_SORT(arena, &versions, compare_nearness, pick);
    struct error *lack = NULL;
    FOR_EACH (version, &versions) {
        struct planner next;
        if (!try_release(planner, package, *version, &next))
            continue;
        struct error *error = plan_release(&next, source, package, *version, step);
        if (!error && pick && version_compare_shared(*version, pick) != 0)
            notes_add(arena, &step->notes, "other-release", "%s has no %s %s; %s also suits",
                      source->title, package_title(package), pick, *version);
        if (!error)
            *planner = next;
        if (!error || (error->kind != ERROR_REFUSED && !download_is_missing(error)))
            return error;
        /* A server's answer says more than a gap in the catalog. */
        lack = !lack || (lack->kind == ERROR_REFUSED && download_is_missing(error)) ? error : lack;
    }
    const char *summary =
        str_format(arena, "%s has no %s that suits", source->title, package_title(package));
    return lack ? error_wrap(arena, lack, "%s", summary)
                : error_hint(arena, error_new(arena, ERROR_REFUSED, "%s", summary), "it has %s",
                             series_offered(arena, &versions));
}

struct error *choose_release(struct planner *planner, const struct package *package,
                             const char *pick, struct install_step *step)
{
    struct arena *arena = planner->arena;
    const char *from = planner->installer->from;
    if (from || package == PACKAGE_GCC)
        return plan_from(planner, from ? source_named(from) : &conda_source, package, pick, step);
    struct error *first = plan_from(planner, &nvidia_source, package, pick, step);
    if (!first || first->kind == ERROR_INPUT)
        return first;
    /* conda-forge's package may be another release, or have no nvcc. */
    if (download_may_pass(first))
        return error_hint(arena, first, "%s%s--from conda takes conda-forge's package instead",
                          first->hint ? first->hint : "", first->hint ? "; " : "");
    struct error *second = plan_from(planner, &conda_source, package, pick, step);
    if (!second) {
        notes_add(arena, &step->notes, "other-source", "%s comes from conda-forge: %s",
                  package_title(package), error_text(arena, first));
        return NULL;
    }
    struct error *both = error_new(arena, first->kind == second->kind ? first->kind : ERROR_SYSTEM,
                                   "%s", error_text(arena, first));
    both->cause = second;
    both->hint = first->hint ? first->hint : second->hint;
    return both;
}
