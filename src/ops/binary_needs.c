#include "ops/binary_needs.h"

#include "base/path.h"
#include "doctor/nvidia.h"
#include "doctor/owners.h"
#include "doctor/subject.h"
#include "elf/symbols.h"
#include "model/nvidia_names.h"
#include "python/dist_info.h"
#include "python/tags.h"

struct reading {
    struct subject subject;
    const struct specs *asked; /* By the user. */
    struct specs specs;
    struct strlist evidence;
    struct notes *notes;
};

static void add_spec(struct reading *reading, struct spec spec)
{
    struct arena *arena = reading->subject.arena;
    FOR_EACH (known, &reading->specs)
        if (str_eq(spec_text(arena, known), spec_text(arena, &spec)))
            return;
    VEC_PUSH(arena, &reading->specs, spec);
}

/* A soname serves a whole major, but code needs the minor that it was built with, or a
 * later one. */
static const char *oldest_minor(struct reading *reading, const struct object *object)
{
    struct arena *arena = reading->subject.arena;
    const char *oldest = object_cuda_release(reading->subject.doctor, object);
    if (oldest)
        strlist_add_new(arena, &reading->evidence,
                        str_format(arena, "GPU code from CUDA %s", oldest));
    struct elf_imports imports = elf_imports(arena, object->file);
    FOR_EACH (import, &imports)
        oldest = version_max(oldest, cuda_of_symbol(arena, import->name));
    return oldest;
}

static void read_cuda(struct reading *reading, const struct object *object)
{
    struct doctor *doctor = reading->subject.doctor;
    struct arena *arena = reading->subject.arena;
    struct range cuda = object_cuda_sonames(doctor, object);
    const struct nvidia_library *own = nvidia_object(doctor, object);
    if (own && ranges_overlap(cuda, own->cuda))
        cuda = ranges_meet(cuda, own->cuda);
    const char *minor = oldest_minor(reading, object);
    if (minor && range_holds(cuda, minor))
        cuda = ranges_meet(
            cuda, (struct range){minor, cuda_family(doctor, (struct range){minor, minor}).high});
    if (cuda.low)
        add_spec(reading, cuda_range_spec(doctor, cuda));
    FOR_EACH (need, &object->needs) {
        const struct nvidia_library *library = nvidia_library(doctor, need->name);
        if (!library || library->is_driver || library->is_add_on || need->on_demand)
            continue;
        strlist_add_new(arena, &reading->evidence, str_printable(arena, library->soname));
        if (library->package != PACKAGE_CUDA)
            add_spec(reading, library_spec(arena, library));
        /* Linked with two toolkits: the solver refuses, and names both. */
        else if (!ranges_overlap(cuda, library->cuda))
            add_spec(reading, cuda_range_spec(doctor, library->cuda));
    }
}

/* The major that ends the name of the framework's library, as in libtensorflow_framework.so.2. */
static const char *release_in_soname(const struct subject *subject)
{
    /* Before 1.5, torch's libraries ended in ".1" whatever its release. */
    if (package_is(subject->extends, "torch"))
        return NULL;
    FOR_EACH (need, &subject_root(subject)->needs)
        if (framework_of_library(&subject->doctor->python, need->name) == subject->extends)
            return library_file_version(subject->arena, need->name);
    return NULL;
}

/* The installed release, if the file finds every symbol and the right CUDA there; else NULL. */
static const char *release_that_serves(const struct subject *subject, const char *lacked)
{
    const struct framework *framework = subject->framework;
    const struct object *root = subject_root(subject);
    const char *python = module_python(subject->arena, root->path);
    return framework && !lacked && (!python || str_eq(python, framework->env->python)) &&
                   ranges_overlap(object_cuda_sonames(subject->doctor, root), framework->cuda)
               ? version_prefix(subject->arena, framework->installed->version)
               : NULL;
}

/* Only the user can then choose, and the installed release is out if it lacks a symbol. */
static void leave_release_open(struct reading *reading, const char *lacked)
{
    struct subject *subject = &reading->subject;
    struct arena *arena = subject->arena;
    const struct package *package = subject->extends;
    const char *name = subject_name(subject, subject_root(subject)->path),
               *major = release_in_soname(subject);
    bool is_named = specs_name(reading->asked, package);
    if (lacked)
        notes_add(arena, reading->notes, "framework-abi",
                  "%s needs %s, which %s does not export; rebuilding it is the sure cure", name,
                  lacked, subject->framework->title);
    notes_add(arena, reading->notes, "unverified",
              "%s does not name the release of %s that it was built for%s", name,
              package_title(package),
              is_named ? "" : ", so none was chosen; add a spec if you know it");
    if (is_named && lacked)
        add_spec(reading,
                 spec_make(arena, package, IS_NOT_EQUAL,
                           version_prefix(arena, subject->framework->installed->version), NULL));
    if (is_named && (major || !lacked))
        add_spec(reading, spec_make(arena, package, IS_PREFIX, major, NULL));
}

/* A binary names no release of its framework, but the distribution that it came in may. */
static void read_framework(struct reading *reading)
{
    struct subject *subject = &reading->subject;
    struct arena *arena = subject->arena;
    const struct object *root = subject_root(subject);
    const struct owner *owner = owner_of_file(subject->doctor, subject->interpreter, root->path);
    const char *lacked = subject->framework && !subject_framework_owns(subject, root)
                             ? framework_symbol_lacked(subject)
                             : NULL;
    const char *serving = release_that_serves(subject, lacked);
    const struct built_for *built = &owner->built;
    bool tells = built->names_release && built->framework.package == subject->extends;
    if (tells && !(serving && need_allows(arena, &built->framework, serving))) {
        strlist_push(
            arena, &reading->evidence,
            str_replace(arena, built->witness, "its ", str_format(arena, "%s's ", owner->title)));
        add_spec(reading, built->framework);
        return;
    }
    strlist_push(arena, &reading->evidence,
                 str_format(arena, "calls to %s", package_title(subject->extends)));
    if (serving)
        add_spec(reading, spec_make(arena, subject->extends, IS_PREFIX, serving, NULL));
    else
        leave_release_open(reading, lacked);
}

static struct error *read_needs(struct reading *reading, const char *given)
{
    struct subject *subject = &reading->subject;
    struct doctor *doctor = subject->doctor;
    struct arena *arena = subject->arena;
    const char *path = path_absolute(arena, given), *shown = str_printable(arena, given);
    const struct elf_file *file = loader_file(&doctor->loader, path);
    if (!file || file->state != ELF_LOADABLE)
        return error_hint(
            arena,
            error_new(arena, ERROR_INPUT, "%s %s", shown, file ? file->problem : "does not exist"),
            "--for takes a program or a shared library");
    subject_load(subject, path, interpreter_around(&doctor->python, path), &(struct strlist){0});
    if (subject->extends)
        read_framework(reading);
    /* NVIDIA's libraries and the framework's are the stack's to choose, so they have no say. */
    FOR_EACH (entry, &subject->scope) {
        const struct object *object = entry->object;
        if (entry == subject->scope.items ||
            (object_loads(object) && object->position >= subject->first_own &&
             !nvidia_object(doctor, object) &&
             !framework_of_library(&subject->doctor->python, object->path)))
            read_cuda(reading, object);
    }
    if (!reading->specs.count && subject->extends)
        return error_hint(
            arena,
            error_new(arena, ERROR_REFUSED,
                      "%s calls %s, but does not name the release that it was built for", shown,
                      package_title(subject->extends)),
            "if you know it, add it as a spec; else rebuild the file for the %s that you have",
            package_title(subject->extends));
    if (!reading->specs.count)
        return error_hint(
            arena, error_new(arena, ERROR_INPUT, "%s does not show which CUDA it needs", shown),
            "it links none of CUDA's libraries%s; name the stack with specs instead",
            file->fatbin.size ? ", and its GPU code names no release" : " and holds no GPU code");
    const char *python = module_python(arena, path);
    if (python && catalog_series_of(doctor->catalog, PACKAGE_PYTHON, python)) {
        add_spec(reading, spec_make(arena, PACKAGE_PYTHON, IS_PREFIX, python, NULL));
        strlist_push(arena, &reading->evidence, "the tag in its name");
    }
    struct strlist texts = specs_texts(arena, &reading->specs);
    notes_add(arena, reading->notes, "binary", "%s needs %s, going by %s", shown,
              strlist_prose(arena, &texts, "and"),
              reading->evidence.count ? strlist_prose(arena, &reading->evidence, "and")
                                      : "its name");
    return NULL;
}

struct error *binary_needs(const struct context *ctx, struct catalog *catalog, const char *path,
                           struct specs *specs, struct notes *notes)
{
    struct doctor doctor;
    struct checkup unused;
    struct doctor_request no_hosts = {0};
    /* The stack that is active now must not decide the next one. */
    doctor_open(&doctor, ctx, catalog, &ctx->user_env, &no_hosts, &unused);
    struct reading reading = {
        .subject = {.doctor = &doctor, .arena = ctx->arena, .role = ROLE_ASKED},
        .asked = specs,
        .notes = notes};
    struct error *error = read_needs(&reading, path);
    doctor_close(&doctor);
    FOR_EACH (spec, &reading.specs) {
        spec->fixed = true;
        if (spec->clauses.count || !specs_name(specs, spec->package))
            VEC_PUSH(ctx->arena, specs, *spec);
    }
    return error;
}
