#include "base/path.h"
#include "doctor/check_packages.h"
#include "doctor/fixes.h"
#include "doctor/nvidia.h"
#include "doctor/package_fixes.h"
#include "python/dist_info.h"
#include "python/naming.h"
#include "python/overlap.h"
#include "python/tags.h"

#include <string.h>

/* The framework that a distribution such as nvidia-nccl-cu13 is for, or NULL. */
static const struct installed_framework *user_of(struct arena *arena, const struct python_env *env,
                                                 const struct record *dist)
{
    /* From CUDA 13 on, most of NVIDIA's names have no suffix. */
    const char *cuda = str_matches_any("*-cu[0-9][0-9]", dist->name)
                           ? tag_cuda(arena, strrchr(dist->name, '-'))
                           : NULL;
    FOR_EACH (wheel, &env->frameworks)
        if (package_is_framework(wheel->package) && wheel->cuda &&
            (cuda ? version_starts(wheel->cuda, cuda) : version_part(wheel->cuda, 0) >= 13))
            return wheel;
    return NULL;
}

static const char *overwriting(struct arena *arena, const struct overlap *overlap)
{
    return str_format(arena, "%s has overwritten %s of %s", dist_title(arena, overlap->winner),
                      str_printable(arena, path_name(overlap->file)),
                      dist_title(arena, overlap->loser));
}

static void check_libraries_of(struct doctor *doctor, struct interpreter *interpreter,
                               const struct overlap *overlap)
{
    struct arena *arena = doctor->arena;
    const struct installed_framework *victim = user_of(arena, &interpreter->env, overlap->loser),
                                     *rival = user_of(arena, &interpreter->env, overlap->winner);
    if (!victim)
        return;
    const struct nvidia_library *library = nvidia_library(doctor, overlap->file);
    struct cure fix = {0};
    if (rival && rival != victim)
        fix.text =
            str_format(arena, "keep %s and %s in environments of their own, as each needs its copy",
                       package_title(victim->package), package_title(rival->package));
    else
        fix = cure_for(arena,
                       str_format(arena, "install %s again", dist_title(arena, overlap->loser)),
                       fix_reinstall_dist(doctor, interpreter, overlap->loser));
    struct dist_files files = dist_files(arena, overlap->winner, LIBRARY_NAMES);
    struct strlist libraries = {0};
    FOR_EACH (file, &files)
        strlist_push(arena, &libraries, file->path);
    doctor_suspect(
        doctor,
        (struct sighting){.cause = str_format(arena, "overwritten %s", overlap->loser->path),
                          .weight = WEIGHT_WARNING,
                          .code = library ? mismatch_code(library->package) : "mixed-cuda",
                          .message = str_format(arena, "%s, which is the one for %s",
                                                overwriting(arena, overlap),
                                                installed_title(arena, victim)),
                          .fix = fix,
                          .file = overlap->file},
        &libraries);
}

static bool is_for_cpu(struct doctor *doctor, const struct record *dist)
{
    struct distribution known;
    return distribution_lookup(doctor->arena, doctor->catalog, dist->name, &known) &&
           known.cpu_only;
}

static const struct installed_framework *
wheel_of(struct doctor *doctor, const struct python_env *env, const struct record *dist)
{
    struct distribution known;
    return distribution_lookup(doctor->arena, doctor->catalog, dist->name, &known)
               ? python_env_find(env, known.package)
               : NULL;
}

/* The one for GPUs; else the one for the framework's CUDA; else the one that came last. */
static const struct record *one_to_keep(struct doctor *doctor, const struct python_env *env,
                                        const struct overlap *overlap)
{
    struct arena *arena = doctor->arena;
    const struct record *winner = overlap->winner, *loser = overlap->loser;
    if (is_for_cpu(doctor, winner) != is_for_cpu(doctor, loser))
        return is_for_cpu(doctor, winner) ? loser : winner;
    const struct installed_framework *wheel = wheel_of(doctor, env, winner);
    if (wheel && wheel->cpu_only)
        return loser;
    const struct installed_framework *torch = python_env_named(env, "torch");
    const char *cuda = tag_cuda(arena, loser->name), *other = tag_cuda(arena, winner->name);
    return cuda && other && torch && torch->cuda &&
                   version_part(cuda, 0) == version_part(torch->cuda, 0) &&
                   version_part(other, 0) != version_part(cuda, 0)
               ? loser
               : winner;
}

static void check_wheels_of(struct doctor *doctor, struct interpreter *interpreter,
                            const struct overlap *overlap)
{
    struct arena *arena = doctor->arena;
    const struct record *kept = one_to_keep(doctor, &interpreter->env, overlap);
    if (kept == overlap->winner && !overlap->leaves_strays)
        return;
    const struct record *other = kept == overlap->winner ? overlap->loser : overlap->winner;
    const struct installed_framework *wheel = wheel_of(doctor, &interpreter->env, kept);
    /* Removing one takes away the files that they share. */
    struct cure again = fix_reinstall_dist(doctor, interpreter, kept);
    struct cure fix = again.text ? cure_then(arena,
                                             cure_uninstall(doctor_maker(doctor), &interpreter->env,
                                                            strlist_of(arena, other->name, NULL)),
                                             again)
                                 : again;
    doctor_report(
        doctor,
        (struct sighting){
            .cause = str_format(arena, "cpu %s", wheel ? wheel->dir : kept->path),
            .weight = WEIGHT_STOPS_LOADING,
            .code = kept == overlap->loser && is_for_cpu(doctor, other) ? "cpu-only-build"
                                                                        : "python-dependency",
            .message = str_format(
                arena, "%s: both are installed in one folder, and %s", overwriting(arena, overlap),
                overlap->leaves_strays ? "files of the two are mixed" : "only that one is left"),
            .fix = cure_for(arena,
                            str_format(arena, "remove %s, and install %s again",
                                       dist_title(arena, other), dist_title(arena, kept)),
                            fix),
            .file = overlap->file});
}

void check_overlaps(struct doctor *doctor, struct interpreter *interpreter)
{
    if (interpreter->overlaps_checked)
        return;
    interpreter->overlaps_checked = true;
    struct overlaps overlaps = overlaps_in(doctor->arena, doctor->catalog,
                                           interpreter_dists(&doctor->python, interpreter));
    FOR_EACH (overlap, &overlaps) {
        if (str_starts(overlap->winner->name, "nvidia-"))
            check_libraries_of(doctor, interpreter, overlap);
        else
            check_wheels_of(doctor, interpreter, overlap);
    }
}
