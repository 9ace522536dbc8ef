/* Adds what is known of the reporter's stack to one message's fields. */
#include "explain/reporter.h"
#include "python/naming.h"

#include <string.h>

/* The extension that a path lies in: below site-packages, or in a folder of its name. */
static const struct package *extension_of_path(struct arena *arena, struct catalog *catalog,
                                               const char *path)
{
    const char *installed = path ? str_after(path, "-packages/") : NULL;
    struct strlist folders = str_split(arena, installed ? installed : path, "/");
    for (size_t i = 0; i < folders.count && !(installed && i); i++) {
        const struct package *package = package_of_folder(catalog, folders.items[i]);
        if (package_is_extension(package))
            return package;
    }
    /* A module beside the package's folder is named after it: flash_attn_2_cuda.so. */
    for (const char *end = installed && folders.count == 1 ? strchr(installed, '_') : NULL; end;
         end = strchr(end + 1, '_')) {
        const struct package *package =
            package_of_folder(catalog, str_slice(arena, installed, (size_t)(end - installed)));
        if (package_is_extension(package))
            return package;
    }
    return NULL;
}

/* The file at fault decides alone, since the traceback above it may be another package's. */
static const struct package *extension_at_fault(struct arena *arena, struct catalog *catalog,
                                                const char *const *field)
{
    const char *implied;
    const struct package *named =
        field[FIELD_NAME]
            ? package_lookup(arena, catalog_packages(catalog), field[FIELD_NAME], &implied)
            : NULL;
    if (package_is_extension(named))
        return named;
    if (field[FIELD_JIT])
        return NULL;
    return extension_of_path(arena, catalog,
                             field[FIELD_FILE] ? field[FIELD_FILE] : field[FIELD_MODULE]);
}

static void fill(const char **field, const char *value)
{
    *field = *field ? *field : value;
}

void reporter_complete(struct arena *arena, struct catalog *catalog,
                       const struct reporter *reporter, struct fields *fields)
{
    const char **field = fields->of;
    const struct package *extension = extension_at_fault(arena, catalog, field);
    const struct package *framework = extension && !reporter->framework
                                          ? catalog_framework_of(catalog, extension)
                                          : reporter->framework;
    fill(&field[FIELD_PACKAGE], extension ? package_name(extension) : NULL);
    fill(&field[FIELD_FRAMEWORK], framework ? package_name(framework) : NULL);
    const struct gpu *gpu = reporter_gpu(reporter);
    if (gpu && (!field[FIELD_SM] || sm_parse(field[FIELD_SM]) == gpu->sm) &&
        !str_starts(gpu->name, "sm_"))
        fill(&field[FIELD_GPU], gpu->name);
    fill(&field[FIELD_DRIVER], reporter->hosts.items[0].driver);
    fill(&field[FIELD_TOOLKIT], reporter->toolkit);
    fill(&field[FIELD_PYTHON], reporter->python.python);
    const struct installed_framework *torch = python_env_named(&reporter->python, "torch");
    if (!torch)
        return;
    field[FIELD_RELEASE] = torch->version;
    field[FIELD_BUILD] = torch->build;
    if (str_eq(field[FIELD_FRAMEWORK], "torch"))
        fill(&field[FIELD_BUILT], torch->cuda);
}
