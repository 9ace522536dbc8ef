#include "doctor/subject.h"

#include "base/path.h"
#include "doctor/jit_cache.h"
#include "doctor/nvidia.h"
#include "elf/symbols.h"

static const struct package *framework_linked(const struct subject *subject,
                                              const struct elf_file *file)
{
    const struct package *found = NULL;
    for (size_t i = 0; i < file->needed.count && !found; i++)
        found = framework_of_library(&subject->doctor->python, file->needed.items[i]);
    return found;
}

/* Extensions of old releases link nothing of the framework's, and count on its symbols. */
static void read_imports(struct subject *subject, const struct elf_file *file, bool *uses_python)
{
    struct elf_imports imports = elf_imports(subject->arena, file);
    FOR_EACH (import, &imports) {
        if (!str_starts(import->name, "_Z"))
            *uses_python = *uses_python || is_python_symbol(import->name);
        else if (!subject->extends && !import->version)
            subject->extends = framework_of_symbol(&subject->doctor->python, import->name);
    }
}

/* A package may count on `import torch` for CUDA's libraries, without calling torch itself. */
static const struct image *process_for(const struct subject *subject, const char *path)
{
    struct doctor *doctor = subject->doctor;
    if (subject->framework || !subject->interpreter)
        return subject->framework ? &subject->framework->image : NULL;
    const struct installed_framework *torch = python_env_named(&subject->interpreter->env, "torch");
    const struct elf_file *file = loader_file(&doctor->loader, path);
    for (size_t i = 0; torch && torch->brings_cuda && i < file->needed.count; i++) {
        const struct nvidia_library *library = nvidia_library(doctor, file->needed.items[i]);
        if (library && library->cuda.low && range_holds(library->cuda, torch->cuda) &&
            !nvidia_library(doctor, path))
            return &interpreter_framework(&doctor->python, subject->interpreter,
                                          catalog_package(subject->doctor->catalog, "torch"))
                        ->image;
    }
    return &subject->interpreter->image;
}

static void load_into(struct subject *subject, const char *path,
                      const struct strlist *presumed_dirs)
{
    const struct image *base = process_for(subject, path);
    subject->image =
        base ? image_fork(base, subject->arena)
             : (struct image){.loader = &subject->doctor->loader, .arena = subject->arena};
    subject->first_own = subject->image.objects.count;
    strlist_extend(subject->arena, &subject->image.presumed_dirs, presumed_dirs);
    struct object *root =
        base ? image_open(&subject->image, path, NULL) : image_start(&subject->image, path);
    subject->scope = scope_of(subject->arena, root);
}

void subject_load(struct subject *subject, const char *path, struct interpreter *around,
                  const struct strlist *presumed_dirs)
{
    struct doctor *doctor = subject->doctor;
    const struct elf_file *file = loader_file(&doctor->loader, path);
    subject->extends = NULL;
    if (file->is_program) {
        load_into(subject, path, presumed_dirs);
        return;
    }
    bool uses_python = subject->is_module = is_python_module(subject->arena, file, path);
    subject->extends = framework_of_path(&subject->doctor->python, around, path);
    if (!subject->extends)
        subject->extends = in_jit_cache(doctor, path)
                               ? catalog_package(subject->doctor->catalog, "torch")
                               : framework_linked(subject, file);
    if (!around || !subject->extends)
        read_imports(subject, file, &uses_python);
    subject->interpreter = around;
    if (!around && (uses_python || subject->extends))
        subject->interpreter = interpreter_active(&doctor->python);
    subject->framework =
        interpreter_framework(&doctor->python, subject->interpreter, subject->extends);
    /* Without the framework that it calls, a library that is no module has no use for Python. */
    if (!around && !uses_python && !subject->framework)
        subject->interpreter = NULL;
    load_into(subject, path, presumed_dirs);
    if (subject->extends)
        return;
    /* It may reach a framework through a library of its own. */
    for (size_t i = 1; i < subject->scope.count && !subject->extends; i++)
        subject->extends = framework_linked(subject, subject->scope.items[i].object->file);
    subject->framework =
        interpreter_framework(&doctor->python, subject->interpreter, subject->extends);
    if (subject->framework)
        load_into(subject, path, presumed_dirs);
}

struct subject subject_of_entry(struct doctor *doctor, struct arena *arena,
                                struct interpreter *interpreter, struct framework *framework,
                                struct object *entry)
{
    return (struct subject){.doctor = doctor,
                            .arena = arena,
                            .role = ROLE_FRAMEWORK,
                            .interpreter = interpreter,
                            .framework = framework,
                            .extends = framework->installed->package,
                            .image = image_fork(&framework->image, arena),
                            .first_own = framework->image.objects.count,
                            .scope = scope_of(arena, entry)};
}

struct strlist subject_chain(const struct subject *subject, const struct object *object)
{
    const struct scope *scope = &subject->scope;
    struct strlist reversed = strlist_of(subject->arena, object->path, NULL), chain = {0};
    size_t at = scope->count - 1;
    while (at && scope->items[at].object != object)
        at--;
    while (at) {
        at = scope->items[at].needed_by;
        strlist_push(subject->arena, &reversed, scope->items[at].object->path);
    }
    while (reversed.count)
        strlist_push(subject->arena, &chain, reversed.items[--reversed.count]);
    return chain;
}

struct strlist subject_chain_to(const struct subject *subject, const struct object *requester,
                                const struct need *need)
{
    struct strlist chain = subject_chain(subject, requester);
    strlist_push(subject->arena, &chain, need->object ? need->object->path : need->name);
    return chain;
}

const char *subject_name(const struct subject *subject, const char *path)
{
    return str_printable(subject->arena, path_name(path));
}

bool subject_framework_owns(const struct subject *subject, const struct object *object)
{
    /* conda-forge keeps libtorch beside the environment's other libraries. */
    return subject->framework &&
           (framework_of_path(&subject->doctor->python, subject->interpreter, object->path) ==
                subject->extends ||
            (object->position < subject->first_own &&
             framework_of_library(&subject->doctor->python, object->path) == subject->extends));
}

enum weight subject_weight(const struct subject *subject, bool involves_stack)
{
    const struct object *root = subject_root(subject);
    if (!subject->in_environment)
        return involves_stack || subject->role != ROLE_PLUGIN ? WEIGHT_STOPS_LOADING
                                                              : WEIGHT_WARNING;
    /* NVIDIA's packages hold libraries that nothing in the environment uses. */
    const char *package = interpreter_package_dir(subject->arena, subject->interpreter, root->path);
    if (subject->role == ROLE_PLUGIN &&
        (nvidia_object(subject->doctor, root) || (package && str_eq(path_name(package), "nvidia"))))
        return WEIGHT_NONE;
    return involves_stack ? WEIGHT_STOPS_LOADING : WEIGHT_NONE;
}
