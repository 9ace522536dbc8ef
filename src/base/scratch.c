#include "base/scratch.h"

#include "base/env.h"
#include "base/file.h"
#include "base/path.h"

#include <stdlib.h>

struct error *scratch_make(const struct context *ctx, struct scratch *scratch)
{
    struct arena *arena = ctx->arena;
    const char *given = env_value(&ctx->env, "TMPDIR");
    /* A batch job's TMPDIR often outlives the folder that it names. */
    const char *parent = given && path_is_dir(given) ? path_absolute(arena, given) : "/tmp";
    char *path = str_format(arena, "%s/cudaenv-XXXXXX", parent);
    if (!mkdtemp(path))
        return error_hint(arena, error_errno(arena, "cannot write in %s", parent),
                          "TMPDIR names the folder for temporary files");
    *scratch = (struct scratch){arena, path};
    return NULL;
}

void scratch_remove(const struct scratch *scratch)
{
    if (scratch->path)
        error_ignore(tree_remove(scratch->arena, scratch->path));
}
