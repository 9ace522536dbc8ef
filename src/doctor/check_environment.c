#include "doctor/check_environment.h"

#include "base/path.h"
#include "doctor/check_builder.h"
#include "doctor/check_opened.h"
#include "doctor/check_packages.h"
#include "doctor/examine.h"
#include "doctor/fixes.h"
#include "doctor/nvidia.h"
#include "doctor/package_fixes.h"
#include "python/fit.h"

static void check_cpu_build(struct doctor *doctor, const struct interpreter *interpreter,
                            const struct framework *framework)
{
    struct arena *arena = doctor->arena;
    bool any_gpu_build = false;
    FOR_EACH (other, &interpreter->env.frameworks)
        any_gpu_build |= other->cuda && !other->extends;
    doctor_report(
        doctor,
        (struct sighting){
            .cause = str_format(arena, "cpu %s", framework->installed->dir),
            .weight = doctor_has_gpu(doctor) && !any_gpu_build ? WEIGHT_ERROR : WEIGHT_WARNING,
            .code = "cpu-only-build",
            .message = str_format(arena, "this %s is a build for the CPU only, and will use no GPU",
                                  framework->title),
            .fix = fix_gpu_build(doctor, framework),
            .file = framework->installed->dir});
}

/* A wrong release may still load, and its symbols will show it if it does not. */
static enum weight misfit_weight(const struct installed_framework *wheel,
                                 const struct misfit *misfit)
{
    if (misfit->kind != MISFIT_CUDA)
        return WEIGHT_WARNING;
    /* torchaudio refuses another minor too; torchvision has done so in some releases. */
    return version_part(wheel->cuda, 0) == version_part(misfit->other->cuda, 0) &&
                   !package_is(wheel->package, "torchaudio")
               ? WEIGHT_WARNING
               : WEIGHT_STOPS_LOADING;
}

static struct cure fix_misfit(struct doctor *doctor, struct interpreter *interpreter,
                              const struct installed_framework *wheel, const struct misfit *misfit)
{
    struct arena *arena = doctor->arena;
    if (misfit->kind == MISFIT_ABSENT)
        return cure_for(arena,
                        str_format(arena, "install %s", package_name(misfit->needed->package)),
                        cure_extension_build(doctor_maker(doctor), &interpreter->env, wheel));
    const struct installed_framework *other = misfit->other;
    const char *target = installed_title(arena, other);
    if (misfit->kind == MISFIT_CUDA)
        target = str_format(arena, "%s and CUDA %s", target, other->cuda);
    return fix_extension(doctor, interpreter, owner_of_wheel(doctor, interpreter, wheel),
                         wheel->extends, (struct target){.text = target});
}

/* Where no GPU is to be seen, as on a login node, many build without their kernels and
 * say nothing. */
static void check_cpu_extension(struct doctor *doctor, struct interpreter *interpreter,
                                const struct installed_framework *wheel)
{
    struct arena *arena = doctor->arena;
    const struct installed_framework *framework =
        python_env_find(&interpreter->env, wheel->extends);
    if (!framework || !framework->cuda)
        return;
    struct target target = {.text = str_format(arena, "CUDA %s", framework->cuda),
                            .keeps_framework = true};
    doctor_report(
        doctor,
        (struct sighting){
            .cause = str_format(arena, "abi %s", wheel->dir),
            .weight = WEIGHT_WARNING,
            .code = "cpu-only-build",
            .message = str_format(
                arena, "%s was built without CUDA, unlike %s, so its operators fail on a GPU",
                installed_title(arena, wheel), installed_title(arena, framework)),
            .fix = fix_extension(doctor, interpreter, owner_of_wheel(doctor, interpreter, wheel),
                                 wheel->extends, target),
            .file = wheel->dir});
}

static void check_fit(struct doctor *doctor, struct interpreter *interpreter,
                      const struct installed_framework *wheel)
{
    struct arena *arena = doctor->arena;
    struct misfit misfit = misfit_of(arena, doctor->catalog, &interpreter->env, wheel);
    if (misfit.kind == FITS && wheel->cpu_only)
        check_cpu_extension(doctor, interpreter, wheel);
    if (misfit.kind == FITS)
        return;
    struct sighting sighting = {.cause = str_format(arena, "abi %s", wheel->dir),
                                .weight = misfit_weight(wheel, &misfit),
                                .code = misfit.kind == MISFIT_CUDA ? "toolkit-mismatch"
                                                                   : "framework-abi",
                                .message = misfit_text(arena, wheel, &misfit),
                                .file = wheel->dir};
    sighting.fix = fix_misfit(doctor, interpreter, wheel, &misfit);
    doctor_report(doctor, sighting);
}

static void check_override(struct doctor *doctor, const char *dir, const char *own_dir,
                           const char *name)
{
    struct arena *arena = doctor->arena;
    const char *path = path_join(arena, dir, name), *own_path = path_join(arena, own_dir, name);
    const struct elf_file *other = loader_file(&doctor->loader, path);
    const struct elf_file *own = other ? loader_file(&doctor->loader, own_path) : NULL;
    if (!own || !nvidia_library(doctor, name) || same_library(own, other))
        return;
    doctor_report(
        doctor,
        (struct sighting){
            .cause = str_format(arena, "shadow %s", path_real(arena, dir)),
            .weight = WEIGHT_WARNING,
            .code = "mixed-cuda",
            .message = str_format(
                arena,
                "%s puts %s ahead of this environment's own %s, for whatever opens it by name",
                in_active_shim(doctor, dir) ? "the active stack's LD_LIBRARY_PATH"
                                            : "LD_LIBRARY_PATH",
                str_printable(arena, path), str_printable(arena, own_path)),
            .fix = fix_drop_library_dir(doctor, dir),
            .file = path});
}

/* A framework may get its own copies, and another package, imported before it, the others. */
static void check_overrides(struct doctor *doctor, const struct interpreter *interpreter)
{
    FOR_EACH (dir, &doctor->loader.library_dirs) {
        if (in_stack_of(doctor, interpreter, *dir))
            continue;
        FOR_EACH (own_dir, &interpreter->cuda_dirs) {
            /* conda's files have an RPATH, which wins, so only our own mistake is worth a word. */
            if (!str_after(*own_dir, "/nvidia/") && !in_active_shim(doctor, *dir))
                continue;
            struct strlist names = dir_names(doctor->arena, *own_dir, "lib*.so.*");
            FOR_EACH (name, &names)
                check_override(doctor, *dir, *own_dir, *name);
        }
    }
}

void check_environment(struct doctor *doctor, struct interpreter *interpreter)
{
    struct arena *arena = doctor->arena;
    struct strlist held = {0};
    const struct framework *torch = interpreter_framework(
        &doctor->python, interpreter, catalog_package(doctor->catalog, "torch"));
    check_overlaps(doctor, interpreter);
    check_dependencies(doctor, interpreter);
    FOR_EACH (installed, &interpreter->env.frameworks) {
        struct framework *framework =
            interpreter_framework(&doctor->python, interpreter, installed->package);
        strlist_push(arena, &held, framework_description(doctor, framework));
        check_fit(doctor, interpreter, installed);
        /* Its files are checked with the rest, in its framework's process. */
        if (installed->extends)
            continue;
        if (installed->cpu_only)
            check_cpu_build(doctor, interpreter, framework);
        examine_framework(doctor, interpreter, framework);
    }
    doctor_remark(doctor, "Python %s in %s: %s.", interpreter->env.python,
                  str_printable(arena, interpreter->env.prefix),
                  held.count ? strlist_prose(arena, &held, "and") : "no GPU framework");
    if (torch && torch->installed->cuda)
        check_extension_builder(doctor, torch);
    examine_environment_files(doctor, interpreter);
    check_ctranslate2(doctor, interpreter);
    check_bitsandbytes(doctor, interpreter);
    check_overrides(doctor, interpreter);
}
