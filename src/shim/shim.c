#include "shim/shim.h"

#include "base/path.h"
#include "base/quote.h"
#include "shim/links.h"
#include "shim/template.h"

#include <string.h>

enum { SHIM_FORMAT = 1 };

static void add_script(struct arena *arena, struct tree *tree, const char *path, const char *text)
{
    VEC_PUSH(arena, tree, (struct tree_entry){.path = path, .text = text, .quote = sh_quote});
}

static void add_host_compiler(struct arena *arena, const struct installation *gcc,
                              struct tree *tree)
{
    /* conda's GCC looks only in its own sysroot, and so misses Python's crypt.h or zlib.h. */
    const char *options = gcc->layout == LAYOUT_SHARED
                              ? " -idirafter /usr/include -idirafter /usr/include/" MULTIARCH
                              : "";
    const char *const wrappers[][2] = {{"hostcc/gcc", gcc->path}, {"hostcc/g++", gcc->cxx}};
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        const char *command = str_format(arena, "%s%s", sh_quote(arena, wrappers[i][1]), options);
        add_script(arena, tree, wrappers[i][0],
                   template_fill(arena, "hostcc.sh", "COMPILER", command, NULL));
    }
}

/* Adds bin/nvcc, and returns why it refuses, or NULL. */
static const char *add_nvcc(struct arena *arena, const struct stack *stack, struct tree *tree)
{
    const struct installation *toolkit = stack_installation(stack, PACKAGE_CUDA);
    const struct stack_package *gcc = stack_find(stack, PACKAGE_GCC);
    const char *problem = NULL, *cure = NULL;
    if (!installation_can_compile(toolkit)) {
        problem = str_format(arena, "CUDA %s in %s has no %s", toolkit->version, toolkit->path,
                             toolkit->nvcc ? "headers" : "nvcc");
        cure = str_format(arena, "get a full toolkit with: cudaenv install --from nvidia cuda=%s",
                          version_cut(arena, toolkit->version, 2));
    } else if (!gcc->installation) {
        problem = str_format(arena, "no GCC on disk suits CUDA %s", toolkit->version);
        cure = str_format(arena, "get one with: cudaenv install gcc=%s",
                          version_cut(arena, gcc->version, 2));
    }
    add_script(arena, tree, "bin/nvcc",
               problem
                   ? template_fill(
                         arena, "nvcc-refuses.sh", "PROBLEM", sh_quote(arena, problem), "CURE",
                         sh_quote(arena, str_format(arena, "%s; then run cudaenv use again", cure)),
                         NULL)
                   : template_fill(arena, "nvcc.sh", "SHIM", TREE_SELF, NULL));
    /* Debian's own profile names /usr, and puts its choice of GCC ahead of ours. */
    if (toolkit->layout == LAYOUT_DEBIAN)
        add_script(arena, tree, "bin/nvcc.profile", template_fill(arena, "nvcc.profile", NULL));
    return problem ? str_format(arena, "%s; %s", problem, cure) : NULL;
}

/* Code for a Jetson board runs on no card, so sm_87 must not stand in for sm_89. Such a target is
 * one that no card has, below one that a card of its major has. */
static bool is_only_for_boards(struct catalog *catalog, int target)
{
    bool skipped = false;
    FOR_EACH (kind, catalog_architectures(catalog)) {
        int sm = kind->is_board ? 0 : kind->sm;
        if (sm == target)
            return false;
        skipped = skipped || (sm > target && sm / 10 == target / 10);
    }
    return skipped && str_starts(CUDA_TARGET, "x86_64");
}

static json_t *describe(struct catalog *catalog, const struct stack *stack, const char *no_nvcc)
{
    const struct stack_package *cuda = stack_find(stack, PACKAGE_CUDA);
    json_t *parts = json_array(), *targets = json_array();
    FOR_EACH (item, &stack->packages)
        if (item->installation)
            json_array_append_new(parts, json_record("name", package_name(item->package), "version",
                                                     item->version, "path",
                                                     item->installation->path, NULL));

    FOR_EACH (target, &cuda->sm)
        if (!is_only_for_boards(catalog, *target))
            json_array_append_new(targets, json_integer(*target));
    return json_pack("{sisssososo}", "format", SHIM_FORMAT, "cuda", cuda->version, "parts", parts,
                     "sm", targets, "no_nvcc", json_text(no_nvcc));
}

static struct shim from_json(struct arena *arena, const char *dir, const json_t *record)
{
    struct shim shim = {.dir = dir,
                        .cuda = json_get_text(record, "cuda"),
                        .no_nvcc = json_get_text(record, "no_nvcc")};
    const json_t *parts = json_object_get(record, "parts"),
                 *targets = json_object_get(record, "sm");
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        const char *name = json_get_text(part, "name"), *version = json_get_text(part, "version"),
                   *path = json_get_text(part, "path");
        if (path)
            strlist_push(arena, &shim.parts, path);
        shim.toolkit = str_eq(name, "cuda") ? path : shim.toolkit;
        shim.cudnn = str_eq(name, "cudnn") ? version : shim.cudnn;
        shim.nccl = str_eq(name, "nccl") ? version : shim.nccl;
        shim.gcc = str_eq(name, "gcc") ? version : shim.gcc;
        shim.gcc_path = str_eq(name, "gcc") ? path : shim.gcc_path;
    }
    for (size_t i = 0; i < json_array_size(targets); i++)
        VEC_PUSH(arena, &shim.sm, (int)json_integer_value(json_array_get(targets, i)));
    return shim;
}

struct error *shim_build(const struct context *ctx, struct catalog *catalog,
                         const struct stack *stack, struct shim *shim)
{
    struct arena *arena = ctx->arena;
    if (strpbrk(ctx->home, ":;\n" TREE_SELF))
        return error_hint(arena,
                          error_new(arena, ERROR_INPUT,
                                    "%s cannot go on PATH or LD_LIBRARY_PATH: it holds a colon, a "
                                    "semicolon or a line break",
                                    str_printable(arena, ctx->home)),
                          "set CUDAENV_HOME to another folder");
    const struct installation *gcc = stack_installation(stack, PACKAGE_GCC);
    struct tree tree = {0};
    json_t *record = describe(catalog, stack, add_nvcc(arena, stack, &tree));
    VEC_PUSH(arena, &tree,
             (struct tree_entry){.path = "stack.json", .text = json_render(arena, record)});
    if (gcc)
        add_host_compiler(arena, gcc, &tree);
    add_stack_links(ctx, catalog, stack, &tree);
    tree_settle(arena, &tree);
    const char *dir,
        *label = str_format(arena, "cuda-%s", stack_find(stack, PACKAGE_CUDA)->version);
    struct error *error = tree_build(ctx, &tree, "shims", label, &dir);
    if (error)
        return error_wrap(arena, error, "cannot build the shim for %s", label);
    *shim = from_json(arena, dir, record);
    return NULL;
}

struct error *shim_read(struct arena *arena, const char *dir, struct shim *shim)
{
    json_t *record;
    const char *path = path_join(arena, dir, "stack.json");
    TRY(json_read_stored(arena, path, SHIM_FORMAT, &record));
    *shim = from_json(arena, dir, record);
    return version_valid(shim->cuda) && shim->toolkit
               ? NULL
               : error_new(arena, ERROR_INPUT, "%s names no toolkit", path);
}

struct shims shims_list(const struct context *ctx)
{
    struct shims shims = {0};
    struct strlist dirs = dir_glob(ctx->arena, ctx->home, "shims/[!.]*");
    FOR_EACH (dir, &dirs) {
        struct shim shim;
        if (!shim_read(ctx->arena, *dir, &shim))
            VEC_PUSH(ctx->arena, &shims, shim);
    }
    return shims;
}
