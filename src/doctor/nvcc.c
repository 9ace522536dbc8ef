#include "doctor/nvcc.h"

#include "base/env.h"
#include "base/path.h"
#include "elf/constants.h"
#include "shim/shim.h"
#include "store/store.h"

struct nvcc read_nvcc(struct doctor *doctor, const char *path)
{
    struct arena *arena = doctor->arena;
    struct nvcc nvcc = {.path = path};
    if (!path)
        return nvcc;
    struct shim shim = {0};
    const char *root = path_parent(arena, path_parent(arena, path));
    nvcc.is_wrapped =
        path_exists(path_join(arena, root, "stack.json")) && !shim_read(arena, root, &shim);
    nvcc.refusal = shim.no_nvcc;
    const char *real =
        path_real(arena, nvcc.is_wrapped ? str_format(arena, "%s.real", path) : path);
    if (!real) {
        nvcc.series = shim.cuda ? version_cut(arena, shim.cuda, 2) : NULL;
        return nvcc;
    }
    const char *version = version_prefix(arena, binary_text_after(arena, real, "tools, release "));
    struct installations found = {0};
    store_inspect(doctor->ctx, doctor->catalog, path_parent(arena, path_parent(arena, real)),
                  "path", &found);
    FOR_EACH (toolkit, &found) {
        if (toolkit->package != PACKAGE_CUDA ||
            (version && !version_starts(toolkit->version, version)))
            continue;
        version = toolkit->version;
        nvcc.is_wrapped |= toolkit->layout == LAYOUT_DEBIAN;
    }
    if (version) {
        nvcc.series = version_cut(arena, version, 2);
        nvcc.release = catalog_first_cuda(doctor->catalog, version);
        if (!nvcc.release)
            nvcc.release = catalog_first_cuda(doctor->catalog, nvcc.series);
    }
    return nvcc;
}

const char *nvcc_in(struct arena *arena, const char *toolkit)
{
    return path_search(arena, path_join(arena, toolkit, "bin"), "nvcc");
}

const char *home_variable(const struct doctor *doctor)
{
    return env_value(&doctor->ctx->env, "CUDA_HOME")   ? "CUDA_HOME"
           : env_value(&doctor->ctx->env, "CUDA_PATH") ? "CUDA_PATH"
                                                       : NULL;
}

const char *nvcc_on_path(const struct doctor *doctor)
{
    return path_search(doctor->arena, env_value(&doctor->ctx->env, "PATH"), "nvcc");
}
