#include "sync/builds.h"

#include "base/env.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "ops/clean.h"
#include "sync/arguments.h"
#include "sync/build_failures.h"
#include "sync/candidates.h"
#include "sync/complaints.h"
#include "sync/wheels.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

enum { GIB_PER_JOB = 4 };

#define TARGETS "TORCH_CUDA_ARCH_LIST"

struct job {
    struct sync *sync;
    struct arena *arena;
    const struct attempt *attempt;
    const struct source_package *source;
    const struct switch_plan *toolkit; /* NULL if it is built without one. */
    struct uv uv;
    const char *stack, *targets; /* What the result is tied to. */
};

/* ninja would start a compiler on every core of a login node, and each takes gigabytes. */
static long job_limit(void)
{
    cpu_set_t cpus;
    long cores = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1,
         room = sysconf(_SC_PHYS_PAGES) / ((1L << 30) / sysconf(_SC_PAGESIZE)) / GIB_PER_JOB;
    return room < 1 ? 1 : room < cores ? room : cores;
}

static void set_default(struct job *job, const char *name, const char *value)
{
    if (!env_value(&job->sync->ctx->user_env, name))
        env_set(job->arena, &job->uv.env, name, value);
}

static void describe_stack(struct job *job)
{
    struct buf stack = {.arena = job->arena};
    if (job->source->needs->environment)
        FOR_EACH (item, &job->attempt->stack->packages)
            if (package_is_framework(item->package))
                buf_format(&stack, "%s %s %s, ", item->package->name, item->version, item->build);
    if (job->toolkit)
        buf_format(&stack, "CUDA %s, GCC %s, ", job->toolkit->shim.cuda, job->toolkit->shim.gcc);
    buf_format(&stack, "Python %s", job->attempt->series);
    job->stack = buf_text(&stack);
}

static void prepare(struct job *job)
{
    struct arena *arena = job->arena;
    job->uv = job->sync->uv;
    job->uv.env = env_copy(arena, &job->uv.env);
    describe_stack(job);
    set_default(job, "MAX_JOBS", str_format(arena, "%ld", job_limit()));
    job->targets = "";
    if (!job->toolkit)
        return;
    changes_apply(arena, &job->toolkit->changes, &job->uv.env);
    env_set(arena, &job->uv.env, "CUDAENV_BUILDING", "1");
    set_default(job, "FORCE_CUDA", "1");
    if (job->source->delivery)
        FOR_EACH (setting, &job->source->delivery->build_variables)
            set_default(job, str_slice(arena, *setting, strcspn(*setting, "=")),
                        str_after(*setting, "="));
    if (env_value(&job->uv.env, TARGETS))
        job->targets = env_value(&job->uv.env, TARGETS);
}

/* A node with no GPU asks for every target, which is no reason to redo a build for the
 * right ones. */
static bool serves_targets(const struct job *job, const char *built)
{
    bool is_asked = env_value(&job->sync->ctx->user_env, TARGETS);
    FOR_EACH (host, &job->sync->request.hosts)
        is_asked = is_asked || host->gpus.count;
    struct strlist wanted = str_split(job->arena, job->targets, "; "),
                   present = str_split(job->arena, built, "; ");
    FOR_EACH (target, &wanted)
        if (is_asked && !strlist_has(&present, *target))
            return false;
    return true;
}

static const char *folder_stamp(const struct job *job)
{
    const char *dir = job->source->dir;
    return dir ? source_folder_stamp(job->arena, dir) : "";
}

static struct strlist install_command(const struct job *job, const char *verb)
{
    struct strlist argv = uv_command(&job->uv, verb);
    uv_add(&job->uv, &argv, "--python", venv_python(job->arena, &job->sync->venv));
    strlist_push(job->arena, &argv, "--color=never");
    return argv;
}

static struct error *install_tools(const struct job *job)
{
    struct strlist argv = install_command(job, "pip install"),
                   tools = strlist_of(job->arena, "setuptools", "wheel", "packaging", NULL);
    if (job->source->needs->headers)
        strlist_push(job->arena, &tools, "ninja");
    /* Older ones cannot make an editable wheel. */
    if (str_starts(job->source->line, "-e "))
        strlist_push(job->arena, &tools, "setuptools>=64");
    strlist_extend(job->arena, &tools, &job->source->needs->tools);
    TRY(uv_add_lines(&job->uv, &argv, "--requirements", &tools));
    TRY(orders_add_to(job->sync, &job->attempt->orders, NULL, &argv));
    struct process_result result;
    TRY(uv_run_cached_first(&job->uv, argv, false, &result));
    return result.succeeded ? NULL
                            : uv_failure(job->arena,
                                         str_format(job->arena, "cannot get what %s is built with",
                                                    job->source->title),
                                         &result);
}

/* uv would hand out a wheel that was built for another stack. setuptools would reuse the objects in
 * a folder's build/, so it is sent elsewhere. */
static struct error *keep_stacks_apart(struct job *job, struct strlist *argv)
{
    struct arena *arena = job->arena;
    const char *key = str_format(arena, "%s %s", job->stack, job->targets);
    const char *cache = context_writable(
        job->sync->ctx, path_join(arena, WHEEL_CACHES, content_name(arena, key, strlen(key))));
    uv_add(&job->uv, argv, "--cache-dir", cache);
    /* It also tells `clean` that the cache is in use. */
    TRY(file_replace(arena, path_join(arena, cache, "stack.txt"), key, strlen(key)));
    if (!job->source->dir)
        return NULL;
    const char *title = job->source->title,
               *base = path_join(arena, job->uv.scratch, content_name(arena, title, strlen(title))),
               *path = str_format(arena, "%s.cfg", base),
               *text = str_format(arena, "[build]\nbuild_base = %s\n[build_ext]\nforce = 1\n",
                                  str_replace(arena, base, "%", "%%"));
    set_default(job, "DIST_EXTRA_CONFIG", path);
    strlist_push(arena, argv, "--refresh");
    return file_replace(arena, path, text, strlen(text));
}

static struct error *run_build(struct job *job, struct process_result *result)
{
    struct arena *arena = job->arena;
    const struct source_package *source = job->source;
    struct strlist argv = install_command(job, "pip install");
    if (source->needs->environment)
        TRY(install_tools(job));
    /* What a row compiles may be a part with a name of its own. */
    if (source->needs->environment && source->name && !source->delivery)
        uv_add(&job->uv, &argv, "--no-build-isolation-package", source->name);
    else if (source->needs->environment)
        strlist_push(arena, &argv, "--no-build-isolation");
    if (source->needs->framework || source->delivery || job->toolkit)
        TRY(keep_stacks_apart(job, &argv));
    if (source->version) {
        struct strlist checked =
            strlist_of(arena, line_with_checksums(job->sync, source->name, source->line), NULL);
        TRY(uv_add_lines(&job->uv, &argv, "--requirements", &checked));
    }
    if (source->delivery)
        FOR_EACH (option, &source->delivery->options)
            if (!str_matches_any("--no-build-isolation --no-cache-dir --only-binary*", *option))
                strlist_push(arena, &argv, *option);
    TRY(orders_add_to(job->sync, &job->attempt->orders, source, &argv));
    return uv_run(&job->uv, &argv, result);
}

/* uv lists each as " + name==version", with " (from ADDRESS)" after one that has its own. */
static const char *name_installed(struct arena *arena, const char *report)
{
    struct strlist lines = str_split(arena, report, "\n");
    FOR_EACH (line, &lines)
        if (str_matches_any("?[+~]?*[(]from*", *line))
            return requirement_distribution(arena, *line + strlen(" + "));
    return NULL;
}

static void record_build(const struct job *job, const json_t *before, const json_t *earlier,
                         const char *report)
{
    struct arena *arena = job->arena;
    struct venv_record *record = &job->sync->venv.record;
    const char *own = job->source->name ? job->source->name : name_installed(arena, report), *name;
    own = own ? own : json_get_text(earlier, "name");
    struct strlist brought = json_get_texts(arena, earlier, "brought");
    json_t *version, *after = venv_installed(arena, &job->sync->venv);
    json_object_foreach(after, name, version)
    {
        if (json_equal(version, json_object_get(before, name)))
            continue;
        json_object_set(record->packages, name, version);
        if (!str_eq(name, own))
            strlist_add_new(arena, &brought, name);
    }
    json_t *built =
        json_record("name", own, "line", job->source->line, "stack", job->stack, "targets",
                    job->targets, "dir", job->source->dir, "stamp", folder_stamp(job), NULL);
    json_object_set_new(built, "has_row", json_boolean(job->source->delivery));
    json_object_set_new(built, "brought", json_texts(&brought));
    json_object_set_new(built, "needs", source_needs_json(job->source->needs));
    json_object_set_new(record->sources, job->source->title, built);
}

static struct error *failed(const struct job *job, const struct process_result *result)
{
    struct arena *arena = job->arena;
    struct error *error =
        source_failure(job->sync, job->source->title, job->attempt->series, result);
    const char *log = path_join(arena, job->sync->venv.dir, "cudaenv-build.log");
    if (!error->hint && !file_replace(arena, log, result->err, strlen(result->err)))
        error_hint(arena, error, "the whole output is in %s; cudaenv explain reads such logs", log);
    return error;
}

static bool is_current(const struct job *job, const json_t *built, const json_t *installed)
{
    const char *name = json_get_text(built, "name");
    return name && json_object_get(installed, name) &&
           str_eq(json_get_text(built, "stack"), job->stack) &&
           str_eq(json_get_text(built, "line"), job->source->line) &&
           str_eq(json_get_text(built, "stamp"), folder_stamp(job)) &&
           serves_targets(job, json_get_text(built, "targets"));
}

static struct error *build(struct job *job, bool *plans_again)
{
    struct sync *sync = job->sync;
    const struct source_package *source = job->source;
    json_t *earlier = json_incref(json_object_get(sync->venv.record.sources, source->title)),
           *before = venv_installed(job->arena, &sync->venv);
    prepare(job);
    bool is_built = is_current(job, earlier, before);
    if (is_built && source->version)
        return NULL;
    const char *name = source->name ? source->name : json_get_text(earlier, "name");
    if (!is_built && name && json_object_get(before, name)) {
        struct strlist argv = install_command(job, "pip uninstall");
        strlist_push(job->arena, &argv, name);
        TRY(uv_must_run(&job->uv, &argv, str_format(job->arena, "cannot remove the old %s", name)));
        json_object_del(before, name);
    }
    if (is_built) {
        /* Only its dependencies are looked at. */
        struct source_package installed = *source;
        struct strlist argv = install_command(job, "pip install");
        installed.line = name;
        TRY(orders_add_to(sync, &job->attempt->orders, &installed, &argv));
        struct process_result result;
        TRY(uv_run_cached_first(&job->uv, argv, false, &result));
        if (!result.succeeded)
            return uv_failure(job->arena, str_format(job->arena, "cannot get what %s needs", name),
                              &result);
        job->targets = json_get_text(earlier, "targets");
        record_build(job, before, earlier, "");
        return NULL;
    }
    sync->installer.report(str_format(job->arena, "Building %s for %s%s%s",
                                      source_label(job->arena, source->title), job->stack,
                                      *job->targets ? ", targets " : "", job->targets));
    for (;;) {
        struct process_result result;
        struct source_needs planned = *source->needs;
        TRY(run_build(job, &result));
        if (result.succeeded) {
            describe_stack(job);
            record_build(job, before, earlier, result.err);
            return NULL;
        }
        *plans_again =
            request_older_standard(sync, job->attempt->stack, source->needs->framework, result.err);
        if (*plans_again)
            return NULL;
        if (uv_met_outage(result.err) || !source_learn(sync, source, result.err))
            return failed(job, &result);
        *plans_again = planned.toolkit != source->needs->toolkit ||
                       planned.headers != source->needs->headers ||
                       planned.framework != source->needs->framework;
        if (*plans_again)
            return NULL;
    }
}

/* A folder of the project may import the others as it is built, so those come last. */
struct error *builds_run(struct sync *sync, const struct attempt *attempt,
                         const struct switch_plan *toolkit, bool *plans_again)
{
    enum { PLAIN, EXTENSIONS, FOLDERS, TURNS };
    bool compiles = toolkit->stack && !toolkit->shim.no_nvcc;
    for (int turn = 0; turn < TURNS; turn++) {
        FOR_EACH (source, &attempt->orders.sources) {
            if (turn != (source->dir                                    ? FOLDERS
                         : source->version && !source->needs->framework ? PLAIN
                                                                        : EXTENSIONS) ||
                *plans_again)
                continue;
            if (source->needs->has_kernels && !compiles)
                return error_new(sync->arena, ERROR_REFUSED, "cannot build %s: %s", source->title,
                                 toolkit->stack ? toolkit->shim.no_nvcc : "no toolkit is on disk");
            struct job job = {sync, sync->arena, attempt, source,
                              .toolkit = source->needs->toolkit && compiles ? toolkit : NULL};
            TRY(build(&job, plans_again));
            TRY(venv_save(sync->arena, &sync->venv, PROGRESS_INSTALLING));
        }
    }
    return NULL;
}
