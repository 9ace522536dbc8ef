#include "ops/conda_specs.h"

#include "catalog/downloads.h"
#include "install/conda_tool.h"

#include <string.h>

enum nvcc_source { NVCC_FROM_IMAGE, NVCC_FROM_CONDA, NVCC_NOWHERE };

struct writer {
    struct arena *arena;
    struct catalog *catalog;
    const struct request *request;
    struct stack *stack;
    const char *cuda; /* The minor release is enough for conda, which lacks some updates. */
    const char *subdir;
};

/* The catalog's conda specs, with every version cut to `series`. */
static void add_templates(const struct writer *writer, const char *templates, const char *series,
                          struct strlist *specs)
{
    struct arena *arena = writer->arena;
    struct strlist words = str_split(arena, templates, " ");
    FOR_EACH (word, &words) {
        const char *name =
            str_replace(arena, conda_spec_name(arena, *word), "{subdir}", writer->subdir);
        strlist_add_new(arena, specs,
                        strchr(*word, '=') ? str_format(arena, "%s=%s", name, series) : name);
    }
}

static struct error *add_toolkit(const struct writer *writer, struct strlist *specs,
                                 enum nvcc_source *nvcc)
{
    const struct conda_packages *row =
        catalog_conda_packages(writer->catalog, PACKAGE_CUDA, writer->cuda);
    if (!row)
        return error_hint(
            writer->arena,
            error_new(writer->arena, ERROR_REFUSED, "conda-forge has no CUDA %s", writer->cuda),
            "cudaenv install cuda=%s gets it from NVIDIA", writer->cuda);
    add_templates(writer, row->core, writer->cuda, specs);
    /* A file cannot ask for a package only if it exists, and the first alone always does. */
    add_templates(writer,
                  row->full ? str_slice(writer->arena, row->full, strcspn(row->full, " ")) : NULL,
                  writer->cuda, specs);
    *nvcc = row->has_nvcc ? NVCC_FROM_CONDA : NVCC_NOWHERE;
    if (!row->has_nvcc)
        notes_add(writer->arena, &writer->stack->notes, "no-nvcc",
                  "conda-forge has no nvcc for CUDA %s, only the libraries that run programs",
                  writer->cuda);
    return NULL;
}

static void add_gcc(const struct writer *writer, const char *version, enum nvcc_source nvcc,
                    struct strlist *specs)
{
    struct arena *arena = writer->arena;
    const struct series *series = catalog_series_of(writer->catalog, PACKAGE_GCC, version);
    const struct conda_packages *row = catalog_conda_packages(writer->catalog, PACKAGE_GCC, NULL);
    const char *prefix =
        series && str_eq(series->newest, version) ? series->series : version_cut(arena, version, 2);
    /* `gxx` has the plain g++ that nvcc calls, but the oldest GCCs have no such package. */
    if (nvcc == NVCC_NOWHERE && row)
        add_templates(writer, row->core, prefix, specs);
    /* conda-forge's nvcc may allow fewer GCCs than NVIDIA does. */
    else if (nvcc == NVCC_FROM_CONDA && !specs_name(&writer->request->specs, PACKAGE_GCC))
        strlist_push(arena, specs, str_format(arena, "gxx<%s", version_next(arena, prefix)));
    else
        strlist_push(arena, specs, str_format(arena, "gxx=%s", prefix));
}

static bool library_suits(const struct writer *writer, const struct package *library,
                          const char *series)
{
    struct request request = {.hosts = writer->request->hosts};
    specs_extend(writer->arena, &request.specs, &writer->stack->specs);
    VEC_PUSH(writer->arena, &request.specs,
             spec_make(writer->arena, library, IS_PREFIX, series, NULL));
    return solve(writer->arena, writer->catalog, &request);
}

/* conda-forge trails a major release that is still growing, so older minors that suit will do. */
static const char *library_spec(const struct writer *writer, const struct stack_package *item)
{
    struct arena *arena = writer->arena;
    const char *name = package_name(item->package), *newest = version_cut(arena, item->version, 2),
               *oldest = newest;
    struct strlist versions = catalog_versions(writer->catalog, item->package);
    for (size_t i = versions.count; i-- > 0;) {
        const char *series = version_cut(arena, versions.items[i], 2);
        if (version_part(series, 0) != version_part(newest, 0))
            break;
        if (version_compare(series, oldest) >= 0)
            continue;
        if (!library_suits(writer, item->package, series))
            break;
        oldest = series;
    }
    return oldest == newest
               ? str_format(arena, "%s=%s", name, newest)
               : str_format(arena, "%s>=%s,<%s", name, oldest, version_next(arena, newest));
}

struct error *conda_specs(struct arena *arena, struct catalog *catalog,
                          const struct request *request, struct stack *stack, bool with_toolkit,
                          struct strlist *specs)
{
    const struct hosts *hosts = &request->hosts;
    const struct writer *writer =
        &(struct writer){.arena = arena,
                         .catalog = catalog,
                         .request = request,
                         .stack = stack,
                         .cuda = version_cut(arena, stack_find(stack, PACKAGE_CUDA)->version, 2),
                         .subdir = conda_subdir(arena, hosts->count ? hosts->items[0].arch : NULL)};
    enum nvcc_source nvcc = NVCC_FROM_IMAGE;
    if (with_toolkit)
        TRY(add_toolkit(writer, specs, &nvcc));
    FOR_EACH (item, &stack->packages) {
        if (package_is_wheel(item->package) || item->package == PACKAGE_CUDA || item->bundled)
            continue;
        const struct conda_packages *row =
            catalog_conda_packages(catalog, item->package, writer->cuda);
        if (row)
            add_templates(writer, row->selector, writer->cuda, specs);
        if (item->package == PACKAGE_GCC)
            add_gcc(writer, item->version, nvcc, specs);
        else if (item->package != PACKAGE_PYTHON)
            strlist_push(arena, specs, library_spec(writer, item));
        else
            strlist_push(arena, specs,
                         str_format(arena, "%s=%s", package_name(item->package),
                                    version_cut(arena, item->version, 2)));
    }
    if (stack->pip.count)
        strlist_push(arena, specs, "pip");
    FOR_EACH (command, &stack->pip)
        FOR_EACH (requirement, &command->requirements)
            if (str_starts(*requirement, "git+"))
                strlist_add_new(arena, specs, "git");
    return NULL;
}
