#include "doctor/package_fixes.h"

#include "base/path.h"
#include "base/quote.h"
#include "doctor/check_builder.h"
#include "doctor/fixes.h"
#include "doctor/jit_cache.h"
#include "python/dist_info.h"
#include "python/tags.h"

#include <string.h>

struct cure fix_gpu_build(struct doctor *doctor, const struct framework *framework)
{
    const struct installed_framework *installed = framework->installed;
    struct cure other = cure_other_build(doctor_maker(doctor), framework->env, installed,
                                         (struct range){0}, ANY_RELEASE);
    if (other.text) {
        other.text = str_format(doctor->arena, "replace it with %s", other.text);
        return other;
    }
    struct strlist specs = strlist_of(doctor->arena, package_name(installed->package), NULL);
    FOR_EACH (extension, &framework->env->frameworks)
        if (extension->extends == installed->package)
            strlist_push(doctor->arena, &specs, package_name(extension->package));
    return in_words(str_format(doctor->arena,
                               "install a build for this machine; there is none for Python %s, and "
                               "`cudaenv solve %s` says what would do",
                               framework->env->python, sh_join(doctor->arena, &specs)));
}

struct cure fix_reinstall_dist(struct doctor *doctor, struct interpreter *interpreter,
                               const struct record *dist)
{
    struct cure_maker *maker = doctor_maker(doctor);
    if (!owner_of_dist(doctor, interpreter, dist)->in_environment)
        return (struct cure){0};
    return cure_reinstall(maker, &interpreter->env, cure_source_of(maker, &interpreter->env, dist));
}

/* The one distribution that has installed a library of this name, or NULL. */
static const struct record *dist_with_library(struct doctor *doctor,
                                              struct interpreter *interpreter,
                                              const struct framework *framework, const char *name)
{
    const struct record *found = NULL;
    FOR_EACH (dist, interpreter_dists(&doctor->python, interpreter)) {
        if (!str_starts(dist->name, "nvidia-") &&
            !str_eq(dist->name, framework->installed->distribution))
            continue;
        const char *cuda =
            tag_cuda(doctor->arena, str_after(dist->name, "-cu") ? strrchr(dist->name, '-') : NULL);
        if (cuda && framework->installed->cuda && !version_starts(framework->installed->cuda, cuda))
            continue;
        struct dist_files files = dist_files(doctor->arena, dist, LIBRARY_NAMES);
        FOR_EACH (file, &files)
            found = str_eq(path_name(file->path), name) ? dist : found;
    }
    return found;
}

/* The solver's lines as they are: pip finds the framework there, and fetches what it lacks. */
static struct cure with_dependencies(struct doctor *doctor, const struct python_env *env,
                                     const struct stack *stack)
{
    struct cure cure = {0};
    FOR_EACH (line, &stack->pip)
        cure =
            cure_then(doctor->arena, cure,
                      cure_install(doctor_maker(doctor), env, line->requirements, line->options));
    return cure;
}

struct cure fix_reinstall(struct doctor *doctor, struct interpreter *interpreter,
                          const struct framework *framework, const char *library)
{
    struct arena *arena = doctor->arena;
    const struct installed_framework *installed = framework->installed;
    if (installed->from_conda)
        return in_words(
            str_format(arena, "reinstall %s and its CUDA packages with conda", framework->title));
    const struct record *dist = library ? dist_with_library(doctor, interpreter, framework, library)
                                        : owner_of_wheel(doctor, interpreter, installed)->dist;
    struct cure cure = dist ? fix_reinstall_dist(doctor, interpreter, dist) : (struct cure){0};
    if (cure.text)
        return cure_for(arena, str_format(arena, "install %s again", dist_title(arena, dist)),
                        cure);
    const struct stack *stack = cure_own_stack(doctor_maker(doctor), framework->env, installed);
    if (!stack)
        return in_words(str_format(arena, "reinstall %s with its dependencies", framework->title));
    if (!library)
        return cure_for(
            arena, str_format(arena, "install %s again", framework->title),
            cure_wheels_anew(doctor_maker(doctor), framework->env, stack, installed->package));
    return cure_for(arena,
                    str_format(arena, "install the libraries that %s comes with", framework->title),
                    with_dependencies(doctor, framework->env, stack));
}

static struct cure rebuilding(struct doctor *doctor, struct interpreter *interpreter,
                              const struct owner *owner,
                              const struct installed_framework *framework, struct target target)
{
    struct arena *arena = doctor->arena;
    struct cure cure = {0};
    if (owner->dist && framework)
        cure = cure_rebuild(doctor_maker(doctor), &interpreter->env, owner->dist, framework,
                            strlist_of(arena, target.variable, NULL));
    return cure.text
               ? cure_for(arena, str_format(arena, "rebuild %s for %s", owner->title, target.text),
                          cure)
               : cure;
}

/* These leave the framework as it is. */
static struct cure replacing(struct doctor *doctor, struct interpreter *interpreter,
                             const struct owner *owner, const struct installed_framework *framework,
                             struct target target)
{
    struct arena *arena = doctor->arena;
    /* What was built from the user's own checkout may have changes that no release has. */
    bool is_own = owner->dist && dist_origin(arena, owner->dist).kind == FROM_SOURCE;
    struct cure cure =
        is_own ? rebuilding(doctor, interpreter, owner, framework, target) : (struct cure){0};
    if (cure.text)
        return cure;
    if (owner->wheel && package_is_extension(owner->wheel->package) && !owner->wheel->from_conda)
        cure = cure_extension_build(doctor_maker(doctor), &interpreter->env, owner->wheel);
    if (cure.text)
        return cure_for(
            arena, str_format(arena, "install a build of %s for %s", owner->title, target.text),
            cure);
    return rebuilding(doctor, interpreter, owner, framework, target);
}

struct cure fix_extension(struct doctor *doctor, struct interpreter *interpreter,
                          const struct owner *owner, const struct package *package,
                          struct target target)
{
    struct arena *arena = doctor->arena;
    const struct installed_framework *framework =
        interpreter ? python_env_find(&interpreter->env, package) : NULL;
    struct cure cure = {0};
    if (owner->in_environment)
        cure = replacing(doctor, interpreter, owner, framework, target);
    if (cure.text)
        return cure;
    const char *by_hand =
        str_format(arena, "rebuild %s for %s%s", owner->title, target.text,
                   owner->dist || owner->wheel ? ", or get a release of it for that" : "");
    if (!interpreter || target.keeps_framework || (framework && framework->from_conda))
        return in_words(by_hand);
    if (owner->wheel && owner->wheel->row && !owner->wheel->beyond_rows)
        cure = cure_framework_around(doctor_maker(doctor), &interpreter->env, owner->wheel);
    else
        cure = cure_framework_for(doctor_maker(doctor), &interpreter->env, &owner->built);
    if (cure.text)
        cure.text = str_format(arena, "%s; or keep it and move to %s", by_hand, cure.text);
    else if (owner->built.names_release)
        cure.text = str_format(arena, "%s; or use it in an environment with %s", by_hand,
                               built_for_text(arena, &owner->built));
    else
        cure.text = by_hand;
    return cure;
}

struct cure fix_file(const struct subject *subject, const char *path, struct target target)
{
    struct doctor *doctor = subject->doctor;
    struct interpreter *interpreter = subject->interpreter;
    if (in_jit_cache(doctor, path))
        return fix_cached(doctor, path);
    /* No framework makes one Python import another's module. */
    const char *python = module_python(doctor->arena, path);
    target.keeps_framework |= interpreter && python && !str_eq(python, interpreter->env.python);
    return fix_extension(doctor, interpreter, owner_of_file(doctor, interpreter, path),
                         subject->extends, target);
}

void fix_stale(const struct subject *subject, struct sighting *sighting, struct target target)
{
    struct doctor *doctor = subject->doctor;
    if (!in_jit_cache(doctor, sighting->file)) {
        sighting->fix = fix_file(subject, sighting->file, target);
        return;
    }
    sighting->step = fix_file(subject, sighting->file, target);
    if (subject->framework && loader_file(&doctor->loader, sighting->file)->fatbin.size)
        sighting->fix = fix_builder(doctor, subject->framework);
}
