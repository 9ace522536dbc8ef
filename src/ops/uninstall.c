#include "ops/uninstall.h"

#include "base/file.h"
#include "base/path.h"
#include "ops/default.h"
#include "shim/shim.h"

#include <string.h>

static struct error *not_ours(struct arena *arena, const char *path, const char *origin)
{
    struct error *error = error_new(arena, ERROR_REFUSED,
                                    "%s was not installed by cudaenv, so it is left alone", path);
    return str_eq(origin, "adopted")
               ? error_hint(arena, error, "cudaenv forget drops an adopted folder from the list")
               : error;
}

static bool is_folder(struct arena *arena, const struct managed *ours, const char *operand)
{
    const char *real = path_real(arena, operand);
    return str_eq(operand, ours->name) ||
           (strchr(operand, '/') && real && str_eq(real, path_real(arena, ours->path)));
}

static bool spec_takes(const struct specs *specs, enum package package, const char *version)
{
    return version && specs_name(specs, package) && specs_allow(specs, package, version);
}

static struct error *find_matches(struct arena *arena, const struct managed_list *store,
                                  const struct installations *on_disk, const char *operand,
                                  struct managed_list *matches)
{
    FOR_EACH (ours, store)
        if (is_folder(arena, ours, operand))
            VEC_PUSH(arena, matches, *ours);
    if (matches->count)
        return NULL;
    if (strchr(operand, '/'))
        return not_ours(arena, str_printable(arena, operand), NULL);
    struct spec spec;
    TRY(spec_parse(arena, operand, &spec));
    const struct specs specs = {&spec, 1, 1};
    const struct installation *other = NULL;
    FOR_EACH (ours, store) {
        bool matched = spec_takes(&specs, ours->recipe.package, ours->recipe.version);
        FOR_EACH (found, on_disk)
            matched = matched || (spec_takes(&specs, found->package, found->version) &&
                                  managed_holding(arena, store, found->path) == ours);
        if (matched)
            VEC_PUSH(arena, matches, *ours);
    }
    if (matches->count)
        return NULL;
    FOR_EACH (found, on_disk)
        other = !other && spec_takes(&specs, found->package, found->version) ? found : other;
    if (other)
        return not_ours(arena, other->path, other->origin);
    return error_hint(
        arena, error_new(arena, ERROR_REFUSED, "%s is not installed", spec_text(arena, &spec)),
        "cudaenv list shows what is");
}

static struct strlist default_using(const struct context *ctx, struct catalog *catalog,
                                    const struct request *machine,
                                    const struct managed_list *folders)
{
    struct arena *arena = ctx->arena;
    struct strlist none = {0};
    struct request request = *machine;
    request.installed_only = true;
    if (default_read(ctx, &request.specs) || !request.specs.count)
        return none;
    const struct stack *stack = solve(arena, catalog, &request);
    if (stack)
        FOR_EACH (item, &stack->packages)
            if (item->installation && managed_holding(arena, folders, item->installation->path))
                return specs_texts(arena, &request.specs);
    return none;
}

struct error *uninstall_plan(const struct context *ctx, struct catalog *catalog,
                             const struct request *machine, const struct strlist *operands,
                             struct removal *removal)
{
    struct arena *arena = ctx->arena;
    struct managed_list store = managed_all(ctx), unfinished = managed_unfinished(ctx);
    /* These have a recipe only if an earlier uninstall was interrupted. */
    FOR_EACH (folder, &unfinished)
        VEC_PUSH(arena, &store, *folder);
    *removal = (struct removal){0};
    FOR_EACH (operand, operands) {
        struct managed_list matches = {0};
        TRY(find_matches(arena, &store, &machine->installations, *operand, &matches));
        removal->ambiguous = removal->ambiguous || matches.count > 1;
        FOR_EACH (match, &matches)
            if (!managed_holding(arena, &removal->folders, match->path))
                VEC_PUSH(arena, &removal->folders, *match);
    }
    struct shims shims = shims_list(ctx);
    FOR_EACH (shim, &shims)
        FOR_EACH (part, &shim->parts)
            if (managed_holding(arena, &removal->folders, *part))
                strlist_add_new(arena, &removal->shims, shim->dir);
    removal->default_specs = default_using(ctx, catalog, machine, &removal->folders);
    return NULL;
}

struct error *uninstall_run(const struct context *ctx, const struct removal *removal)
{
    FOR_EACH (ours, &removal->folders) {
        AUTO_RELEASE int claim = -1;
        TRY(managed_claim(ctx, ours->name, &claim));
        TRY(managed_remove(ctx, ours->name));
    }
    return NULL;
}
