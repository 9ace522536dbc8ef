#include "doctor/fixes.h"

#include "base/env.h"
#include "base/path.h"
#include "base/quote.h"
#include "doctor/nvidia.h"
#include "python/naming.h"
#include "rules/candidate.h"
#include "shim/activation.h"
#include "shim/shim.h"

#include <unistd.h>

static bool brings_libraries(const struct interpreter *interpreter)
{
    return interpreter && interpreter->cuda_dirs.count;
}

/* A switch leaves the loader's path alone beside an environment with libraries of its own. */
static enum switch_purpose to_load(struct doctor *doctor, const struct specs *specs)
{
    bool names_bundler = false;
    FOR_EACH (spec, specs) {
        const struct build *build = package_is_framework(spec->package) && spec->clauses.count
                                        ? official_build(doctor->catalog, spec->package,
                                                         spec->clauses.items[0].version, NULL, NULL)
                                        : NULL;
        names_bundler |= build && build_bundles(build, PACKAGE_CUDA) && !spec->local;
    }
    return names_bundler || brings_libraries(interpreter_active(&doctor->python)) ? SWITCH_TO_LOAD
                                                                                  : SWITCH_TO_RUN;
}

struct cure fix_switch(struct doctor *doctor, const struct specs *specs)
{
    return cure_switch(doctor_maker(doctor), specs, to_load(doctor, specs));
}

struct cure fix_switch_to(struct doctor *doctor, const char *goal, const struct specs *specs)
{
    return cure_switch_for(doctor_maker(doctor), goal, specs, to_load(doctor, specs));
}

struct cure fix_compiler(struct doctor *doctor, const char *goal, const struct specs *specs)
{
    const struct package *package = catalog_package(doctor->catalog, "torch");
    const struct framework *torch =
        interpreter_framework(&doctor->python, interpreter_active(&doctor->python), package);
    if (torch && torch->installed->cuda && !specs_name(specs, package)) {
        struct specs both = builder_specs(doctor, torch);
        specs_extend(doctor->arena, &both, specs);
        struct cure cure = cure_switch(doctor_maker(doctor), &both, SWITCH_TO_COMPILE);
        if (cure.text)
            return cure_for(doctor->arena, goal, cure);
    }
    return cure_switch_for(doctor_maker(doctor), goal, specs, SWITCH_TO_COMPILE);
}

struct specs framework_specs(struct doctor *doctor, const struct framework *framework)
{
    struct arena *arena = doctor->arena;
    const struct installed_framework *installed = framework->installed;
    struct specs specs = {0};
    if (framework->build) {
        struct spec spec =
            spec_make(arena, installed->package, IS_PREFIX, framework->build->version, NULL);
        spec.local = framework->build->dist_local && !installed->brings_cuda;
        VEC_PUSH(arena, &specs, spec);
    }
    if (installed->cuda)
        VEC_PUSH(arena, &specs, cuda_range_spec(doctor, framework->cuda));
    return specs;
}

struct specs builder_specs(struct doctor *doctor, const struct framework *framework)
{
    struct specs specs = {0};
    if (!framework->build || !catalog_minors_mix(doctor->catalog, framework->installed->cuda))
        return framework_specs(doctor, framework);
    VEC_PUSH(doctor->arena, &specs,
             spec_make(doctor->arena, framework->installed->package, IS_EQUAL,
                       framework->build->version, framework->build->build));
    return specs;
}

bool in_active_shim(struct doctor *doctor, const char *path)
{
    const char *shim = env_value(&doctor->ctx->env, "CUDAENV_SHIM");
    return shim && path_within(path, shim);
}

bool in_stack_of(struct doctor *doctor, const struct interpreter *interpreter, const char *path)
{
    struct activation activation;
    struct shim shim;
    if (!in_active_shim(doctor, path) || activation_current(doctor->ctx, &activation, &shim) ||
        !str_eq(activation.python, interpreter->env.prefix))
        return false;
    FOR_EACH (wheel, &interpreter->env.frameworks)
        if (wheel->brings_cuda && !wheel->extends && !version_starts(shim.cuda, wheel->cuda))
            return false;
    return true;
}

static struct cure setting(struct arena *arena, const char *variable, const struct strlist *values)
{
    const char *line = values->count ? str_format(arena, "export %s=%s", variable,
                                                  sh_quote(arena, strlist_join(arena, values, ":")))
                                     : str_format(arena, "unset %s", variable);
    return cure_of_lines(arena, strlist_of(arena, line, NULL));
}

struct cure fix_drop_library_dir(struct doctor *doctor, const char *dir)
{
    struct arena *arena = doctor->arena;
    struct shim shim;
    if (in_active_shim(doctor, dir) && str_eq(path_name(dir), "lib64") &&
        !shim_read(arena, path_parent(arena, dir), &shim)) {
        struct spec toolkit = spec_make(arena, PACKAGE_CUDA, IS_PREFIX, shim.cuda, NULL);
        return cure_for(
            arena, "switch again, and leave the libraries to this environment",
            cure_switch_exactly(doctor_maker(doctor), &(struct specs){&toolkit, 1, 1}, "never"));
    }
    struct strlist kept = {0};
    const char *real = path_real(arena, dir);
    FOR_EACH (entry, &doctor->loader.library_dirs)
        if (!str_eq(*entry, ".") && !str_eq(path_real(arena, *entry), real))
            strlist_push(arena, &kept, *entry);
    return cure_for(arena,
                    str_format(arena, "take %s off LD_LIBRARY_PATH", str_printable(arena, dir)),
                    setting(arena, "LD_LIBRARY_PATH", &kept));
}

struct cure fix_add_library_dirs(struct doctor *doctor, const struct strlist *dirs)
{
    struct arena *arena = doctor->arena;
    const char *line =
        str_format(arena, "export LD_LIBRARY_PATH=%s\"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\"",
                   sh_quote(arena, strlist_join(arena, dirs, ":")));
    return cure_of_lines(arena, strlist_of(arena, line, NULL));
}

struct cure fix_drop_preload(struct doctor *doctor, const char *path)
{
    struct arena *arena = doctor->arena;
    struct strlist kept = {0};
    FOR_EACH (entry, &doctor->loader.preload)
        if (!str_eq(path_name(*entry), path_name(path)))
            strlist_push(arena, &kept, *entry);
    return cure_for(arena,
                    str_format(arena, "take %s out of LD_PRELOAD", str_printable(arena, path)),
                    setting(arena, "LD_PRELOAD", &kept));
}

struct cure fix_set_aside(struct doctor *doctor, const char *path)
{
    struct arena *arena = doctor->arena;
    path = path_absolute(arena, path);
    const char *aside = str_format(arena, "%s" SET_ASIDE_SUFFIX, path);
    struct strlist words = strlist_of(arena, "mv", path, aside, NULL);
    struct cure cure = cure_of_lines(arena, strlist_of(arena, sh_join(arena, &words), NULL));
    return access(path_parent(arena, path), W_OK) == 0 && !path_exists(aside) ? cure
                                                                              : in_words(cure.text);
}
