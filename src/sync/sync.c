#include "sync/sync.h"

#include "base/env.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "install/download.h"
#include "store/store.h"
#include "sync/binding.h"
#include "sync/builds.h"
#include "sync/choose.h"
#include "sync/locking.h"
#include "sync/proof.h"
#include "sync/survey.h"
#include "sync/wheels.h"

#include <string.h>

enum { MOST_IMPORTS = 60 };

static void add_file(struct buf *text, const char *path)
{
    const char *content = file_head(text->arena, path, FILE_LIMIT_BYTES);
    buf_format(text, "%s\n", content ? content_name(text->arena, content, strlen(content)) : "-");
}

/* Of `project`, and all else that decides the result. */
static const char *digest_with(const struct sync *sync, const char *project)
{
    struct arena *arena = sync->arena;
    struct buf text = {.arena = arena};
    const char *targets = env_value(&sync->ctx->user_env, "TORCH_CUDA_ARCH_LIST");
    buf_format(&text, "%s\n%d %s\n", project, sync->locked, targets ? targets : "");
    FOR_EACH (host, &sync->request.hosts) {
        buf_format(&text, "%s %s %s", host->driver ? host->driver : "-",
                   host->glibc ? host->glibc : "-", host->arch ? host->arch : "-");
        FOR_EACH (gpu, &host->gpus)
            buf_format(&text, " %d", gpu->sm);
    }
    const char *title;
    json_t *built;
    json_object_foreach(sync->venv.record.sources, title, built)
    {
        if (json_get_text(built, "dir"))
            buf_add(&text, source_folder_stamp(arena, json_get_text(built, "dir")));
    }
    add_file(&text, PYTHON_VERSION_FILE);
    add_file(&text, sync->locked ? lock_find(arena, ".") : LOCK_FILE);
    return content_name(arena, text.data, text.length);
}

static const char *request_digest(const struct sync *sync)
{
    struct arena *arena = sync->arena;
    struct buf text = {.arena = arena};
    struct strlist specs = specs_texts(arena, &sync->request.specs);
    buf_format(&text, "%s\n%s\n", strlist_join(arena, &specs, " "),
               strlist_join(arena, &sync->project.uv.arguments, " "));
    FOR_EACH (line, &sync->project.dependencies)
        buf_format(&text, "%s\n", line->text ? line->text : "");
    FOR_EACH (file, &sync->project.files)
        add_file(&text, *file);
    return digest_with(sync, text.data);
}

bool sync_is_current(const struct sync *sync, bool by_stamps)
{
    const struct venv *venv = &sync->venv;
    if (venv->record.progress != PROGRESS_DONE || venv_replaces_another(venv) ||
        !venv_is_usable(sync->arena, venv, venv->record.interpreter))
        return false;
    FOR_EACH (part, &venv->record.parts)
        if (!path_exists(*part))
            return false;
    return (by_stamps ? sync->stamps && str_eq(venv->record.stamps, digest_with(sync, sync->stamps))
                      : str_eq(venv->record.request, request_digest(sync))) &&
           str_eq(venv->record.contents, venv_contents(sync->arena, venv));
}

void sync_start(struct sync *sync, const char *scratch)
{
    struct python own;
    const char *interpreter = sync->venv.record.interpreter;
    sync->uv =
        uv_open(sync->ctx, scratch, !project_has_option(&sync->project, "--index-url* --no-index"));
    /* The environment's own comes first, so that it can stay. */
    struct pythons found = pythons_find(sync->ctx);
    sync->pythons = (struct pythons){0};
    if (interpreter && python_inspect(sync->arena, interpreter, &own))
        VEC_PUSH(sync->arena, &sync->pythons, own);
    FOR_EACH (python, &found)
        VEC_PUSH(sync->arena, &sync->pythons, *python);
}

static struct error *plan_tools(struct sync *sync, struct sync_plan *plan)
{
    struct tool tool;
    if (!sync->uv.program)
        TRY(tool_plan_uv(&sync->installer, &tool));
    else if (!plan->python)
        TRY(tool_plan_python(&sync->installer, &sync->uv, plan->attempt.series, &tool));
    else
        return NULL;
    VEC_PUSH(sync->arena, &plan->tools, tool);
    return NULL;
}

/* A maker's page gives no sizes, and its wheels are most of the download. */
static struct resolved measured(const struct sync *sync, const struct attempt *attempt,
                                struct resolved package)
{
    struct recipe_file file = {.name = package.name, .url = package.url};
    if (!package.bytes && str_starts(package.url, "http") &&
        pins_find(&attempt->orders.pins, package.name) && !download_measure(sync->ctx, &file))
        package.bytes = file.size;
    return package;
}

struct error *sync_plan(struct sync *sync, struct sync_plan *plan)
{
    struct arena *arena = sync->arena;
    struct attempt *attempt = &plan->attempt;
    *plan = (struct sync_plan){0};
    if (sync->uv.program && !sync->has_planned)
        sync->installer.report("Resolving with uv");
    sync->has_planned = sync->uv.program;
    TRY(sync_choose(sync, attempt, &plan->refusal));
    if (plan->refusal.summary)
        return NULL;
    TRY(locking_check(sync, attempt));
    plan->python = attempt_python(sync, attempt);
    plan->keeps_venv = plan->python && venv_is_usable(arena, &sync->venv, plan->python->program);
    TRY(plan_tools(sync, plan));
    if (attempt->stack && attempt->is_resolved)
        TRY(toolkit_plan(sync, attempt, &plan->toolkit));
    const json_t *installed = plan->keeps_venv ? venv_installed(arena, &sync->venv) : NULL;
    FOR_EACH (package, &attempt->packages)
        if (!wheel_is_installed(sync, attempt, installed, package))
            VEC_PUSH(arena, &plan->fresh, measured(sync, attempt, *package));
    FOR_EACH (name, &attempt->lacking)
        notes_add(arena, &attempt->notes, "source-build",
                  "%s has no wheel for any Python that suits, so it is built from source", *name);
    return NULL;
}

struct error *sync_fetch_tools(struct sync *sync, const struct sync_plan *plan)
{
    FOR_EACH (tool, &plan->tools) {
        TRY(tool_fetch(&sync->installer, &sync->uv, tool));
        sync_start(sync, sync->uv.scratch);
        if (tool->series ? !pythons_best(&sync->pythons, tool->series, true) : !sync->uv.program)
            return error_new(sync->arena, ERROR_SYSTEM, "%s was fetched into %s, but does not work",
                             tool->title, tool->folder);
    }
    return NULL;
}

static struct error *bind_stack(struct sync *sync, struct sync_plan *plan,
                                struct switch_plan *toolkit)
{
    TRY(toolkit_switch(sync, &plan->attempt, toolkit));
    sync->venv.record.parts = (struct strlist){0};
    if (toolkit->stack) {
        strlist_push(sync->arena, &sync->venv.record.parts, toolkit->shim.dir);
        strlist_extend(sync->arena, &sync->venv.record.parts, &toolkit->shim.parts);
    }
    return binding_write(sync, &plan->attempt, toolkit);
}

/* What a source brought along came from PyPI, whatever the stack. Says whether there was any. */
static bool find_late_wheels(struct sync *sync, const struct attempt *attempt)
{
    struct venv_record *record = &sync->venv.record;
    const char *name;
    json_t *version;
    bool any = false;
    json_object_foreach(record->packages, name, version)
    {
        const struct package *wheel = resolved_find(&attempt->packages, name)
                                          ? NULL
                                          : wheel_pulled_in(sync, &attempt->stack->specs, name);
        const char *release = json_is_string(version) ? json_string_value(version) : "";
        if (wheel && strlist_add_new(sync->arena, &record->late,
                                     str_format(sync->arena, "%s==%.*s", package_name(wheel),
                                                (int)strcspn(release, "+"), release)))
            any = true;
    }
    return any;
}

static void forget_unwanted_sources(struct sync *sync, const struct attempt *attempt)
{
    json_t *kept = json_object();
    FOR_EACH (source, &attempt->orders.sources)
        if (json_object_get(sync->venv.record.sources, source->title))
            json_object_set(kept, source->title,
                            json_object_get(sync->venv.record.sources, source->title));
    sync->venv.record.sources = kept;
    if (!attempt->orders.sources.count)
        sync->venv.record.late = (struct strlist){0};
}

struct error *sync_install(struct sync *sync, struct sync_plan *plan, bool *plans_again)
{
    struct arena *arena = sync->arena;
    struct venv *venv = &sync->venv;
    struct attempt *attempt = &plan->attempt;
    if (plan->toolkit.install.steps.count) {
        TRY(install_run(&sync->installer, &plan->toolkit.install));
        sync->request.installations = (struct installations){0};
        TRY(store_discover(sync->ctx, sync->catalog, &sync->request.installations));
        /* A lock may name only some of the parts. */
        TRY(toolkit_plan(sync, attempt, &plan->toolkit));
        *plans_again = plan->toolkit.install.steps.count;
        if (*plans_again)
            return NULL;
    }
    bool was_interrupted = plan->keeps_venv && venv->record.progress == PROGRESS_INSTALLING;
    if (!plan->keeps_venv)
        TRY(venv_make(&sync->uv, venv, plan->python->program));
    venv->record.typed = specs_texts(arena, &sync->typed);
    venv->record.stack = specs_texts(arena, &attempt->stack->specs);
    if (plan->fresh.count)
        sync->installer.report("Installing the wheels");
    TRY(wheels_install(sync, attempt, was_interrupted));
    forget_unwanted_sources(sync, attempt);
    struct switch_plan toolkit;
    TRY(bind_stack(sync, plan, &toolkit));
    struct error *error = builds_run(sync, attempt, &toolkit, plans_again);
    if (error && error->kind != ERROR_REFUSED)
        return error;
    *plans_again = !error && (find_late_wheels(sync, attempt) || *plans_again);
    /* Until the proof holds it counts as unfinished, so that a run after a failed one
     * repairs it. */
    if (!error && !*plans_again)
        return NULL;
    struct error *unsaved = venv_save(arena, venv, PROGRESS_INSTALLED);
    return error ? error : unsaved;
}

/* A longer list is of a whole environment, with much that was never meant to be imported. */
static struct strlist ordinary_requirements(const struct sync *sync)
{
    struct strlist names = {0};
    FOR_EACH (line, &sync->project.dependencies)
        if (!line->constraint && names.count <= MOST_IMPORTS && line_is_ordinary(sync, line))
            strlist_add_new(sync->arena, &names, line->name);
    return names.count <= MOST_IMPORTS ? names : (struct strlist){0};
}

struct verification sync_prove(struct sync *sync, struct notes *notes)
{
    struct python_env python = {.prefix = sync->venv.dir};
    python_env_read(sync->ctx, sync->catalog, sync->venv.dir, &python);
    struct strlist env = env_copy(sync->arena, &sync->ctx->user_env);
    /* The environment is to work by itself. */
    env_set(sync->arena, &env, "PYTHONPATH", NULL);
    env_set(sync->arena, &env, "PYTHONHOME", NULL);
    struct verification proof = proof_run(sync->ctx, sync->catalog, &python, &env);
    struct strlist names = ordinary_requirements(sync);
    if (notes && proof.outcome != OUTCOME_FAILED)
        proof_import(sync->ctx, venv_python(sync->arena, &sync->venv), &env, &names, notes);
    return proof;
}

struct error *sync_settle(struct sync *sync, struct sync_plan *plan)
{
    struct arena *arena = sync->arena;
    if (venv_replaces_another(&sync->venv)) {
        const char *kept;
        struct switch_plan toolkit;
        TRY(venv_take_place(arena, &sync->venv, &kept));
        notes_add(arena, &plan->attempt.notes, "venv-replaced",
                  "the earlier environment is kept as %s", kept);
        TRY(bind_stack(sync, plan, &toolkit));
    }
    struct error *error = locking_write(sync, &plan->attempt);
    if (error)
        notes_add(arena, &plan->attempt.notes, "lock-kept", "%s", error_text(arena, error));
    return NULL;
}

struct error *sync_remember(struct sync *sync, json_t *answer)
{
    struct venv_record *record = &sync->venv.record;
    record->request = request_digest(sync);
    record->stamps = sync->stamps ? digest_with(sync, sync->stamps) : NULL;
    record->files = sync->project.files;
    record->contents = venv_contents(sync->arena, &sync->venv);
    record->answer = answer;
    return venv_save(sync->arena, &sync->venv, PROGRESS_DONE);
}
