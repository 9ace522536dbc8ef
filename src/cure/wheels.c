/* From the wheels that an environment has to those of a stack, in as few steps as will do. */
#include "cure/cure.h"
#include "model/release.h"
#include "python/dist_info.h"
#include "python/naming.h"
#include "python/overlap.h"
#include "solve/solve.h"

#include <string.h>

struct change {
    struct cure_maker *maker;
    struct arena *arena;
    const struct python_env *env;
    const struct stack *stack;
    const struct package *broken;
    struct strlist removed; /* Distributions. */
    struct strlist settled; /* Requirements that ask for no line of their own. */
};

const struct stack *cure_solve(struct cure_maker *maker, const struct python_env *env,
                               const struct specs *specs)
{
    struct arena *arena = maker->ctx->arena;
    struct request request = {.hosts = *maker->hosts};
    specs_extend(arena, &request.specs, specs);
    if (env && env->python && !specs_name(specs, PACKAGE_PYTHON))
        VEC_PUSH(arena, &request.specs,
                 spec_make(arena, PACKAGE_PYTHON, IS_PREFIX, env->python, NULL));
    return solve(arena, maker->catalog, &request);
}

static const struct build *row_wanted(const struct change *change, const struct package *package)
{
    const struct stack_package *item = stack_find(change->stack, package);
    return item ? catalog_build(change->maker->catalog, package, item->version, item->build) : NULL;
}

static bool is_that_build(const struct installed_framework *old, const struct build *wanted)
{
    return old && old->row && release_compare(old->row->version, wanted->version) == 0 &&
           str_eq(old->build, wanted->build);
}

static bool stays(const struct change *change, const struct installed_framework *old)
{
    const struct build *wanted = row_wanted(change, old->package);
    if (!wanted || !is_that_build(old, wanted) || old->package == change->broken)
        return !wanted;
    const struct build *base = old->extends ? row_wanted(change, old->extends) : NULL;
    return wanted->compiles != COMPILES_AT_INSTALL || !base ||
           is_that_build(python_env_find(change->env, old->extends), base);
}

/* pip keeps a distribution whose files another one overwrites, and removing either takes the files
 * of both. */
static void find_removals(struct change *change)
{
    struct arena *arena = change->arena;
    struct catalog *catalog = change->maker->catalog;
    struct records dists = dists_in(arena, &change->env->site_dirs);
    struct overlaps overlaps = overlaps_in(arena, catalog, &dists);
    FOR_EACH (old, &change->env->frameworks) {
        if (stays(change, old) || old->from_conda)
            continue;
        if (!str_eq(old->distribution,
                    build_distribution(arena, row_wanted(change, old->package))) &&
            !str_has_word("version.py jax", old->package->reader))
            strlist_add_new(arena, &change->removed, old->distribution);
        struct distribution known;
        FOR_EACH (overlap, &overlaps) {
            if (!distribution_lookup(arena, catalog, overlap->winner->name, &known) ||
                known.package != old->package)
                continue;
            strlist_add_new(arena, &change->removed, overlap->winner->name);
            strlist_add_new(arena, &change->removed, overlap->loser->name);
        }
    }
}

/* pip takes any build of a release for one that has no +tag, and calls it already satisfied. */
static bool needs_force(const struct change *change, const struct installed_framework *old)
{
    const struct build *wanted = row_wanted(change, old->package);
    if (stays(change, old) || strlist_has(&change->removed, old->distribution) ||
        release_compare(old->version, wanted->version) != 0)
        return false;
    return is_that_build(old, wanted) || wanted->url || !strpbrk(wanted->dist, "+[");
}

static struct cure installing(const struct change *change, const struct pip_command *line,
                              struct strlist requirements, bool by_force)
{
    struct arena *arena = change->arena;
    struct strlist options = {0}, variables = {0};
    if (by_force)
        options = strlist_of(arena, "--force-reinstall", "--no-deps", NULL);
    strlist_extend(arena, &options, &line->options);
    if (!line->prefix.count)
        return cure_install(change->maker, change->env, requirements, options);
    struct specs toolkit = {0};
    FOR_EACH (spec, &change->stack->specs)
        if (spec->package == PACKAGE_CUDA || package_is_framework(spec->package))
            VEC_PUSH(arena, &toolkit, *spec);
    FOR_EACH (item, &change->stack->packages) {
        if (!item->delivery || !strlist_has(&requirements, item->delivery->requirements.items[0]))
            continue;
        strlist_extend(arena, &variables, &item->delivery->build_variables);
        VEC_PUSH(arena, &toolkit,
                 spec_make(arena, item->package, IS_EQUAL, item->version, item->build));
    }
    struct cure cure =
        cure_build(change->maker, change->env, &toolkit, variables, requirements, options);
    return cure.text ? cure : (struct cure){.text = pip_command_text(arena, line)};
}

/* Replacing in one step leaves the old copy there if the download fails. */
static struct cure forcing(struct change *change, const struct pip_command *line)
{
    struct strlist forced = {0};
    FOR_EACH (old, &change->env->frameworks) {
        const struct stack_package *item = stack_find(change->stack, old->package);
        if (!item || !needs_force(change, old) ||
            !strlist_has(&line->requirements, item->delivery->requirements.items[0]))
            continue;
        strlist_push(change->arena, &forced, item->delivery->requirements.items[0]);
        /* Another build of a framework brings other libraries, which takes the ordinary line. */
        if (old->extends || is_that_build(old, row_wanted(change, old->package)))
            strlist_push(change->arena, &change->settled, item->delivery->requirements.items[0]);
    }
    return forced.count ? installing(change, line, forced, true) : (struct cure){0};
}

static bool is_settled(const struct change *change, const struct pip_command *line)
{
    FOR_EACH (requirement, &line->requirements)
        if (!strlist_has(&change->settled, *requirement))
            return false;
    return true;
}

static bool changes_framework(const struct change *change, bool without_its_cuda)
{
    FOR_EACH (item, &change->stack->packages) {
        const struct installed_framework *old = python_env_find(change->env, item->package);
        if (package_is_framework(item->package) && !(old && stays(change, old)) &&
            !(without_its_cuda && item->brings_cuda))
            return true;
    }
    return false;
}

/* Such a framework fails to import until its toolkit is on the loader's path. */
static struct cure switch_for_frameworks(const struct change *change)
{
    struct specs specs = {0};
    FOR_EACH (spec, &change->stack->specs)
        if (package_is_framework(spec->package))
            VEC_PUSH(change->arena, &specs, *spec);
    return cure_switch(change->maker, &specs, SWITCH_TO_RUN);
}

struct cure cure_wheels_anew(struct cure_maker *maker, const struct python_env *env,
                             const struct stack *stack, const struct package *broken)
{
    static const struct python_env unknown;
    struct arena *arena = maker->ctx->arena;
    struct change change = {maker, arena, env ? env : &unknown, stack, .broken = broken};
    struct cure cure = {0};
    if (!stack)
        return cure;
    find_removals(&change);
    if (change.removed.count)
        cure = cure_uninstall(maker, env, change.removed);
    FOR_EACH (old, &change.env->frameworks)
        if (row_wanted(&change, old->package) && stays(&change, old))
            strlist_extend(arena, &change.settled,
                           &stack_find(stack, old->package)->delivery->requirements);
    if (!changes_framework(&change, false))
        strlist_extend(arena, &change.settled, &stack->caps);
    FOR_EACH (line, &stack->pip) {
        cure = cure_then(arena, cure, forcing(&change, line));
        if (!is_settled(&change, line))
            cure = cure_then(arena, cure, installing(&change, line, line->requirements, false));
    }
    if (changes_framework(&change, false))
        strlist_extend(arena, &maker->framework_lines, &cure.commands);
    return cure.text && changes_framework(&change, true)
               ? cure_then(arena, cure, switch_for_frameworks(&change))
               : cure;
}

struct cure cure_wheels(struct cure_maker *maker, const struct python_env *env,
                        const struct stack *stack)
{
    return cure_wheels_anew(maker, env, stack, NULL);
}
