#include "ops/switch.h"

#include "base/env.h"
#include "base/hash.h"
#include "base/path.h"
#include "ops/installed.h"
#include "ops/targets.h"
#include "ops/torch_targets.h"
#include "shim/links.h"
#include "store/store.h"

#include <gnu/libc-version.h>
#include <string.h>

static const char *version_in_shim(const struct shim *shim, const struct package *package)
{
    return package == PACKAGE_CUDA    ? shim->cuda
           : package == PACKAGE_CUDNN ? shim->cudnn
           : package == PACKAGE_NCCL  ? shim->nccl
                                      : NULL;
}

static bool differs(const char *ours, const char *theirs)
{
    return ours && (!theirs || version_compare_shared(ours, theirs) != 0);
}

/* The CUDA, cuDNN and NCCL that pip has put in the environment. */
static struct installations find_wheels(const struct context *ctx, struct catalog *catalog,
                                        const struct python_env *python)
{
    struct installations found = {0};
    if (python)
        FOR_EACH (site, &python->site_dirs)
            store_inspect(ctx, catalog, path_join(ctx->arena, *site, "nvidia"), "pip", &found);
    return found;
}

static const struct installation *cuda_of_same_major(const struct installations *wheels,
                                                     const struct stack *stack)
{
    long major = version_part(stack_find(stack, PACKAGE_CUDA)->version, 0);
    FOR_EACH (each, wheels)
        if (each->package == PACKAGE_CUDA && version_part(each->version, 0) == major)
            return each;
    return NULL;
}

/* `own` starts as the environment's wheels. */
static const char *clash_with_environment(const struct context *ctx, struct catalog *catalog,
                                          const struct python_env *python, struct installations own,
                                          const struct shim *shim)
{
    struct arena *arena = ctx->arena;
    FOR_EACH (framework, &python->frameworks)
        if (framework->brings_cuda && framework->cuda && differs(shim->cuda, framework->cuda))
            return str_format(arena, "%s in %s brings its own CUDA %s",
                              package_name(framework->package), python->prefix, framework->cuda);
    if (path_exists(path_join(arena, python->prefix, "conda-meta")))
        store_inspect(ctx, catalog, python->prefix, "conda", &own);
    FOR_EACH (found, &own)
        if (differs(version_in_shim(shim, found->package), found->version))
            return str_format(arena, "%s has its own %s %s", python->prefix,
                              package_title(found->package), found->version);
    return NULL;
}

const char *python_library_clash(const struct context *ctx, struct catalog *catalog,
                                 const struct python_env *python, const struct shim *shim)
{
    return clash_with_environment(ctx, catalog, python, find_wheels(ctx, catalog, python), shim);
}

static const char *library_clash(const struct context *ctx, struct catalog *catalog,
                                 const struct switch_plan *plan, const struct installations *wheels)
{
    FOR_EACH (item, &plan->stack->packages) {
        if (item->brings_cuda && differs(plan->shim.cuda, item->cuda))
            return str_format(ctx->arena, "%s brings its own CUDA %s", package_name(item->package),
                              item->cuda);
        if (item->bundled && differs(version_in_shim(&plan->shim, item->package), item->version))
            return str_format(ctx->arena, "the framework brings its own %s",
                              package_title(item->package));
    }
    return plan->python ? clash_with_environment(ctx, catalog, plan->python, *wheels, &plan->shim)
                        : NULL;
}

static void change(struct arena *arena, struct switch_plan *plan, enum change_kind kind,
                   const char *name, const char *value)
{
    if (value)
        VEC_PUSH(arena, &plan->changes,
                 (struct change){.kind = kind, .name = name, .value = value});
}

static const char *in_shim(struct arena *arena, const struct switch_plan *plan, const char *name)
{
    return path_join(arena, plan->shim.dir, name);
}

static void add_toolkit_variables(struct arena *arena, struct switch_plan *plan)
{
    static const char *const roots[] = {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT",
                                        "CUDAENV_SHIM"};
    const struct shim *shim = &plan->shim;
    const struct installation *gcc = stack_installation(plan->stack, PACKAGE_GCC);
    change(arena, plan, CHANGE_PREPEND, "PATH", in_shim(arena, plan, "bin"));
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        change(arena, plan, CHANGE_SET, roots[i], shim->dir);
    change(arena, plan, CHANGE_SET, "CUDAENV_CUDA", shim->cuda);
    change(arena, plan, CHANGE_SET, "CUDACXX", in_shim(arena, plan, "bin/nvcc"));
    change(arena, plan, CHANGE_SET, "CUDNN_HOME", shim->cudnn ? shim->dir : NULL);
    change(arena, plan, CHANGE_SET, "NCCL_HOME", shim->nccl ? shim->dir : NULL);
    if (gcc)
        change(arena, plan, CHANGE_SET, "CUDAHOSTCXX", in_shim(arena, plan, "hostcc/g++"));
    /* A toolkit that compiles nothing is no reason to change the user's compiler. */
    if (gcc && !gcc->is_default &&
        (!shim->no_nvcc || specs_name(&plan->stack->specs, PACKAGE_GCC))) {
        change(arena, plan, CHANGE_SET, "CC", in_shim(arena, plan, "hostcc/gcc"));
        change(arena, plan, CHANGE_SET, "CXX", in_shim(arena, plan, "hostcc/g++"));
    }
}

static bool sets(const struct switch_plan *plan, const char *name)
{
    FOR_EACH (each, &plan->changes)
        if (str_eq(each->name, name))
            return true;
    return false;
}

/* What is built must then carry the way to the stack's libraries. torch links with $CXX,
 * not nvcc. */
static void add_rpath_variables(const struct context *ctx, struct switch_plan *plan)
{
    struct arena *arena = ctx->arena;
    change(arena, plan, CHANGE_SET, "CUDAENV_RPATH", "1");
    if (plan->shim.no_nvcc || sets(plan, "CXX"))
        return;
    if (env_value(&ctx->user_env, "CXX"))
        change(arena, plan, CHANGE_DEFAULT, "LD_RUN_PATH", in_shim(arena, plan, "lib64"));
    else
        change(arena, plan, CHANGE_DEFAULT, "CXX", in_shim(arena, plan, "hostcc/g++"));
}

static void add_library_variables(const struct context *ctx, struct catalog *catalog,
                                  struct switch_plan *plan, const struct installations *wheels)
{
    struct arena *arena = ctx->arena;
    const char *mode = plan->activation.libs;
    const char *clash = str_eq(mode, "auto") ? library_clash(ctx, catalog, plan, wheels) : NULL;
    if (clash)
        notes_add(
            arena, &plan->stack->notes, "libs-left-alone",
            plan->shim.compat
                ? "LD_LIBRARY_PATH gets only cuda-compat, because %s; --libs always adds the rest"
                : "LD_LIBRARY_PATH is left alone, because %s; --libs always sets it anyway",
            clash);
    if (clash || str_eq(mode, "never"))
        add_rpath_variables(ctx, plan);
    else
        change(arena, plan, CHANGE_PREPEND, "LD_LIBRARY_PATH", in_shim(arena, plan, "lib64"));
    if (plan->shim.compat && !sets(plan, "LD_LIBRARY_PATH"))
        change(arena, plan, CHANGE_PREPEND, "LD_LIBRARY_PATH", in_shim(arena, plan, SHIM_COMPAT));
    /* A framework that brings its own CUDA brings its own ptxas and libdevice too. */
    if (clash || !path_exists(in_shim(arena, plan, "nvvm/libdevice")))
        return;
    /* XLA splits its flags at spaces, outside double quotes. */
    const char *dir = plan->shim.dir,
               *quoted = str_replace(arena, str_replace(arena, dir, "\\", "\\\\"), "\"", "\\\"");
    change(arena, plan, CHANGE_DEFAULT, "XLA_FLAGS",
           strpbrk(dir, " \t'\"") ? str_format(arena, "--xla_gpu_cuda_data_dir=\"%s\"", quoted)
                                  : str_format(arena, "--xla_gpu_cuda_data_dir=%s", dir));
}

static void add_builder_variables(const struct context *ctx, struct catalog *catalog,
                                  const struct request *request, struct switch_plan *plan,
                                  const struct python_env *python)
{
    struct arena *arena = ctx->arena;
    const struct installed_framework *torch = python ? python_env_named(python, "torch") : NULL;
    const struct stack_package *asked = stack_find(plan->stack, catalog_package(catalog, "torch"));
    const char *targets =
        torch_targets_choose(arena, catalog, torch, asked, &plan->shim.sm, &request->hosts);
    /* torch's own cache tells apart neither toolkits, nor its releases, nor the nodes that share
     * one home. */
    struct buf key = {.arena = arena};
    buf_format(&key, "%s %s %s %s %s", plan->shim.dir, python ? python->prefix : "",
               python && python->python ? python->python : "", targets ? targets : "",
               gnu_get_libc_version());
    if (torch || asked)
        buf_format(&key, " %s %s", torch ? torch->version : asked->version,
                   torch ? (torch->cuda ? torch->cuda : "cpu") : asked->cuda);
    /* A build that was linked with no RPATH loads only through LD_LIBRARY_PATH. */
    buf_add(&key, sets(plan, "CUDAENV_RPATH") ? " rpath" : "");
    const char *builds = str_format(arena, JIT_BUILDS "/cuda-%s-%s", plan->shim.cuda,
                                    content_name(arena, key.data, key.length)),
               *cache = context_owns_home(ctx) ? NULL : context_user_cache(ctx);
    VEC_PUSH(arena, &plan->changes,
             (struct change){CHANGE_DEFAULT, "TORCH_EXTENSIONS_DIR",
                             path_join(arena, cache ? cache : ctx->home, builds), builds});
    change(arena, plan, CHANGE_DEFAULT, "CUDAARCHS",
           cmake_arch_list(arena, &plan->shim.sm, &request->hosts));
    change(arena, plan, CHANGE_DEFAULT, "TORCH_CUDA_ARCH_LIST", targets);
}

/* The user may pick any toolkit, but should hear that their framework cannot build with it. */
static void note_python_mismatch(struct arena *arena, struct catalog *catalog,
                                 struct switch_plan *plan, const struct python_env *python)
{
    struct request request = {0};
    struct notes ignored = {0};
    if (!python)
        return;
    python_env_specs(arena, catalog, python, &request.specs, &ignored);
    if (!request.specs.count || !catalog_first_cuda(catalog, plan->shim.cuda) ||
        !solve(arena, catalog, &request))
        return;
    struct strlist texts = specs_texts(arena, &request.specs);
    VEC_PUSH(arena, &request.specs,
             spec_make(arena, PACKAGE_CUDA, IS_PREFIX, plan->shim.cuda, NULL));
    if (!solve(arena, catalog, &request))
        notes_add(arena, &plan->stack->notes, "toolkit-mismatch",
                  "CUDA %s does not suit %s (%s); a bare `cudaenv use` picks a toolkit that does",
                  plan->shim.cuda, python->prefix, strlist_join(arena, &texts, " "));
}

struct error *switch_prepare(const struct context *ctx, struct catalog *catalog,
                             const struct request *request, struct switch_plan *plan)
{
    struct arena *arena = ctx->arena;
    const struct python_env *python = plan->python;
    struct installations wheels = find_wheels(ctx, catalog, python);
    TRY(shim_build(ctx, catalog, plan->stack, cuda_of_same_major(&wheels, plan->stack),
                   &plan->shim));
    if (plan->shim.no_nvcc)
        notes_add(arena, &plan->stack->notes, "no-nvcc",
                  "this stack runs programs but cannot build them: %s", plan->shim.no_nvcc);
    /* The solver has matched the toolkit with the stack's own frameworks. */
    if (mark_not_installed(arena, python, plan->stack) || !plan->stack->pip.count)
        note_python_mismatch(arena, catalog, plan, python);
    add_toolkit_variables(arena, plan);
    add_library_variables(ctx, catalog, plan, &wheels);
    add_builder_variables(ctx, catalog, request, plan, python);
    plan->activation.specs = specs_texts(arena, &plan->stack->specs);
    plan->activation.python = python ? python->prefix : NULL;
    plan->activation.toolkit = plan->shim.toolkit;
    return activation_build(ctx, &plan->shim, &plan->changes, &plan->activation);
}

struct strlist switch_environment(const struct context *ctx, const struct switch_plan *plan)
{
    struct strlist env = env_copy(ctx->arena, &ctx->user_env);
    changes_apply(ctx->arena, &plan->changes, &env);
    return env;
}
