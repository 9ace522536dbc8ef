#include "ops/kernels.h"

#include "base/embedded.h"
#include "base/env.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/hex.h"
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"

#include <stdlib.h>
#include <string.h>

enum { NVCC_TIMEOUT_S = 300 };

static const char *const sources[] = {"selftest.cu", "host_check.cu"};

/* A shim is links, so it stays the same when a file behind one is damaged or replaced. */
static const char *cache_key(const struct kernel_build *build)
{
    static const char *const places[] = {"bin/*",         "nvvm/*/*",       "include/*",
                                         "include/crt/*", "lib64/libcuda*", "lib64/libnvrtc*"};
    static const char *const variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN",
                                            "CPATH", "CPLUS_INCLUDE_PATH"};
    struct arena *arena = build->ctx->arena;
    struct buf key = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        buf_add(&key, embedded_find(sources[i])->start);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        buf_format(&key, "%s\n",
                   env_get(build->env, variables[i]) ? env_get(build->env, variables[i]) : "");
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        struct strlist files = dir_glob(arena, build->shim->dir, places[i]);
        FOR_EACH (file, &files)
            buf_add(&key, path_fingerprint(arena, *file));
    }
    buf_add(&key, path_fingerprint(arena, build->shim->gcc_path ? build->shim->gcc_path : ""));
    buf_add(&key, path_fingerprint(arena, "/usr/include/math.h"));
    return content_name(arena, key.data, key.length);
}

static const char *first_complaint(struct arena *arena, const struct process_result *result)
{
    struct strlist lines =
        str_split(arena, str_format(arena, "%s\n%s", result->err, result->out), "\n");
    FOR_EACH (line, &lines)
        if (str_matches_any("*rror* *fatal* *not?found* *cannot*", *line))
            return *line;
    return lines.count ? lines.items[0] : "it printed nothing";
}

static struct error *run_nvcc(const struct kernel_build *build, const char *work, const char *mode,
                              struct target target, const char *source)
{
    struct arena *arena = build->ctx->arena;
    /* Its own temporary files then go with the folder, however it ends. */
    struct strlist env = env_copy(arena, build->env);
    env_set(arena, &env, "TMPDIR", work);
    struct process_spec spec = {
        .argv = strlist_of(
            arena, path_join(arena, build->shim->dir, "bin/nvcc"), mode,
            str_format(arena, "-arch=%s_%d", target.ptx ? "compute" : "sm", target.sm),
            str_format(arena, "-DSTACK_VERSION=%ld", cuda_number(build->shim->cuda)), "-o",
            path_join(arena, work, "output"), path_join(arena, work, source), NULL),
        .env = &env,
        .timeout_s = probe_timeout_s(build->ctx, NVCC_TIMEOUT_S)};
    struct process_result result;
    TRY(tree_remove(arena, path_join(arena, work, "output")));
    TRY(process_run(arena, &spec, &result));
    if (result.succeeded)
        return NULL;
    return error_new(
        arena, ERROR_REFUSED, "nvcc %s on %s: %s", process_ending(arena, &result), source,
        str_replace(arena, first_complaint(arena, &result), build->shim->dir, "$CUDA_HOME"));
}

static struct error *compile_in(struct kernel_build *build, const char *work, struct target target,
                                struct buf *bytes)
{
    struct arena *arena = build->ctx->arena;
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        TRY(file_create(arena, path_join(arena, work, sources[i]), embedded_find(sources[i])->start,
                        0600));
    if (!build->host_checked)
        TRY(run_nvcc(build, work, "-link", target, "host_check.cu"));
    build->host_checked = true;
    TRY(run_nvcc(build, work, target.ptx ? "-ptx" : "-cubin", target, "selftest.cu"));
    if (file_read(arena, path_join(arena, work, "output"), bytes))
        *bytes = (struct buf){0};
    return NULL;
}

static struct error *compile_with_nvcc(struct kernel_build *build, struct target target,
                                       struct buf *bytes)
{
    /* Not in our home, whose name may hold characters that nvcc cannot pass on. */
    AUTO_REMOVE struct scratch work = {0};
    TRY(scratch_make(build->ctx, &work));
    return compile_in(build, work.path, target, bytes);
}

static struct error *compile_with_nvrtc(const struct kernel_build *build, struct target target,
                                        struct buf *bytes)
{
    json_t *answer, *request = json_pack("{sssssisb}", "nvrtc", build->nvrtc, "source",
                                         embedded_find("selftest.cu")->start, "target", target.sm,
                                         "ptx", target.ptx);
    TRY(prober_ask(build->prober, "compile", request, &answer));
    *bytes = hex_decode(build->ctx->arena, json_get_text(answer, "image"));
    return NULL;
}

static bool is_cubin(const struct buf *bytes)
{
    return str_starts(bytes->data, "\177ELF");
}

/* An image is named after its own bytes too, so that a damaged one is not found. */
static const char *image_path(struct arena *arena, const char *stem, const struct buf *bytes)
{
    return str_format(arena, "%s%s", stem, content_name(arena, bytes->data, bytes->length));
}

struct error *kernels_compile(struct kernel_build *build, struct target target,
                              struct kernel_image *image)
{
    struct arena *arena = build->ctx->arena;
    build->key = build->key ? build->key : cache_key(build);
    const char *dir = context_writable(
        build->ctx, path_join(arena, "cache/kernels", path_name(build->shim->dir)));
    const char *name = str_format(arena, "%s_%d-%s-", target.ptx ? "compute" : "sm", target.sm,
                                  build->key),
               *stem = path_join(arena, dir, name);
    struct strlist cached = dir_glob(arena, dir, str_format(arena, "%s*", name));
    FOR_EACH (path, &cached) {
        struct buf bytes;
        if (!file_read(arena, *path, &bytes) && str_eq(*path, image_path(arena, stem, &bytes))) {
            *image = (struct kernel_image){bytes, !is_cubin(&bytes), true};
            return NULL;
        }
    }
    struct buf bytes = {0};
    TRY(build->shim->no_nvcc ? compile_with_nvrtc(build, target, &bytes)
                             : compile_with_nvcc(build, target, &bytes));
    if (!is_cubin(&bytes) && !strstr(buf_text(&bytes), ".entry"))
        return error_new(arena, ERROR_REFUSED,
                         "the compiler reported success, but made no GPU code");
    *image = (struct kernel_image){bytes, !is_cubin(&bytes), false};
    /* A full disk says nothing about the stack. */
    error_ignore(file_replace(arena, image_path(arena, stem, &bytes), bytes.data, bytes.length));
    return NULL;
}
