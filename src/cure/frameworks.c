/* Chooses what a framework or an extension is replaced with. */
#include "cure/cure.h"
#include "python/dist_info.h"
#include "python/environment.h"
#include "python/naming.h"

#include <stdlib.h>

static struct spec its_release(struct cure_maker *maker, const struct installed_framework *wheel)
{
    struct arena *arena = maker->ctx->arena;
    const struct builds *builds = official_builds(maker->catalog, wheel->package, wheel->version);
    return builds->count
               ? spec_make(arena, wheel->package, IS_EQUAL, builds->items[0].version, NULL)
               : spec_make(arena, wheel->package, IS_PREFIX, version_prefix(arena, wheel->version),
                           NULL);
}

/* Whether another framework would break it. One that compiles at first use is not. */
static bool is_bound(struct catalog *catalog, const struct installed_framework *extension)
{
    if (!catalog_releases(catalog, extension->package)->count)
        return false;
    if (extension->row)
        return extension->row->compiles != COMPILES_AT_USE;
    return extension->built.names_release || extension->built.cudas.count || extension->cpu_only ||
           str_eq(extension->package->reader, "version.py") ||
           (!extension->beyond_rows &&
            official_builds(catalog, extension->package, extension->version)->count);
}

/* A release is worth keeping, but not at the price of compiling what came as a wheel. */
static bool is_no_harder(const struct stack *stack, const struct stack *free,
                         const struct installed_framework *extension)
{
    return stack &&
           (!free || extension->built.compiled_here ||
            stack_find(stack, extension->package)->delivery->compiles != COMPILES_AT_INSTALL ||
            stack_find(free, extension->package)->delivery->compiles == COMPILES_AT_INSTALL);
}

static bool moves_with(struct cure_maker *maker, const struct installed_framework *extension,
                       const struct package *framework)
{
    return extension->extends == framework && is_bound(maker->catalog, extension);
}

static const struct stack *solve_with_extensions(struct cure_maker *maker,
                                                 const struct python_env *env,
                                                 const struct package *framework,
                                                 struct specs specs)
{
    struct arena *arena = maker->ctx->arena;
    FOR_EACH (extension, &env->frameworks)
        if (moves_with(maker, extension, framework))
            specs = specs_with(arena, &specs, (struct spec){.package = extension->package});
    const struct stack *best = cure_solve(maker, env, &specs);
    for (size_t i = 0; best && i < env->frameworks.count; i++) {
        const struct installed_framework *extension = &env->frameworks.items[i];
        if (!moves_with(maker, extension, framework))
            continue;
        struct specs kept = specs_with(arena, &specs, its_release(maker, extension));
        const struct stack *stack = cure_solve(maker, env, &kept);
        if (!is_no_harder(stack, best, extension))
            continue;
        specs = kept;
        best = stack;
    }
    return best;
}

/* A distribution that the catalog cannot replace, and that the stack's framework would break. */
static const struct record *left_behind(struct cure_maker *maker, const struct python_env *env,
                                        const struct stack *stack, const struct package *framework)
{
    struct arena *arena = maker->ctx->arena;
    const struct installed_framework *old = python_env_find(env, framework);
    struct records dists = dists_in(arena, &env->site_dirs);
    struct distribution known;
    FOR_EACH (dist, &dists) {
        if (distribution_lookup(arena, maker->catalog, dist->name, &known) &&
            stack_find(stack, known.package))
            continue;
        struct dist_needs needs = dist_needs(arena, maker->catalog, dist, env->python);
        FOR_EACH (need, &needs)
            if (need->spec.package == framework && old &&
                need_allows(arena, &need->spec, old->version) &&
                !spec_allows(&need->spec, stack_find(stack, framework)->version))
                return dist;
    }
    return NULL;
}

static struct cure moving_to(struct cure_maker *maker, const struct python_env *env,
                             const struct stack *stack, const struct package *package)
{
    struct arena *arena = maker->ctx->arena;
    struct cure cure = cure_wheels(maker, env, stack);
    if (!cure.text)
        return cure;
    const struct stack_package *found = stack_find(stack, package);
    const struct record *left = left_behind(maker, env, stack, package);
    struct buf title = {.arena = arena};
    buf_format(&title, "%s %s", package_title(package), found->version);
    if (found->cuda)
        buf_format(&title, " for CUDA %s", found->cuda);
    if (left)
        buf_format(&title, " (%s will then need another release too)", dist_title(arena, left));
    return cure_for(arena, buf_text(&title), cure);
}

/* The builds of that release whose own CUDA is in the range, since a toolkit of another minor would
 * also pass a cuda spec. */
static const struct stack *stack_for_cuda(struct cure_maker *maker, const struct python_env *env,
                                          struct spec release, struct range cuda)
{
    struct arena *arena = maker->ctx->arena;
    struct specs specs = specs_with(arena, &(struct specs){0}, release);
    if (cuda.low)
        VEC_PUSH(arena, &specs, spec_make(arena, PACKAGE_CUDA, IS_AT_LEAST, cuda.low, NULL));
    if (cuda.high)
        VEC_PUSH(arena, &specs,
                 spec_make(arena, PACKAGE_CUDA, IS_LESS, version_next(arena, cuda.high), NULL));
    const struct stack *stack = solve_with_extensions(maker, env, release.package, specs);
    const struct stack_package *found = stack ? stack_find(stack, release.package) : NULL;
    return found && (found->cuda ? range_holds(cuda, found->cuda) : !cuda.low) ? stack : NULL;
}

static int compare_nearness(const void *left, const void *right, const void *context)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right, *own = context;
    bool a_newer = version_compare(a, own) > 0, b_newer = version_compare(b, own) > 0;
    if (a_newer != b_newer)
        return b_newer - a_newer;
    return a_newer ? version_compare(a, b) : version_compare(b, a);
}

/* Its own minor release, then the newer ones, then the older: a new GPU asks for the first of those
 * and an old driver for the second, and little asks for both. */
static struct strlist minors_by_nearness(struct cure_maker *maker,
                                         const struct installed_framework *wheel, enum reach reach)
{
    struct arena *arena = maker->ctx->arena;
    const char *own = version_cut(arena, wheel->version, 2);
    struct strlist others = {0}, minors = strlist_of(arena, own, NULL);
    FOR_EACH (release, catalog_releases(maker->catalog, wheel->package))
        if (reach == ANY_RELEASE || (version_part(*release, 0) == version_part(own, 0) &&
                                     labs(version_part(*release, 1) - version_part(own, 1)) == 1))
            strlist_add_new(arena, &others, version_cut(arena, *release, 2));
    VEC_SORT(arena, &others, compare_nearness, own);
    FOR_EACH (minor, &others)
        strlist_add_new(arena, &minors, *minor);
    return minors;
}

/* A stack that runs only through PTX, or has a known break, is the last resort. */
static bool is_sound(const struct stack *stack)
{
    return !notes_have(&stack->notes, "ptx-jit") && !notes_have(&stack->notes, "known-break");
}

struct cure cure_other_build(struct cure_maker *maker, const struct python_env *env,
                             const struct installed_framework *wheel, struct range cuda,
                             enum reach reach)
{
    struct arena *arena = maker->ctx->arena;
    const struct stack *best = stack_for_cuda(maker, env, its_release(maker, wheel), cuda);
    struct strlist minors = {0};
    if (reach != SAME_RELEASE)
        minors = minors_by_nearness(maker, wheel, reach);
    for (size_t i = 0; i < minors.count && !(best && is_sound(best)); i++) {
        const struct stack *stack = stack_for_cuda(
            maker, env, spec_make(arena, wheel->package, IS_PREFIX, minors.items[i], NULL), cuda);
        if (stack && (!best || is_sound(stack)))
            best = stack;
    }
    return moving_to(maker, env, best, wheel->package);
}

struct cure cure_framework_for(struct cure_maker *maker, const struct python_env *env,
                               const struct built_for *built)
{
    const struct package *framework = built->framework.package;
    if (!built->names_release)
        return (struct cure){0};
    const struct installed_framework *old = python_env_find(env, framework);
    const char *cuda = built_for_cuda(built, old ? old->cuda : NULL);
    if (cuda && catalog_minors_mix(maker->catalog, cuda))
        cuda = version_cut(maker->ctx->arena, cuda, 1);
    const struct stack *stack =
        stack_for_cuda(maker, env, built->framework, (struct range){cuda, cuda});
    return stack && !left_behind(maker, env, stack, framework)
               ? moving_to(maker, env, stack, framework)
               : (struct cure){0};
}

static bool is_built_on(struct catalog *catalog, const struct installed_framework *wheel,
                        const struct package *package)
{
    const struct builds *builds = official_builds(catalog, wheel->package, wheel->version);
    FOR_EACH (build, builds) {
        struct prerequisites all = catalog_prerequisites(catalog, build);
        FOR_EACH (needed, &all)
            if ((*needed)->package == package)
                return true;
    }
    return package == wheel->extends;
}

struct cure cure_extension_build(struct cure_maker *maker, const struct python_env *env,
                                 const struct installed_framework *extension)
{
    struct arena *arena = maker->ctx->arena;
    const struct installed_framework *framework = python_env_find(env, extension->extends);
    /* pip's wheels are for pip's framework. */
    if (extension->extends && (!framework || !framework->row || framework->from_conda))
        return (struct cure){0};
    struct specs all = {0}, bases = {0};
    python_env_specs(arena, maker->catalog, env, &all, &(struct notes){0});
    FOR_EACH (spec, &all)
        if (package_is_wheel(spec->package) &&
            is_built_on(maker->catalog, extension, spec->package))
            VEC_PUSH(arena, &bases, *spec);
    /* A framework that does not suit the hosts is a finding of its own. */
    struct cure_maker asker = *maker;
    if (bases.count && !cure_solve(maker, env, &bases))
        asker.hosts = ARENA_NEW(arena, struct hosts);
    struct specs any = specs_with(arena, &bases, (struct spec){.package = extension->package}),
                 same = specs_with(arena, &bases, its_release(maker, extension));
    const struct stack *free = cure_solve(&asker, env, &any),
                       *kept = cure_solve(&asker, env, &same);
    /* Its row describes a copy only if no other build could pass for that one. */
    bool is_unknown = extension->beyond_rows && !extension->built.names_release;
    return cure_wheels_anew(maker, env, is_no_harder(kept, free, extension) ? kept : free,
                            is_unknown ? extension->package : NULL);
}

struct cure cure_framework_around(struct cure_maker *maker, const struct python_env *env,
                                  const struct installed_framework *extension)
{
    struct specs specs =
        specs_with(maker->ctx->arena, &(struct specs){0}, its_release(maker, extension));
    const struct stack *stack =
        extension->extends ? solve_with_extensions(maker, env, extension->extends, specs) : NULL;
    return stack && stack_find(stack, extension->extends) &&
                   !left_behind(maker, env, stack, extension->extends)
               ? moving_to(maker, env, stack, extension->extends)
               : (struct cure){0};
}
