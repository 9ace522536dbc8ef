#include "shim/links.h"

#include "base/memo.h"
#include "base/path.h"
#include "model/nvidia_names.h"

#include <string.h>

static bool holds_only_nvidia(const struct installation *owner, const char *dir)
{
    return owner->layout == LAYOUT_TREE || owner->layout == LAYOUT_WHEELS ||
           strstr(dir + strlen(owner->path), "/targets/");
}

static void link_into(struct arena *arena, struct tree *tree, const char *place, const char *dir,
                      const char *name)
{
    tree_link(arena, tree, path_join(arena, place, name), path_join(arena, dir, name));
}

/* Debian and pip can hold the libraries of two releases in one folder. */
static bool is_of_another_cuda(struct catalog *catalog, const char *name, const char *cuda)
{
    if (!strstr(name, ".so."))
        return false;
    FOR_EACH (row, catalog_sonames(catalog))
        if (str_eq(row->soname, name))
            return !range_holds(row->cuda, cuda) && catalog_soname(catalog, row->library, cuda);
    return false;
}

void add_libraries(const struct context *ctx, struct catalog *catalog,
                   const struct installation *owner, const char *cuda, const char *patterns,
                   struct tree *tree)
{
    struct arena *arena = ctx->arena;
    struct strlist dirs = {0};
    struct tree unversioned = {0};
    strlist_extend(arena, &dirs, &owner->lib_dirs);
    if (owner->package == PACKAGE_CUDA)
        strlist_push(arena, &dirs, path_join(arena, owner->path, "extras/CUPTI/lib64"));
    FOR_EACH (dir, &dirs) {
        struct strlist names = memo_dir_names(ctx, *dir, patterns);
        FOR_EACH (name, &names) {
            if (!is_nvidia_library(*name) || nvidia_file_owner(*name) != owner->package ||
                is_of_another_cuda(catalog, *name, cuda))
                continue;
            link_into(arena, tree, SHIM_LIB, *dir, *name);
            /* Wheels have no libfoo.so, which the linker and old NVRTCs open. */
            const char *suffix = strstr(*name, ".so.");
            if (suffix)
                tree_link(arena, &unversioned,
                          str_format(arena, SHIM_LIB "/%.*s.so", (int)(suffix - *name), *name),
                          *name);
        }
    }
    FOR_EACH (entry, &unversioned)
        VEC_PUSH(arena, tree, *entry);
}

void add_headers(const struct context *ctx, const struct installation *owner, const char *patterns,
                 struct tree *tree)
{
    struct arena *arena = ctx->arena;
    FOR_EACH (dir, &owner->include_dirs) {
        struct strlist names = memo_dir_names(ctx, *dir, patterns);
        bool all = holds_only_nvidia(owner, *dir);
        FOR_EACH (name, &names)
            if (nvidia_file_owner(*name) == owner->package &&
                (all ? !str_starts(*name, "__") : is_nvidia_header(*name)))
                link_into(arena, tree, SHIM_INCLUDE, *dir, *name);
    }
}

static void add_programs(const struct context *ctx, const struct installation *toolkit,
                         struct tree *tree)
{
    struct arena *arena = ctx->arena;
    if (toolkit->nvcc)
        tree_link(arena, tree, "bin/nvcc.real", toolkit->nvcc);
    FOR_EACH (dir, &toolkit->bin_dirs) {
        struct strlist names = memo_dir_names(ctx, *dir, "*");
        /* A gcc beside nvcc would be used for compiling, but not for nvcc's probing of it. */
        FOR_EACH (name, &names)
            if (is_toolkit_program(*name) ||
                (toolkit->layout == LAYOUT_TREE && !str_has_word("gcc g++ cc c++", *name)))
                link_into(arena, tree, "bin", *dir, *name);
    }
}

/* CMake finds them by way of the shim's bin on PATH. Each looks for its headers three
 * folders up. */
static void add_cmake_packages(const struct context *ctx, const struct installation *toolkit,
                               struct tree *tree)
{
    struct arena *arena = ctx->arena;
    struct strlist dirs = {0};
    FOR_EACH (dir, &toolkit->lib_dirs)
        strlist_push(arena, &dirs, path_join(arena, *dir, "cmake"));
    strlist_push(arena, &dirs, path_join(arena, toolkit->path, "share/cmake"));
    FOR_EACH (dir, &dirs) {
        struct strlist names = memo_dir_names(ctx, *dir, CMAKE_PACKAGES " nvtx3");
        FOR_EACH (name, &names)
            link_into(arena, tree, SHIM_LIB "/cmake", *dir, *name);
    }
    /* Early releases of CUDA 11 keep them among the headers. */
    static const char *const early[] = {"cub", "thrust"};
    for (size_t i = 0; toolkit->runtime_header && i < COUNT_OF(early); i++) {
        const char *dir =
            str_format(arena, "%s/%s/cmake", path_parent(arena, toolkit->runtime_header), early[i]);
        if (path_exists(str_format(arena, "%s/%s-config.cmake", dir, early[i])))
            tree_link(arena, tree, path_join(arena, SHIM_LIB "/cmake", early[i]), dir);
    }
}

static void add_toolkit_extras(const struct context *ctx, const struct installation *toolkit,
                               struct tree *tree)
{
    struct arena *arena = ctx->arena;
    /* A stub under the driver's own name, libcuda.so.1, would hide the driver. */
    FOR_EACH (dir, &toolkit->lib_dirs) {
        const char *stubs = path_join(arena, *dir, "stubs");
        struct strlist names = memo_dir_names(ctx, stubs, "*.so");
        FOR_EACH (name, &names)
            link_into(arena, tree, SHIM_LIB "/stubs", stubs, *name);
    }
    const char *libdevice = path_first(arena, toolkit->path, "lib/libdevice.10.bc");
    if (toolkit->nvvm_dir)
        tree_link(arena, tree, "nvvm", toolkit->nvvm_dir);
    else if (libdevice)
        tree_link(arena, tree, "nvvm/libdevice/libdevice.10.bc", libdevice);
    struct strlist others =
        toolkit->layout == LAYOUT_TREE
            ? memo_dir_names(ctx, toolkit->path, "extras version.json version.txt")
            : (struct strlist){0};
    FOR_EACH (name, &others)
        tree_link(arena, tree, *name, path_join(arena, toolkit->path, *name));
    tree_link(arena, tree, "targets/" CUDA_TARGET "/nvvm", "../../nvvm");
    tree_link(arena, tree, "include", SHIM_INCLUDE);
    tree_link(arena, tree, "lib64", SHIM_LIB);
    tree_link(arena, tree, "lib", SHIM_LIB);
    /* A runtime alone has no headers, and `include` must still lead somewhere. */
    tree_link(arena, tree, SHIM_INCLUDE "/.cudaenv", "../../../stack.json");
}

/* A switch puts one folder on LD_LIBRARY_PATH, and which depends on the Python environment. */
static void add_compat(const struct context *ctx, const struct installation *compat,
                       struct tree *tree)
{
    const char *dir = compat->lib_dirs.items[0];
    struct strlist names = memo_dir_names(ctx, dir, "libcuda.so* libcudadebugger.so* libnvidia-*");
    FOR_EACH (name, &names) {
        link_into(ctx->arena, tree, SHIM_COMPAT, dir, *name);
        link_into(ctx->arena, tree, SHIM_LIB, dir, *name);
    }
}

void add_stack_links(const struct context *ctx, struct catalog *catalog, const struct stack *stack,
                     struct tree *tree)
{
    const struct installation *toolkit = stack_installation(stack, PACKAGE_CUDA);
    add_programs(ctx, toolkit, tree);
    add_toolkit_extras(ctx, toolkit, tree);
    add_cmake_packages(ctx, toolkit, tree);
    FOR_EACH (package, &installable_packages) {
        const struct installation *owner = stack_installation(stack, *package);
        if (owner && *package == PACKAGE_COMPAT) {
            add_compat(ctx, owner, tree);
        } else if (owner && *package != PACKAGE_GCC) {
            add_headers(ctx, owner, "*", tree);
            add_libraries(ctx, catalog, owner, toolkit->version,
                          "lib[acnp]* liblapack_static.a libmetis_static.a", tree);
        }
    }
}
