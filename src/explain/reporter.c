#include "explain/reporter.h"

#include "host/host.h"
#include "python/naming.h"
#include "python/tags.h"
#include "rules/candidate.h"

#include <ctype.h>
#include <string.h>

enum { MOST_GPU_WORDS = 7 };

struct rebuilder {
    struct arena *arena;
    struct catalog *catalog;
    const struct evidence *evidence;
    struct reporter *reporter;
};

static const struct listed *find_listed(const struct rebuilder *rebuilder, const char *patterns)
{
    FOR_EACH (item, &rebuilder->evidence->packages)
        if (!item->disputed && str_matches_any(patterns, item->record.name))
            return item;
    return NULL;
}

static void add_gpu(const struct rebuilder *rebuilder, struct host *host, const char *name)
{
    /* nvidia-smi's table numbers its rows. */
    name += isdigit((unsigned char)name[0]) && name[1] == ' ' ? 2 : 0;
    struct gpu gpu = {0};
    /* In a sentence, other words follow the name. */
    struct strlist words = str_split(rebuilder->arena, name, " ");
    words.count = words.count < MOST_GPU_WORDS ? words.count : MOST_GPU_WORDS;
    while (words.count && gpu_parse(rebuilder->arena, rebuilder->catalog,
                                    strlist_join(rebuilder->arena, &words, " "), &gpu))
        words.count--;
    /* A bare number would be read as a compute capability. */
    if (!words.count ||
        (words.count == 1 && version_valid(words.items[0]) && strlen(words.items[0]) < 4))
        return;
    FOR_EACH (known, &host->gpus)
        if (known->sm == gpu.sm)
            return;
    VEC_PUSH(rebuilder->arena, &host->gpus, gpu);
}

static struct host logged_host(const struct rebuilder *rebuilder)
{
    const char *const *fact = rebuilder->evidence->facts.of;
    struct host host = {.glibc = fact[FIELD_GLIBC], .arch = fact[FIELD_ARCH]};
    /* Old drivers print 460.91.3 for 460.91.03; no driver's number has fewer than three digits. */
    if (fact[FIELD_DRIVER] && version_part(fact[FIELD_DRIVER], 0) >= 100)
        host.driver = fact[FIELD_DRIVER];
    FOR_EACH (name, &rebuilder->evidence->gpus)
        add_gpu(rebuilder, &host, *name);
    if (!host.gpus.count && fact[FIELD_SM])
        add_gpu(rebuilder, &host, str_format(rebuilder->arena, "sm_%d", sm_parse(fact[FIELD_SM])));
    return host;
}

/* torch from PyPI has no tag, so its CUDA shows only in what came with it. */
static const char *torch_cuda(const struct rebuilder *rebuilder)
{
    const char *stated = rebuilder->evidence->facts.of[FIELD_TORCH_CUDA], *brought = NULL;
    if (stated)
        return stated;
    FOR_EACH (item, &rebuilder->evidence->packages) {
        if (!str_matches_any("nvidia-cuda-runtime* pytorch-cuda", item->record.name))
            continue;
        if (brought || item->disputed)
            return NULL;
        brought = version_cut(rebuilder->arena, item->record.version, 2);
    }
    return brought;
}

static const char *tag_of(const struct rebuilder *rebuilder, const struct listed *item,
                          const struct distribution *named)
{
    const struct listed *plugin =
        package_is(item->package, "jax") ? find_listed(rebuilder, "jax-cuda*") : NULL;
    if (item->record.tag)
        return item->record.tag;
    return plugin ? plugin->record.name : named->build;
}

static struct built_for built_by_tag(const struct rebuilder *rebuilder, const char *tag)
{
    struct arena *arena = rebuilder->arena;
    const struct package *torch = catalog_package(rebuilder->catalog, "torch");
    const char *release = tag ? tag_torch(arena, tag) : NULL;
    if (!torch || !release)
        return (struct built_for){0};
    return (struct built_for){spec_make(arena, torch, IS_PREFIX, release, NULL),
                              .names_release = true, .witness = "its version"};
}

static void add_wheel(const struct rebuilder *rebuilder, const struct listed *item)
{
    struct arena *arena = rebuilder->arena;
    struct distribution named = {0};
    distribution_lookup(arena, rebuilder->catalog, item->record.name, &named);
    const char *tag = tag_of(rebuilder, item, &named);
    struct installed_framework wheel = {
        .package = item->package,
        .distribution = item->record.name,
        .version = item->record.version,
        .cuda = tag_cuda(arena, tag),
        .from_conda = item->from_conda,
        .cpu_only = named.cpu_only || tag_is_cpu(tag),
        .built = built_by_tag(rebuilder, item->record.tag),
    };
    if (package_is_extension(wheel.package))
        wheel.extends = catalog_framework_of(rebuilder->catalog, wheel.package);
    if (package_is(wheel.package, "torch") && !wheel.cuda && !wheel.cpu_only) {
        wheel.cuda = torch_cuda(rebuilder);
        wheel.cpu_only = !tag && str_eq(wheel.cuda, "none");
        wheel.cuda = str_eq(wheel.cuda, "none") ? NULL : wheel.cuda;
    }
    /* conda-forge builds for other GPUs than the makers, whose own conda builds name
     * Python first. */
    if (item->from_conda ? !str_starts(tag, "py") : tag && !tag_cuda(arena, tag) && !wheel.cpu_only)
        wheel.beyond_rows = true;
    struct builds builds = reporter_builds(arena, rebuilder->catalog, rebuilder->reporter, &wheel);
    if (builds.count == 1 && (wheel.cuda || !wheel.extends) && !wheel.built.names_release) {
        wheel.row = builds.items;
        wheel.build = wheel.row->build;
        wheel.cuda = wheel.row->cuda;
    }
    VEC_PUSH(arena, &rebuilder->reporter->python.frameworks, wheel);
    VEC_PUSH(arena, &rebuilder->reporter->records, item->record);
}

/* Whether it is the one distribution that gives its package's version. */
static bool speaks_for_package(const struct rebuilder *rebuilder, const struct listed *item)
{
    if (package_is(item->package, "jax"))
        return str_eq(item->record.name, "jaxlib");
    FOR_EACH (other, &rebuilder->evidence->packages)
        if (other->package == item->package && other != item &&
            (other < item || !str_eq(other->record.version, item->record.version) ||
             package_is(item->package, "onnxruntime")))
            return false;
    return true;
}

/* A banner's "torch-2.1.0+cu121" serves where nothing lists torch, unless an installer wrote it. */
static void add_mentioned_torch(const struct rebuilder *rebuilder)
{
    const char *const *fact = rebuilder->evidence->facts.of;
    struct listed torch = {catalog_package(rebuilder->catalog, "torch"),
                           .record = {"torch", fact[FIELD_RELEASE], .tag = fact[FIELD_BUILD]}};
    FOR_EACH (item, &rebuilder->evidence->packages)
        if (item->package == torch.package)
            return;
    FOR_EACH (clue, &rebuilder->evidence->clues)
        if (str_has_word("no-wheel pin conflict", clue->symptom))
            return;
    if (torch.package && torch.record.version && tag_cuda(rebuilder->arena, torch.record.tag))
        add_wheel(rebuilder, &torch);
}

static void add_packages(const struct rebuilder *rebuilder)
{
    struct reporter *reporter = rebuilder->reporter;
    const struct listed *python = find_listed(rebuilder, "python");
    const char *version =
        python ? python->record.version : rebuilder->evidence->facts.of[FIELD_PYTHON];
    if (version && version_length(version) > 1)
        reporter->python.python = version_cut(rebuilder->arena, version, 2);
    /* An older Python reports the glibc that it needs, not the one that it runs on. */
    if (!version || version_is_older(version, "3.9"))
        reporter->hosts.items[0].glibc = NULL;
    FOR_EACH (item, &rebuilder->evidence->packages) {
        if (item->disputed)
            continue;
        if (item->package->kind == KIND_DEPENDENCY)
            VEC_PUSH(rebuilder->arena, &reporter->records, item->record);
        else if (package_is_wheel(item->package) && speaks_for_package(rebuilder, item))
            add_wheel(rebuilder, item);
    }
    add_mentioned_torch(rebuilder);
}

/* That of the traceback; else the only one that Python reported on, or the only one there is. */
static const struct package *framework_at_issue(const struct rebuilder *rebuilder)
{
    const char *named = rebuilder->evidence->facts.of[FIELD_FRAMEWORK];
    if (named)
        return catalog_package(rebuilder->catalog, named);
    struct package_list all = {0}, imported = {0};
    FOR_EACH (item, &rebuilder->evidence->packages)
        if (package_is_framework(item->package) && item->imported)
            package_list_add(rebuilder->arena, &imported, item->package);
    FOR_EACH (wheel, &rebuilder->reporter->python.frameworks)
        if (package_is_framework(wheel->package))
            package_list_add(rebuilder->arena, &all, wheel->package);
    return imported.count == 1 ? imported.items[0] : all.count == 1 ? all.items[0] : NULL;
}

/* On a login node, which has no driver or GPU, the log's stay. */
static void move_here(struct reporter *reporter, const struct surroundings *here)
{
    struct host *host = reporter->hosts.items;
    const struct host *own = here->hosts.items;
    host->driver = own->driver ? own->driver : host->driver;
    host->gpus = own->gpus.count ? own->gpus : host->gpus;
    host->glibc = own->glibc;
    host->arch = own->arch;
    reporter->is_here = true;
    reporter->installations = here->installations;
    reporter->toolkit = reporter->toolkit ? reporter->toolkit : here->toolkit;
    if (!here->python)
        return;
    reporter->python = *here->python;
    reporter->records = here->records;
}

struct reporter reporter_rebuild(struct arena *arena, struct catalog *catalog,
                                 const struct evidence *evidence, const struct surroundings *here)
{
    const char *const *fact = evidence->facts.of;
    struct reporter reporter = {
        .toolkit = fact[FIELD_TOOLKIT], .gcc = fact[FIELD_GCC], .compiles = fact[FIELD_COMPILING]};
    const struct rebuilder rebuilder = {arena, catalog, evidence, &reporter};
    VEC_PUSH(arena, &reporter.hosts, logged_host(&rebuilder));
    if (!here || !here->python)
        add_packages(&rebuilder);
    if (here)
        move_here(&reporter, here);
    reporter.framework = framework_at_issue(&rebuilder);
    return reporter;
}

struct builds reporter_builds(struct arena *arena, struct catalog *catalog,
                              const struct reporter *reporter,
                              const struct installed_framework *wheel)
{
    struct builds builds = {0};
    const char *arch = reporter->hosts.items[0].arch;
    if (wheel->row)
        VEC_PUSH(arena, &builds, *wheel->row);
    /* An installed copy was read from its files, and has its row if there is one. */
    if (wheel->row || wheel->dir || wheel->cpu_only || wheel->beyond_rows)
        return builds;
    FOR_EACH (build, official_builds(catalog, wheel->package, wheel->version))
        if (build_is_for_cpu(build, arch ? arch : "x86_64") &&
            build_answers_to(build, NULL, wheel->cuda))
            VEC_PUSH(arena, &builds, *build);
    return builds;
}

const struct gpu *reporter_gpu(const struct reporter *reporter)
{
    const struct gpus *gpus = &reporter->hosts.items[0].gpus;
    FOR_EACH (gpu, gpus)
        if (!gpu->sm || gpu->sm != gpus->items[0].sm)
            return NULL;
    return gpus->count ? gpus->items : NULL;
}
