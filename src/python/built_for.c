#include "python/built_for.h"

#include "base/file.h"
#include "base/path.h"
#include "elf/loader.h"
#include "elf/symbols.h"
#include "python/dist_info.h"
#include "python/tags.h"

#include <string.h>

enum { RECORD_LIMIT_BYTES = 64 * 1024 };

struct reading {
    struct arena *arena;
    struct catalog *catalog;
    const struct record *dist;
    struct built_for built;
    bool calls_torch_cxx; /* Unlike one that keeps to torch's stable interface. */
};

static bool has_upper_bound(const struct spec *spec)
{
    FOR_EACH (clause, &spec->clauses)
        if (clause->relation == IS_EQUAL || clause->relation == IS_AT_MOST ||
            ((clause->relation == IS_PREFIX || clause->relation == IS_LESS) &&
             version_length(clause->version) > 1 &&
             (version_part(clause->version, 1) || clause->relation == IS_PREFIX)))
            return true;
    return false;
}

static bool has_lower_bound(const struct spec *spec)
{
    FOR_EACH (clause, &spec->clauses)
        if (clause->relation == IS_EQUAL || clause->relation == IS_PREFIX ||
            clause->relation == IS_AT_LEAST || clause->relation == IS_GREATER)
            return true;
    return false;
}

static void read_requirements(struct reading *reading, const char *python)
{
    struct dist_needs needs = dist_needs(reading->arena, reading->catalog, reading->dist, python);
    struct built_for *built = &reading->built;
    FOR_EACH (need, &needs) {
        if (!package_is_framework(need->spec.package) || built->names_release ||
            (built->framework.package && !need->spec.clauses.count))
            continue;
        built->framework = need->spec;
        built->names_release = has_lower_bound(&need->spec) && has_upper_bound(&need->spec);
        built->witness = "its METADATA";
    }
}

static bool imports_torch_cxx(struct arena *arena, const struct elf_file *file)
{
    struct elf_imports imports = elf_imports(arena, file);
    FOR_EACH (import, &imports)
        if (str_matches_any("_ZN3c10* _ZNK3c10* _ZN2at* _ZNK2at*", import->name))
            return true;
    return false;
}

/* One of several libraries may carry its CUDA in its name, as libx_cuda118.so does. */
static const char *cuda_of_library(struct arena *arena, const char *path,
                                   const struct elf_file *file)
{
    FOR_EACH (name, &file->needed) {
        const char *version = str_matches_any("libcudart.so.* libcudart-*.so.*", *name)
                                  ? library_file_version(arena, *name)
                                  : NULL;
        const char *named = tag_cuda(arena, path_name(path));
        if (version && named && version_part(named, 0) == version_part(version, 0))
            return named;
        if (version)
            return version_cut(arena, version, version_part(version, 0) < 11 ? 2 : 1);
    }
    return NULL;
}

static void read_libraries(struct reading *reading, bool has_build_record)
{
    struct arena *arena = reading->arena;
    struct dist_files files = dist_files(arena, reading->dist, LIBRARY_NAMES);
    struct loader loader = {.arena = arena};
    bool any = false, uses_cuda = false;
    FOR_EACH (listed, &files) {
        const struct elf_file *file = loader_file(&loader, listed->path);
        if (!file || file->state != ELF_LOADABLE)
            continue;
        const char *cuda = cuda_of_library(arena, listed->path, file);
        if (cuda)
            strlist_add_new(arena, &reading->built.cudas, cuda);
        any = true;
        uses_cuda |= file->fatbin.size > 0;
        FOR_EACH (name, &file->needed) {
            uses_cuda |= str_matches_any("libcuda* libcublas* libc10_cuda*", *name);
            reading->built.links_torch |= str_matches_any("libc10* libtorch*", *name);
        }
        reading->calls_torch_cxx |= has_build_record && imports_torch_cxx(arena, file);
    }
    loader_close(&loader);
    reading->built.lacks_gpu_code = any && !uses_cuda;
    versions_sort(arena, &reading->built.cudas);
}

/* The patches of one minor release of torch share an ABI, so only a requirement can ask
 * for more. */
static void take_torch(struct reading *reading, const char *version, const char *witness)
{
    struct arena *arena = reading->arena;
    struct built_for *built = &reading->built;
    const struct package *torch = catalog_package(reading->catalog, "torch");
    version = version_prefix(arena, version);
    if (!version || version_length(version) < 2 || !torch)
        return;
    const char *minor = version_cut(arena, version, 2);
    if (built->framework.package == torch && built->framework.clauses.count == 1 &&
        built->framework.clauses.items[0].relation == IS_EQUAL &&
        version_starts(built->framework.clauses.items[0].version, minor))
        return;
    built->framework = spec_make(arena, torch, IS_PREFIX, minor, NULL);
    built->names_release = true;
    built->witness = witness;
}

/* The libraries are the better witness of the major, and the only one of several CUDAs. */
static void take_cuda(struct reading *reading, const char *cuda)
{
    struct strlist *cudas = &reading->built.cudas;
    if (cuda && (!cudas->count || (cudas->count == 1 && version_starts(cuda, cudas->items[0]))))
        *cudas = strlist_of(reading->arena, cuda, NULL);
}

static void read_tag(struct reading *reading, const char *tag, const char *witness)
{
    if (!tag)
        return;
    tag = str_lower(reading->arena, tag);
    take_torch(reading, tag_torch(reading->arena, tag), witness);
    take_cuda(reading, tag_cuda(reading->arena, tag));
}

static void read_build_record(struct reading *reading, const char *path)
{
    struct arena *arena = reading->arena;
    const char *text = file_head(arena, path, RECORD_LIMIT_BYTES);
    const char *witness = str_format(arena, "its %s", path_name(path));
    if (str_ends(path, ".json")) {
        /* Its "cuda" is a number, in which 1201 is 12.1. */
        const char *number = version_prefix(arena, str_after(text, "\"cuda\": "));
        long cuda = number ? version_part(number, 0) : 0;
        take_cuda(reading, cuda ? str_format(arena, "%ld.%ld", cuda / 100, cuda % 100) : NULL);
        if (reading->calls_torch_cxx)
            take_torch(reading, python_literal(arena, text, "torch"), witness);
    } else if (reading->calls_torch_cxx) {
        /* With no op compiled at install, the torch that it was installed beside binds nothing. */
        text = str_after(text, "torch_info");
        take_torch(reading, python_literal(arena, text, "version"), witness);
        take_cuda(reading, version_prefix(arena, python_literal(arena, text, "cuda_version")));
    }
}

struct built_for dist_built_for(struct arena *arena, struct catalog *catalog,
                                const struct record *dist, const char *python)
{
    struct reading reading = {arena, catalog, .dist = dist};
    if (!dist->path)
        return reading.built;
    struct dist_files records =
        dist_files(arena, dist, "cpp_lib.json git_version_info_installed.py");
    struct dist_origin origin = dist_origin(arena, dist);
    struct wheel_name wheel;
    read_libraries(&reading, records.count > 0);
    read_requirements(&reading, python);
    /* torch's makers rename their wheels for PyPI, and leave the tag inside. Only a maker's build
     * pins the framework. */
    reading.built.compiled_here = origin.kind == FROM_SOURCE || (origin.kind == FROM_INDEX_SOURCE &&
                                                                 !reading.built.names_release);
    if (origin.url && wheel_name_parse(arena, origin.url, &wheel))
        read_tag(&reading, str_after(wheel.version, "+"), "the name of its wheel");
    read_tag(&reading, dist->tag, "its version");
    if (records.count)
        read_build_record(&reading, records.items[0].path);
    return reading.built;
}

const char *built_for_cuda(const struct built_for *built, const char *cuda)
{
    const char *nearest = NULL;
    FOR_EACH (own, &built->cudas)
        if (cuda && version_part(*own, 0) == version_part(cuda, 0) &&
            (!nearest || version_compare(*own, cuda) <= 0))
            nearest = *own;
    return nearest || !built->cudas.count ? nearest : built->cudas.items[built->cudas.count - 1];
}

const char *built_for_text(struct arena *arena, const struct built_for *built)
{
    const struct spec *spec = &built->framework;
    enum relation relation = spec->clauses.count == 1 ? spec->clauses.items[0].relation : IS_LESS;
    return relation == IS_EQUAL || relation == IS_PREFIX
               ? str_format(arena, "%s %s", package_title(spec->package),
                            spec->clauses.items[0].version)
               : spec_text(arena, spec);
}
