#include "install/runfile.h"

#include "base/env.h"
#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "install/source.h"
#include "store/managed.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* The compiled installer writes here whatever TMPDIR says, and crashes if it may not. */
#define LOG_FILE "/tmp/cuda-installer.log"
#define XML_LIBRARY "libxml2.so.2"
#define PERL "/usr/bin/perl"

enum { NOBODY = 65534 };

/* Where the installer runs. */
struct site {
    uid_t user;
    const char *work; /* Its HOME and TMPDIR too, so that it leaves no menu entries or samples. */
    const char *runfile, *prefix;
    struct scratch detour; /* Holds all these, if the store cannot. */
};

/* The older installer is a Perl script, and has no such option. */
static bool is_compiled(const struct install_step *step)
{
    return str_matches_any("*--installpath=* *--defaultroot=*", step->runfile->runfile_options);
}

static bool nobody_exists(struct arena *arena)
{
    struct strlist map = str_split(arena, file_head(arena, "/proc/self/uid_map", 4096), " \n");
    for (size_t i = 0; i + 2 < map.count; i += 3) {
        long first = strtol(map.items[i], NULL, 10);
        if (first <= NOBODY && NOBODY - first < strtoll(map.items[i + 2], NULL, 10))
            return true;
    }
    return !map.count;
}

/* Given the right, the installer also makes /usr/local/cuda and files in /etc and /usr/share. So
 * root runs it as nobody, unless it is root only in a container that has no other user. */
static uid_t installer_user(struct arena *arena)
{
    return geteuid() == 0 && nobody_exists(arena) ? NOBODY : geteuid();
}

/* The installer passes its arguments through a shell again, unquoted. */
static bool is_plain(struct arena *arena, const char *path)
{
    return !path[strspn(str_lower(arena, path), "abcdefghijklmnopqrstuvwxyz0123456789/._+@-")];
}

/* Whether `user` can reach and run files below `path`, which need not exist yet. */
static bool is_usable(struct arena *arena, const char *path, uid_t user)
{
    if (!is_plain(arena, path))
        return false;
    while (!path_exists(path) && !str_eq(path, "/"))
        path = path_parent(arena, path);
    struct statvfs disk;
    const char *real = path_real(arena, path);
    if (!real || !is_plain(arena, real) || (statvfs(real, &disk) == 0 && (disk.f_flag & ST_NOEXEC)))
        return false;
    const char *const spellings[] = {path, real};
    for (size_t i = 0; user != geteuid() && i < COUNT_OF(spellings); i++) {
        struct stat status;
        for (const char *dir = spellings[i]; !str_eq(dir, "/"); dir = path_parent(arena, dir))
            if (stat(dir, &status) != 0 || !(status.st_mode & S_IXOTH))
                return false;
    }
    return true;
}

static struct error *make_detour(const struct context *ctx, uid_t user, struct scratch *detour)
{
    struct arena *arena = ctx->arena;
    TRY(scratch_make(ctx, detour));
    const char *parent = path_parent(arena, detour->path);
    if (is_usable(arena, parent, user))
        return chmod(detour->path, 0711) ? error_errno(arena, "cannot open %s", detour->path)
                                         : NULL;
    return error_hint(
        arena,
        error_new(arena, ERROR_SYSTEM, "NVIDIA's installer can work neither in %s nor in %s",
                  ctx->home, parent),
        "set TMPDIR to a folder with no space or quote in its path, where programs may run%s",
        user == geteuid() ? "" : " and that all users may enter");
}

static bool store_is_usable(const struct context *ctx, const struct install_step *step, uid_t user)
{
    return is_usable(ctx->arena, managed_path(ctx, step->folder), user) &&
           is_usable(ctx->arena, managed_downloads(ctx, step->folder), user);
}

static struct strlist installer_env(const struct context *ctx, const char *work)
{
    static const char *const in_work[] = {"HOME", "TMPDIR", "PERL5LIB"};
    /* With SUDO_USER it hands files to that user, and with DISPLAY it opens a terminal. */
    static const char *const unset[] = {"DISPLAY", "SUDO_USER", "XDG_DATA_HOME", "XDG_CONFIG_HOME"};
    struct strlist env = env_copy(ctx->arena, &ctx->user_env);
    for (size_t i = 0; i < COUNT_OF(in_work); i++)
        env_set(ctx->arena, &env, in_work[i], work);
    for (size_t i = 0; i < COUNT_OF(unset); i++)
        env_set(ctx->arena, &env, unset[i], NULL);
    /* 10.1's crashes in other locales. */
    env_set(ctx->arena, &env, "LANG", "C");
    env_set(ctx->arena, &env, "LC_ALL", "C");
    return env;
}

/* Asks the loader itself, which goes on without a library that it cannot preload, and says so. */
static struct error *check_xml_library(const struct context *ctx)
{
    struct arena *arena = ctx->arena;
    struct strlist env = installer_env(ctx, "/");
    env_set(arena, &env, "LD_PRELOAD", XML_LIBRARY);
    struct process_spec spec = {.argv = strlist_of(arena, "/bin/sh", "-c", ":", NULL), .env = &env};
    struct process_result result;
    TRY(process_run(arena, &spec, &result));
    if (result.succeeded && !strstr(result.err, XML_LIBRARY))
        return NULL;
    return error_hint(
        arena,
        error_new(arena, ERROR_SYSTEM,
                  "NVIDIA's installer needs " XML_LIBRARY ", which is missing"),
        "put a folder that has it on LD_LIBRARY_PATH; conda-forge's libxml2=2.13 does");
}

static struct error *check_log_file(struct arena *arena, uid_t user)
{
    struct stat status;
    if (lstat(LOG_FILE, &status) != 0 || (status.st_uid == user && S_ISREG(status.st_mode)))
        return NULL;
    return error_hint(arena,
                      error_new(arena, ERROR_SYSTEM,
                                "NVIDIA's installer must write " LOG_FILE ", which user %u owns",
                                status.st_uid),
                      "have that user or root remove it, or install from another machine");
}

static struct error *missing_program(struct arena *arena, const char *name)
{
    return error_new(arena, ERROR_SYSTEM, "NVIDIA's installer needs %s, which is missing", name);
}

struct error *runfile_check(const struct context *ctx, const struct install_step *step)
{
    static const char *const programs[] = {"tar", "gzip"};
    struct arena *arena = ctx->arena;
    uid_t user = installer_user(arena);
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        if (!path_search(arena, env_get(&ctx->user_env, "PATH"), programs[i]))
            return missing_program(arena, programs[i]);
    if (is_compiled(step)) {
        TRY(check_xml_library(ctx));
        TRY(check_log_file(arena, user));
    } else if (!path_is_program(PERL)) {
        return missing_program(arena, PERL);
    }
    AUTO_REMOVE struct scratch detour = {0};
    return store_is_usable(ctx, step, user) ? NULL : make_detour(ctx, user, &detour);
}

/* For the work that may have to cross file systems, or that covers a whole tree. */
static struct error *run_utility(const struct context *ctx, struct strlist argv)
{
    const char *name = argv.items[0];
    argv.items[0] = path_search(ctx->arena, "/usr/bin:/bin", name);
    if (!argv.items[0])
        return missing_program(ctx->arena, name);
    struct process_result result;
    TRY(process_run(ctx->arena, &(struct process_spec){.argv = argv, .env = &ctx->user_env},
                    &result));
    return result.succeeded ? NULL : source_program_failed(ctx->arena, name, &result);
}

static struct error *make_own_folder(struct arena *arena, const char *path, uid_t user)
{
    TRY(dir_make(arena, path));
    if (user != geteuid() && chown(path, user, user) != 0)
        return error_errno(arena, "cannot hand %s to user %u", path, user);
    return NULL;
}

static struct error *prepare_site(const struct context *ctx, const struct install_step *step,
                                  const char *downloads, const char *target, struct site *site)
{
    struct arena *arena = ctx->arena;
    const char *name = step->recipe.files.items[0].name, *file = path_join(arena, downloads, name);
    bool in_store = store_is_usable(ctx, step, site->user);
    if (!in_store)
        TRY(make_detour(ctx, site->user, &site->detour));
    const char *base = in_store ? downloads : site->detour.path;
    site->work = path_join(arena, base, "scratch");
    site->runfile = path_join(arena, base, name);
    site->prefix = in_store ? target : path_join(arena, base, step->folder);
    if (!in_store && link(file, site->runfile) != 0)
        TRY(run_utility(ctx, strlist_of(arena, "cp", file, site->runfile, NULL)));
    if (chmod(site->runfile, 0644) != 0)
        return error_errno(arena, "cannot open %s", site->runfile);
    TRY(tree_remove(arena, site->work));
    TRY(make_own_folder(arena, site->work, site->user));
    return make_own_folder(arena, site->prefix, site->user);
}

static struct error *call_runfile(const struct context *ctx, const struct site *site,
                                  const struct strlist *options)
{
    struct arena *arena = ctx->arena;
    const char *helper;
    TRY(context_helper(ctx, "cudaenv-fetch", &helper));
    struct strlist env = installer_env(ctx, site->work),
                   argv = strlist_of(arena, "/bin/sh", site->runfile, NULL);
    strlist_extend(arena, &argv, options);
    json_t *request = json_pack("{sososI}", "run", json_texts(&argv), "in", json_text(site->work),
                                "user", (json_int_t)site->user);
    struct process_spec spec = {strlist_of(arena, helper, NULL), &env,
                                .input = json_render(arena, request)};
    struct process_result result;
    TRY(process_run(arena, &spec, &result));
    return result.succeeded ? NULL : source_program_failed(arena, "NVIDIA's installer", &result);
}

static struct error *run_installer(const struct context *ctx, const struct install_step *step,
                                   const struct site *site)
{
    struct arena *arena = ctx->arena;
    if (step->runfile->perl_module) {
        const char *module = str_format(arena, "./%s", step->runfile->perl_module);
        struct strlist extract = strlist_of(arena, "--tar", "mxvf", module, NULL);
        TRY(call_runfile(ctx, site, &extract));
    }
    /* --toolkit alone leaves out the driver, and --override skips the check of the compiler. */
    struct strlist options = strlist_of(arena, "--silent", "--toolkit", "--override",
                                        str_format(arena, "--tmpdir=%s", site->work), NULL);
    struct strlist destinations = str_split(arena, step->runfile->runfile_options, " ");
    FOR_EACH (option, &destinations)
        if (str_matches_any("--*={prefix}", *option))
            strlist_push(arena, &options, str_replace(arena, *option, "{prefix}", site->prefix));
    return call_runfile(ctx, site, &options);
}

/* A log that is left would stop every other user. One that was there before is not ours. */
static struct error *run_and_take_log(const struct context *ctx, const struct install_step *step,
                                      const struct site *site)
{
    struct arena *arena = ctx->arena;
    if (!is_compiled(step))
        return run_installer(ctx, step, site);
    TRY(check_log_file(arena, site->user));
    bool existed = path_exists(LOG_FILE);
    struct error *error = run_installer(ctx, step, site);
    struct stat status;
    if (lstat(LOG_FILE, &status) != 0 || status.st_uid != site->user || !S_ISREG(status.st_mode))
        return error;
    struct strlist lines = str_split(arena, file_head(arena, LOG_FILE, FILE_LIMIT_BYTES), "\n");
    if (error && lines.count)
        error_hint(arena, error, "its log ends with: %s",
                   str_printable(arena, lines.items[lines.count - 1]));
    if (!existed)
        unlink(LOG_FILE);
    return error;
}

struct error *runfile_install(struct installer *installer, const struct install_step *step,
                              const char *downloads, const char *target)
{
    const struct context *ctx = installer->ctx;
    struct arena *arena = ctx->arena;
    struct site site = {.user = installer_user(arena)};
    struct error *error = prepare_site(ctx, step, downloads, target, &site);
    if (!error)
        error = run_and_take_log(ctx, step, &site);
    if (site.work)
        error_ignore(tree_remove(arena, site.work));
    if (!error && site.user != geteuid())
        error = run_utility(ctx, strlist_of(arena, "chown", "-hR",
                                            str_format(arena, "%u:%u", geteuid(), getegid()),
                                            site.prefix, NULL));
    if (!error && site.detour.path)
        error = run_utility(ctx, strlist_of(arena, "mv", "-T", site.prefix, target, NULL));
    scratch_remove(&site.detour);
    /* 10.1 and 10.2 treat cuBLAS apart from the toolkit, and may put it elsewhere or nowhere. */
    if (!error && !dir_glob(arena, target, "lib64/libcublas.so*").count)
        installer->report(
            str_format(arena, "NVIDIA's installer put no cuBLAS in %s", step->folder));
    return error;
}
