#include "sync/locking.h"

#include "base/file.h"
#include "base/path.h"
#include "store/managed.h"

#include <string.h>

struct error *locking_check(struct sync *sync, const struct attempt *attempt)
{
    struct arena *arena = sync->arena;
    struct strlist missing = {0};
    if (!sync->locked || !sync->lock->python.series)
        return NULL;
    FOR_EACH (package, &attempt->packages) {
        const struct locked_distribution *locked =
            lock_find_distribution(sync->lock, package->name);
        const char *file;
        json_t *sum;
        if (!locked && (package->is_wheel || package->from_index))
            strlist_push(arena, &missing, package->name);
        json_object_foreach(locked ? locked->checksums : NULL, file, sum)
        {
            const json_t *now = json_object_get(package->checksums, file);
            if (now && !json_equal(now, sum))
                return error_new(arena, ERROR_SYSTEM,
                                 "the index gives %s another SHA-256 than " LOCK_FILE " has",
                                 str_printable(arena, file));
        }
    }
    if (!missing.count)
        return NULL;
    return error_hint(arena,
                      error_new(arena, ERROR_REFUSED,
                                "the project needs %s, which " LOCK_FILE " lacks",
                                strlist_prose(arena, &missing, "and")),
                      "cudaenv sync, without --locked, brings the lock up to date");
}

/* A folder or a repository has its version from its own files, and the lock names no address. */
static bool has_own_address(const struct sync *sync, const char *name)
{
    const char *title;
    json_t *built;
    json_object_foreach(sync->venv.record.sources, title, built)
    {
        const char *line = json_get_text(built, "line");
        if (line && str_eq(json_get_text(built, "name"), name))
            return line_is_source(sync->arena, line);
    }
    return false;
}

static void add_distributions(struct sync *sync, const struct attempt *attempt, struct lock *lock)
{
    struct arena *arena = sync->arena;
    const char *name;
    json_t *text, *installed = venv_installed(arena, &sync->venv);
    json_object_foreach(installed, name, text)
    {
        const struct resolved *package = resolved_find(&attempt->packages, name);
        const char *version = json_string_value(text);
        if (!json_object_get(sync->venv.record.packages, name) || has_own_address(sync, name))
            continue;
        /* A build may add a tag that its source on the index lacks. */
        if (json_object_get(sync->venv.record.sources, name))
            version = str_slice(arena, version, strcspn(version, "+"));
        bool is_as_resolved = package && str_eq(package->version, version);
        VEC_PUSH(arena, &lock->python.distributions,
                 (struct locked_distribution){name, version,
                                              is_as_resolved ? package->checksums : json_object()});
    }
}

/* Files are known for a part that cudaenv installed, and for one that `cudaenv lock` has added. */
static const struct recipe *recipe_for(struct sync *sync, const struct stack *stack,
                                       const struct package *package)
{
    const struct stack_package *item = stack_find(stack, package);
    struct managed_list store = managed_all(sync->ctx);
    const struct managed *ours =
        item && item->installation ? managed_holding(sync->arena, &store, item->installation->path)
                                   : NULL;
    if (ours && ours->recipe.version && ours->recipe.package == package)
        return &ours->recipe;
    if (item && sync->lock)
        FOR_EACH (recipe, &sync->lock->packages)
            if (recipe->package == package &&
                version_starts(item->version, version_cut(sync->arena, recipe->version, 2)))
                return recipe;
    return NULL;
}

static void add_stack(struct sync *sync, const struct attempt *attempt, struct lock *lock)
{
    struct arena *arena = sync->arena;
    specs_extend(arena, &lock->stack, &attempt->stack->specs);
    FOR_EACH (package, &installable_packages) {
        const struct recipe *recipe = recipe_for(sync, attempt->stack, *package);
        if (!recipe || !specs_allow(&lock->stack, *package, recipe->version))
            continue;
        VEC_PUSH(arena, &lock->packages, *recipe);
        VEC_PUSH(arena, &lock->stack, spec_make(arena, *package, IS_PREFIX, recipe->version, NULL));
    }
}

struct error *locking_write(struct sync *sync, struct attempt *attempt)
{
    struct arena *arena = sync->arena;
    if (sync->locked)
        return NULL;
    if (path_exists(LOCK_FILE) && (!sync->lock || !sync->lock->python.series)) {
        notes_add(arena, &attempt->notes, "lock-kept",
                  LOCK_FILE " was not written by sync, so it stays as it is and pins no Python "
                            "package; delete it to get one that does");
        return NULL;
    }
    struct lock lock = {.specs = sync->request.specs, .python = {.series = attempt->series}};
    TRY(install_arch(&sync->installer, &lock.arch));
    add_stack(sync, attempt, &lock);
    add_distributions(sync, attempt, &lock);
    if (!lock.specs.count)
        lock.specs = attempt->stack->specs;
    if (sync->lock && json_equal(lock_to_json(arena, &lock), lock_to_json(arena, sync->lock)))
        return NULL;
    return lock_write(arena, path_absolute(arena, LOCK_FILE), &lock);
}
