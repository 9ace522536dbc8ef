/* Plans the very files that a lock file names. */
#include "base/quote.h"
#include "install/source.h"
#include "store/managed.h"

/* Takes the addresses from what the source offers, and all else from the lock. */
static struct error *hold_to_lock(struct arena *arena, const struct recipe *locked,
                                  struct install_step *step)
{
    struct recipe_files files = {0};
    FOR_EACH (file, &locked->files) {
        const struct recipe_file *offered = recipe_find_file(&step->recipe, file->name);
        if (!offered)
            return error_new(arena, ERROR_SYSTEM, "%s is not among its files at the source",
                             file->name);
        if (offered->sha256 && !str_eq(offered->sha256, file->sha256))
            return error_new(arena, ERROR_SYSTEM,
                             "the checksum of %s is %s at the source, but %s in the lock file",
                             file->name, offered->sha256, file->sha256);
        VEC_PUSH(arena, &files,
                 (struct recipe_file){file->name, file->sha256, file->size, offered->url});
    }
    step->recipe.files = files;
    return NULL;
}

static struct error *plan_locked(struct installer *installer, struct wanted wanted,
                                 struct install_step *step)
{
    struct arena *arena = installer->ctx->arena;
    *step = (struct install_step){.recipe = *wanted.locked};
    struct managed_list store = managed_all(installer->ctx);
    FOR_EACH (ours, &store) {
        step->folder = ours->name;
        step->present =
            recipe_same_files(&ours->recipe, wanted.locked) && step_is_present(installer, step);
        if (step->present)
            return NULL;
    }
    if (!wanted.toolkit && wanted.package != PACKAGE_GCC)
        return error_new(arena, ERROR_REFUSED, "its toolkit is not in the catalog");
    step->recipe.files = (struct recipe_files){0};
    TRY(source_plan(installer, &wanted, step));
    TRY(hold_to_lock(arena, wanted.locked, step));
    /* Another run may have installed it since. */
    store = managed_all(installer->ctx);
    FOR_EACH (ours, &store) {
        if (!str_eq(ours->name, step->folder) || recipe_same_files(&ours->recipe, wanted.locked))
            continue;
        struct error *error = error_new(arena, ERROR_REFUSED,
                                        "%s holds this release, made from other files", ours->path);
        return error_hint(arena, error, "remove it first: cudaenv uninstall %s",
                          sh_quote(arena, ours->path));
    }
    return NULL;
}

struct error *install_plan_recipes(struct installer *installer, const struct recipes *recipes,
                                   struct install_plan *plan)
{
    struct arena *arena = installer->ctx->arena;
    struct wanted wanted = {0};
    TRY(install_arch(installer, &wanted.arch));
    FOR_EACH (recipe, recipes) {
        if (recipe->package == PACKAGE_CUDA)
            wanted.toolkit = catalog_first_cuda(installer->catalog, recipe->version);
        wanted.package = recipe->package;
        wanted.version = recipe->version;
        wanted.locked = recipe;
        struct install_step step;
        struct error *error = plan_locked(installer, wanted, &step);
        if (error)
            return error_wrap(arena, error, "cannot reproduce %s", recipe_title(arena, recipe));
        VEC_PUSH(arena, &plan->steps, step);
    }
    return NULL;
}
