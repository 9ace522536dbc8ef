#include "sync/candidates.h"

#include <stdlib.h>

#include "base/file.h"

struct stack *stack_for(const struct sync *sync, struct specs specs)
{
    struct request request = sync->request;
    request.specs = specs;
    return solve(sync->arena, sync->catalog, &request);
}

struct stack *stack_with_python(const struct sync *sync, const struct specs *specs,
                                const char *series)
{
    return stack_for(sync,
                     specs_with(sync->arena, specs,
                                spec_make(sync->arena, PACKAGE_PYTHON, IS_PREFIX, series, NULL)));
}

static struct specs earlier_stack(const struct sync *sync)
{
    struct specs specs = {0};
    if (sync->lock)
        return sync->lock->stack;
    /* A catalog that has since lost one of its packages leaves the others. */
    error_ignore(specs_parse(sync->arena, catalog_packages(sync->catalog), &sync->venv.record.stack,
                             &specs));
    return specs;
}

struct specs specs_with_earlier(const struct sync *sync, const struct specs *specs)
{
    struct specs earlier = earlier_stack(sync), kept = *specs;
    const struct stack *fresh = stack_for(sync, *specs);
    bool keeps_wheels = true;
    for (int is_toolkit = 0; fresh && is_toolkit <= keeps_wheels; is_toolkit++) {
        FOR_EACH (spec, &earlier) {
            if (is_toolkit ? spec->package != PACKAGE_CUDA
                           : !package_is_wheel(spec->package) || !stack_find(fresh, spec->package))
                continue;
            struct specs more = specs_with(sync->arena, &kept, *spec);
            const struct stack *stack = stack_for(sync, more);
            if (stack && (!stack->has_caveats || fresh->has_caveats))
                kept = more;
            else if (!is_toolkit)
                keeps_wheels = false;
        }
    }
    return kept;
}

bool spec_without_site(const struct sync *sync, const struct specs *specs,
                       const struct package *wheel, struct spec *spec)
{
    const struct builds *builds = catalog_builds(sync->catalog, wheel);
    bool found = false;
    for (size_t i = builds->count; i-- > 0;) {
        const struct build *build = &builds->items[i];
        if (build->index || build->url || build->compiles ||
            !specs_allow(specs, wheel, build->version))
            continue;
        struct spec exact = spec_make(sync->arena, wheel, IS_EQUAL, build->version, build->build);
        const struct stack *stack = stack_for(sync, specs_with(sync->arena, specs, exact));
        if (!stack || stack_find(stack, wheel)->delivery->index)
            continue;
        bool runs_natively = !notes_have(&stack->notes, "ptx-jit");
        if (!found || runs_natively)
            *spec = exact;
        found = true;
        if (runs_natively)
            break;
    }
    return found;
}

static const char *wheels_of(struct arena *arena, const struct stack *stack)
{
    struct buf text = {.arena = arena};
    if (stack)
        FOR_EACH (item, &stack->packages)
            if (package_is_wheel(item->package))
                buf_format(&text, "%s %s %s;", item->package->name, item->version, item->build);
    return buf_text(&text);
}

static const char *preferred_series(const struct sync *sync)
{
    struct python own;
    const char *wished =
        version_prefix(sync->arena, file_head(sync->arena, PYTHON_VERSION_FILE, 64));
    if (wished && version_length(wished) > 1)
        return version_cut(sync->arena, wished, 2);
    if (sync->lock && sync->lock->python.series)
        return sync->lock->python.series;
    const char *interpreter = sync->venv.record.interpreter;
    return interpreter && python_inspect(sync->arena, interpreter, &own) ? own.series : NULL;
}

struct strlist python_candidates(const struct sync *sync, const struct specs *specs)
{
    enum { PREFERRED, ON_DISK, TO_FETCH, OTHER_WHEELS, RANKS };
    struct arena *arena = sync->arena;
    const struct series_list *all = catalog_series(sync->catalog, PACKAGE_PYTHON);
    bool needs_stack = install_needs_stack(specs);
    const struct stack *best = needs_stack ? stack_for(sync, *specs) : NULL;
    const struct stack_package *newest = best ? stack_find(best, PACKAGE_PYTHON) : NULL;
    const char *wheels = wheels_of(arena, best), *preferred = preferred_series(sync);
    struct strlist ranked[RANKS] = {0};
    for (size_t i = all->count; i-- > 0 && (best || !needs_stack);) {
        const char *series = all->items[i].series;
        if (version_is_older(series, OLDEST_PYTHON))
            continue;
        const struct stack *stack = best && !(newest && str_eq(newest->version, series))
                                        ? stack_with_python(sync, specs, series)
                                        : best;
        if (best ? !stack : !specs_allow(specs, PACKAGE_PYTHON, series))
            continue;
        int rank = !str_eq(wheels_of(arena, stack), wheels)      ? OTHER_WHEELS
                   : str_eq(series, preferred)                   ? PREFERRED
                   : pythons_best(&sync->pythons, series, false) ? ON_DISK
                                                                 : TO_FETCH;
        strlist_push(arena, &ranked[rank], series);
    }
    for (int rank = 1; rank < RANKS; rank++)
        strlist_extend(arena, &ranked[0], &ranked[rank]);
    return ranked[0];
}

bool request_older_standard(struct sync *sync, const struct stack *stack,
                            const struct package *framework, const char *complaint)
{
    struct arena *arena = sync->arena;
    const struct stack_package *chosen = framework ? stack_find(stack, framework) : NULL;
    const char *rest = str_after(complaint, "#error C++");
    if (!chosen || !rest)
        return false;
    const char *option = str_format(arena, "-std=c++%ld", strtol(rest, NULL, 10));
    FOR_EACH (build, catalog_builds(sync->catalog, framework)) {
        if (!str_has_word(build->nvcc_options, option))
            continue;
        struct spec older =
            spec_make(arena, framework, IS_LESS, version_cut(arena, build->version, 2), NULL);
        struct specs specs = specs_with(arena, &sync->request.specs, older);
        if (spec_allows(&older, chosen->version) || !stack_for(sync, specs))
            return false;
        sync->request.specs = specs;
        sync->installer.report(str_format(arena, "Its C++ is too old for %s %s, so %s is tried",
                                          framework->name, chosen->version,
                                          spec_text(arena, &older)));
        return true;
    }
    return false;
}
