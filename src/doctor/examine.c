#include "doctor/examine.h"

#include "base/path.h"
#include "doctor/check_framework.h"
#include "doctor/check_packages.h"
#include "doctor/jit_cache.h"
#include "doctor/nvidia.h"
#include "doctor/package_fixes.h"
#include "doctor/variants.h"
#include "python/dist_info.h"
#include "python/tags.h"

static void examine_subject(struct subject *subject)
{
    struct doctor *doctor = subject->doctor;
    size_t sightings = doctor->sightings;
    FOR_EACH (entry, &subject->scope) {
        struct file_facts *facts = doctor_facts(doctor, entry->object->file);
        doctor->checkup->files_checked += !facts->seen;
        facts->seen = true;
    }
    /* A missing library takes its symbols with it, and they would only echo the cause. */
    bool loads = check_libraries(subject);
    loads &= check_versions(subject);
    loads = loads && check_symbols(subject);
    if (!loads && sightings == doctor->sightings)
        strlist_push(doctor->arena, &doctor->checkup->passed_over,
                     str_copy(doctor->arena, subject_root(subject)->path));
    check_mixing(subject);
    check_shadowing(subject);
    check_gpu_code(subject);
    check_driver_needs(subject);
}

void examine_framework(struct doctor *doctor, struct interpreter *interpreter,
                       struct framework *framework)
{
    if (!framework || framework->checked)
        return;
    framework->checked = true;
    check_overlaps(doctor, interpreter);
    for (size_t i = framework->entries.count; i-- > 0;) {
        struct object *entry = framework->entries.items[i];
        if (!object_loads(entry)) {
            report_damaged_framework(doctor, interpreter, framework, entry);
            continue;
        }
        struct arena scratch = {0};
        struct subject subject = subject_of_entry(doctor, &scratch, interpreter, framework, entry);
        examine_subject(&subject);
        arena_free(&scratch);
    }
    check_framework(doctor, interpreter, framework);
}

/* Whether it would fail if it were imported before its framework. */
static bool needs_import_first(const struct subject *subject)
{
    const struct object *root = subject_root(subject);
    if (!subject->framework || subject_framework_owns(subject, root))
        return false;
    struct image alone = image_fork(&subject->interpreter->image, subject->arena);
    alone.presumed_dirs.count = 0;
    struct scope scope = scope_of(subject->arena, image_open(&alone, root->path, NULL));
    bool links_framework = false;
    FOR_EACH (entry, &scope) {
        FOR_EACH (need, &entry->object->needs) {
            if (framework_of_library(&subject->doctor->python, need->name) == subject->extends &&
                !need->object)
                return true;
            links_framework |=
                framework_of_library(&subject->doctor->python, need->name) == subject->extends;
        }
    }
    return !links_framework;
}

static void summarize(const struct subject *subject, bool is_healthy)
{
    struct doctor *doctor = subject->doctor;
    struct arena *arena = doctor->arena;
    const struct object *root = subject_root(subject);
    struct binary_summary summary = {.path = str_copy(arena, root->path),
                                     .cuda = object_cuda_release(doctor, root)};
    const struct fatbin *fatbin = doctor_fatbin(doctor, root);
    FOR_EACH (target, &fatbin->targets)
        strlist_push(arena, &summary.targets, gpu_target_name(arena, target));
    struct strlist names = {0};
    FOR_EACH (entry, &subject->scope)
        FOR_EACH (need, &entry->object->needs)
            if (strlist_add_new(subject->arena, &names, need->name))
                VEC_PUSH(arena, &summary.libraries,
                         (struct library_use){str_copy(arena, need->name),
                                              need->object ? str_copy(arena, need->object->path)
                                                           : NULL});
    VEC_PUSH(arena, &doctor->checkup->binaries, summary);
    const char *name = subject_name(subject, root->path);
    if (summary.targets.count)
        doctor_remark(doctor, "%s: GPU code for %s%s%s.", name,
                      strlist_join(arena, &summary.targets, ", "),
                      summary.cuda ? ", built with CUDA " : "", summary.cuda ? summary.cuda : "");
    if (subject->framework)
        doctor_remark(doctor, "Checked against %s in %s.",
                      framework_description(doctor, subject->framework),
                      str_printable(arena, subject->interpreter->env.prefix));
    if (is_healthy && needs_import_first(subject))
        doctor_remark(doctor, "%s takes symbols from %s, so `import %s` first.", name,
                      subject->framework->title, package_name(subject->extends));
}

static void check_python_tag(const struct subject *subject, const char *path)
{
    const char *python = module_python(subject->arena, path);
    if (!python || !subject->interpreter || str_eq(python, subject->interpreter->env.python))
        return;
    const char *target = str_format(subject->arena, "Python %s", subject->interpreter->env.python);
    doctor_report(
        subject->doctor,
        (struct sighting){
            .cause = str_format(subject->arena, "abi %s",
                                owner_of_file(subject->doctor, subject->interpreter, path)->key),
            .weight = WEIGHT_WARNING,
            .code = "framework-abi",
            .message = str_format(subject->arena, "%s is for Python %s, and %s will not import it",
                                  subject_name(subject, path), python, target),
            .fix = fix_file(subject, path, (struct target){.text = target}),
            .file = path,
            .chain = strlist_of(subject->arena, path, NULL)});
}

void examine_file(struct doctor *doctor, const char *path, struct interpreter *interpreter)
{
    struct arena scratch = {0};
    struct subject subject = {.doctor = doctor, .arena = &scratch, .role = ROLE_ASKED};
    size_t sightings = doctor->sightings;
    subject_load(&subject, path, interpreter, &(struct strlist){0});
    examine_subject(&subject);
    check_python_tag(&subject, path);
    summarize(&subject, sightings == doctor->sightings);
    examine_framework(doctor, subject.interpreter, subject.framework);
    arena_free(&scratch);
}

/* A package loads its own libraries in ways of its own, so one that it holds counts as found. */
static struct strlist presumed_dirs(struct arena *arena, const struct scan *scan,
                                    const struct subject *subject,
                                    const struct interpreter *interpreter, const char *path)
{
    struct doctor *doctor = scan->doctor;
    struct strlist dirs = {0};
    if (subject->role == ROLE_PLUGIN || subject->in_environment)
        strlist_push(arena, &dirs, path_parent(arena, path));
    if (!subject->in_environment)
        return dirs;
    const char *package = interpreter_package_dir(arena, interpreter, path);
    const struct elf_file *file = loader_file(&doctor->loader, path);
    FOR_EACH (name, &file->needed) {
        const char *dir = map_get(&scan->by_name, *name);
        if (dir && (!nvidia_library(doctor, *name) || (package && path_within(dir, package))))
            strlist_add_new(arena, &dirs, dir);
    }
    return dirs;
}

static void examine_found(const struct scan *scan, const char *path,
                          struct interpreter *interpreter, enum role pass)
{
    struct doctor *doctor = scan->doctor;
    struct arena scratch = {0};
    const struct elf_file *file = loader_file(&doctor->loader, path);
    bool is_cached = in_jit_cache(doctor, path);
    bool is_entry = file->is_program || is_cached || is_python_module(&scratch, file, path);
    struct subject subject = {.doctor = doctor,
                              .arena = &scratch,
                              .role = is_entry ? ROLE_ENTRY : ROLE_PLUGIN,
                              .in_environment = interpreter && !is_cached,
                              .neighbours = &scan->files};
    if (subject.role == pass && !doctor_facts(doctor, file)->seen &&
        !(subject.in_environment && is_unused_variant(&scratch, interpreter, path))) {
        struct strlist presumed = presumed_dirs(&scratch, scan, &subject, interpreter, path);
        subject_load(&subject, path, interpreter, &presumed);
        examine_framework(doctor, subject.interpreter, subject.framework);
        if (!doctor_facts(doctor, file)->seen)
            examine_subject(&subject);
    }
    arena_free(&scratch);
}

/* A library may find its own needs only through the file that loads it, so those go first. */
void examine_scan(const struct scan *scan, struct interpreter *interpreter)
{
    struct doctor *doctor = scan->doctor;
    struct map needed = {0};
    FOR_EACH (path, &scan->files) {
        const struct elf_file *file = loader_file(&doctor->loader, *path);
        FOR_EACH (name, &file->needed)
            map_put(doctor->arena, &needed, *name, doctor);
        examine_found(scan, *path, interpreter, ROLE_ENTRY);
    }
    FOR_EACH (path, &scan->files) {
        const char *soname = loader_file(&doctor->loader, *path)->soname;
        if (!map_get(&needed, soname ? soname : path_name(*path)))
            examine_found(scan, *path, interpreter, ROLE_PLUGIN);
    }
    FOR_EACH (path, &scan->files)
        examine_found(scan, *path, interpreter, ROLE_PLUGIN);
}

void examine_environment_files(struct doctor *doctor, struct interpreter *interpreter)
{
    struct arena *arena = doctor->arena;
    struct scan scan = {.doctor = doctor};
    FOR_EACH (site, &interpreter->env.site_dirs)
        scan_dir(&scan, *site, false);
    FOR_EACH (dist, interpreter_dists(&doctor->python, interpreter)) {
        struct dist_origin origin = dist_origin(arena, dist);
        if (origin.editable && origin.folder)
            scan_project(&scan, origin.folder);
    }
    if (interpreter->is_conda) {
        scan_dir(&scan, path_join(arena, interpreter->env.prefix, "lib"), false);
        if (path_is_dir(path_join(arena, interpreter->env.prefix, "bin")))
            scan_dir(&scan, path_join(arena, interpreter->env.prefix, "bin"), true);
    }
    struct strlist cached = interpreter_jit_dirs(&doctor->python, interpreter);
    FOR_EACH (dir, &cached)
        scan_dir(&scan, *dir, false);
    if (cached.count)
        doctor_remark(doctor, "JIT cache %s: %zu extension%s.",
                      str_printable(arena, path_parent(arena, cached.items[0])), cached.count,
                      cached.count == 1 ? "" : "s");
    examine_scan(&scan, interpreter);
}
