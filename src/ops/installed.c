#include "ops/installed.h"

#include "base/quote.h"
#include "solve/solve.h"

#include <string.h>

bool is_python_package(const struct stack_package *item)
{
    return package_is_wheel(item->package) && item->package->reader;
}

bool is_installed_in(const struct python_env *python, const struct stack_package *item)
{
    const struct installed_framework *found =
        python ? python_env_find(python, item->package) : NULL;
    if (!found)
        return false;
    /* An extension's files name no build of the catalog's. */
    if (!package_is_framework(item->package))
        return str_eq(found->version, item->version) &&
               (!item->cuda ||
                (found->cuda && version_part(found->cuda, 0) == version_part(item->cuda, 0)));
    /* A build that the catalog knows may be a post-release; one that it lacks, a nightly. */
    return found->build ? str_eq(found->build, item->build) &&
                              (str_eq(found->version, item->version) ||
                               (str_starts(found->version, item->version) &&
                                str_starts(found->version + strlen(item->version), ".post")))
                        : str_eq(found->version, item->version) && str_eq(found->cuda, item->cuda);
}

bool narrow_to_installed(struct arena *arena, struct catalog *catalog,
                         const struct python_env *python, struct specs *specs)
{
    struct specs installed = {0}, narrowed = {0};
    struct notes ignored = {0};
    if (python)
        python_env_specs(arena, catalog, python, &installed, &ignored);
    specs_extend(arena, &narrowed, specs);
    FOR_EACH (spec, &installed)
        if (package_is_framework(spec->package) && specs_name(specs, spec->package) &&
            specs_allow(specs, spec->package, spec->clauses.items[0].version) &&
            specs_allow_build(specs, spec->package, spec->build))
            VEC_PUSH(arena, &narrowed, *spec);
    bool any = narrowed.count > specs->count;
    *specs = narrowed;
    return any;
}

static const char *what_is_there(struct arena *arena, const struct python_env *python,
                                 const struct stack_package *item)
{
    const struct installed_framework *found =
        python ? python_env_find(python, item->package) : NULL;
    if (!python)
        return "no Python environment is active";
    if (!found)
        return str_format(arena, "%s has no %s", python->prefix, package_name(item->package));
    return str_format(arena, "%s has %s %s %s", python->prefix, package_name(item->package),
                      str_printable(arena, found->version),
                      found->cuda ? str_format(arena, "for CUDA %s", found->cuda) : "without CUDA");
}

bool mark_not_installed(struct arena *arena, const struct python_env *python, struct stack *stack)
{
    bool any = false;
    FOR_EACH (item, &stack->packages) {
        if (package_is_wheel(item->package) && !is_python_package(item))
            item->detail = str_format(arena, "not looked for (%s)", item->detail);
        if (!is_python_package(item) || is_installed_in(python, item))
            continue;
        any = true;
        struct strlist texts = specs_texts(arena, &stack->specs);
        notes_add(arena, &stack->notes, "not-installed",
                  "%s %s (%s) is not installed: %s; `cudaenv solve %s` shows how to get it",
                  package_name(item->package), item->version, item->detail,
                  what_is_there(arena, python, item), sh_join(arena, &texts));
        item->detail = str_format(arena, "not installed (%s)", item->detail);
    }
    return any;
}

/* NULL if it solves. */
static const char *obstacle_to(struct arena *arena, struct catalog *catalog,
                               const struct request *request)
{
    struct refusal refusal;
    if (solve_or_refuse(arena, catalog, request, &refusal))
        return NULL;
    FOR_EACH (conflict, &refusal.conflicts)
        if (!conflict->minor)
            return conflict->message;
    return refusal.summary;
}

static struct request held_to(const struct request *request, enum strictness strictness)
{
    struct request trial =
        strictness == SOLVES_AT_ALL ? (struct request){.specs = request->specs} : *request;
    trial.installed_only = strictness == SOLVES_ON_DISK;
    return trial;
}

void pass_over_unsolvable(struct arena *arena, struct catalog *catalog, enum strictness strictness,
                          struct request *request, struct notes *notes)
{
    struct specs base = {0}, extensions = {0};
    FOR_EACH (spec, &request->specs) {
        /* With no framework, the first extension stands for one. */
        struct specs *part =
            package_is_extension(spec->package) && base.count ? &extensions : &base;
        VEC_PUSH(arena, part, *spec);
    }
    struct request trial = held_to(request, strictness);
    if (!extensions.count || solve(arena, catalog, &trial))
        return;
    /* If the framework is refused by itself, that refusal should be the only one. */
    for (trial.specs = base; !solve(arena, catalog, &trial); trial.specs = base) {
        if (strictness == SOLVES_AT_ALL)
            return;
        trial = held_to(request, --strictness);
    }
    FOR_EACH (spec, &extensions) {
        VEC_PUSH(arena, &trial.specs, *spec);
        const char *obstacle = obstacle_to(arena, catalog, &trial);
        if (!obstacle)
            continue;
        trial.specs.count--;
        notes_add(arena, notes, "not-checked", "%s %s was passed over: %s",
                  package_name(spec->package), spec->clauses.items[0].version, obstacle);
    }
    request->specs = trial.specs;
}
