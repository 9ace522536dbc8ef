/* Carries out a plan: claim, download, fill, flush, and only then record. */
#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "install/runfile.h"
#include "install/source.h"
#include "store/managed.h"

#include <errno.h>
#include <unistd.h>

#define FOR_EACH_PENDING(step, plan) \
    FOR_EACH (step, &(plan)->steps)  \
        if (!(step)->present)

static void announce(const struct installer *installer, const char *verb,
                     const struct install_step *step)
{
    struct arena *arena = installer->ctx->arena;
    installer->report(str_format(arena, "%s %s", verb, recipe_title(arena, &step->recipe)));
}

static struct error *blame(struct arena *arena, const struct install_step *step,
                           struct error *error)
{
    if (!error)
        return NULL;
    error = error_wrap(arena, error, "cannot install %s", recipe_title(arena, &step->recipe));
    if (error->errno_value == ENOSPC || error->errno_value == EDQUOT)
        error->hint = "free some space, or set CUDAENV_HOME to a larger disk; cudaenv clean drops "
                      "unfinished downloads";
    return error;
}

static struct error *claim_step(const struct installer *installer, const struct install_step *step,
                                int *claim)
{
    if (managed_try_claim(installer->ctx, step->folder, claim))
        return NULL;
    if (errno == EWOULDBLOCK)
        announce(installer, "Waiting for another cudaenv that is working on", step);
    return managed_claim(installer->ctx, step->folder, claim);
}

static struct error *download_step(struct installer *installer, struct install_step *step)
{
    const struct source *source = source_named(step->recipe.source);
    if (!source->download)
        return NULL;
    const char *downloads = managed_downloads(installer->ctx, step->folder);
    announce(installer, "Downloading", step);
    struct error *error = source->download(installer, step, downloads);
    /* This succeeds only if there is nothing to resume. */
    if (error)
        rmdir(downloads);
    return error;
}

struct error *install_learn_checksums(struct installer *installer, struct install_plan *plan)
{
    FOR_EACH (step, &plan->steps) {
        bool unknown = false;
        FOR_EACH (file, &step->recipe.files)
            unknown = unknown || !file->sha256 || !file->size;
        AUTO_RELEASE int claim = -1;
        if (unknown) {
            TRY(claim_step(installer, step, &claim));
            TRY(download_step(installer, step));
        }
    }
    return NULL;
}

/* The toolkit's own files cannot tell apart releases that share an nvcc and a runtime. */
static struct error *name_release(struct arena *arena, const struct recipe *recipe,
                                  const char *target)
{
    if (recipe->package != PACKAGE_CUDA || path_first(arena, target, "version.json"))
        return NULL;
    return json_write_file(arena, path_join(arena, target, "version.json"),
                           json_pack("{s{ss}}", "cuda", "version", recipe->version));
}

static struct error *fill_step(struct installer *installer, const struct install_step *step)
{
    const struct context *ctx = installer->ctx;
    const char *target = managed_path(ctx, step->folder),
               *downloads = managed_downloads(ctx, step->folder);
    announce(installer, "Installing", step);
    TRY(managed_begin(ctx, step->folder));
    struct error *error =
        source_named(step->recipe.source)->fill(installer, step, downloads, target);
    if (!error)
        error = name_release(ctx->arena, &step->recipe, target);
    if (!error && !step_is_filled(installer, step))
        error = error_new(ctx->arena, ERROR_SYSTEM, "its files hold no %s",
                          step->has_nvcc ? "nvcc" : package_title(step->recipe.package));
    /* With no checksum to go by, a bad file would otherwise be taken up again for ever. */
    if (error && !error->errno_value && notes_have(&step->notes, "no-checksum"))
        error_ignore(tree_remove(ctx->arena, downloads));
    return error;
}

static struct error *run_steps(struct installer *installer, struct install_plan *plan)
{
    const struct context *ctx = installer->ctx;
    struct arena *arena = ctx->arena;
    FOR_EACH_PENDING (step, plan)
        TRY(blame(arena, step, step->runfile ? runfile_check(ctx, step) : NULL));
    FOR_EACH_PENDING (step, plan)
        TRY(blame(arena, step, download_step(installer, step)));
    FOR_EACH_PENDING (step, plan)
        TRY(blame(arena, step, fill_step(installer, step)));
    /* Before the flush, which would write them out. */
    FOR_EACH_PENDING (step, plan)
        error_ignore(tree_remove(arena, managed_downloads(ctx, step->folder)));
    FOR_EACH_PENDING (step, plan)
        TRY(blame(arena, step, managed_flush(ctx, step->folder)));
    AUTO_CLOSE int lock = -1;
    TRY(context_lock(ctx, &lock));
    FOR_EACH_PENDING (step, plan)
        TRY(blame(arena, step, managed_finish(ctx, step->folder, &step->recipe)));
    return NULL;
}

/* Every plan is in the order of installable_packages, so two runs cannot wait for each other. */
static struct error *claim_steps(const struct installer *installer, struct install_plan *plan,
                                 int *claims)
{
    FOR_EACH_PENDING (step, plan) {
        TRY(claim_step(installer, step, &claims[step - plan->steps.items]));
        step->present = step_is_present(installer, step);
    }
    return NULL;
}

struct error *install_run(struct installer *installer, struct install_plan *plan)
{
    /* An interrupt then fails the step under way, and its folder goes as after any error. */
    DEFER_INTERRUPTS;
    int *claims = ARENA_ARRAY(installer->ctx->arena, int, plan->steps.count);
    for (size_t i = 0; i < plan->steps.count; i++)
        claims[i] = -1;
    struct error *error = claim_steps(installer, plan, claims);
    if (!error && (error = run_steps(installer, plan)))
        FOR_EACH_PENDING (step, plan)
            error_ignore(managed_remove(installer->ctx, step->folder));
    for (size_t i = 0; i < plan->steps.count; i++)
        managed_release(&claims[i]);
    return error;
}
