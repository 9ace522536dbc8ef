#include "solve/question.h"

#include "base/hash.h"

#include <limits.h>
#include <string.h>

enum { TIER_FOR_OTHER_MINOR = 2, TIERS_OF_ORIGIN = 4 };

static uint64_t with_text(uint64_t hash, const char *text)
{
    return content_hash(hash, text ? text : "", text ? strlen(text) + 1 : 1);
}

/* Stands for all that check_candidate reads of a verdict. */
static uint64_t hash_hosts(const struct verdict *verdict)
{
    uint64_t hash = 1 + verdict->has_wheels;
    FOR_EACH (host, verdict->hosts) {
        hash = with_text(with_text(with_text(hash, host->driver), host->glibc), host->arch);
        hash = with_text(hash, host->kernel_driver);
        FOR_EACH (gpu, &host->gpus)
            hash = content_hash(hash, (int[]){gpu->sm, (int)gpu->market}, sizeof(int[2]));
    }
    return with_text(hash, verdict->compat ? verdict->compat->driver : NULL);
}

static const char *find_named_minor(struct pool *pool, const struct specs *specs)
{
    const char *minor = NULL;
    const struct options *toolkits = pool_options(pool, pool_shelf(pool, PACKAGE_CUDA));
    FOR_EACH (option, toolkits) {
        const struct candidate *toolkit = &(*option)->candidate;
        if (!specs_allow(specs, PACKAGE_CUDA, toolkit->version))
            continue;
        if (minor && !str_eq(minor, toolkit->release->series))
            return NULL;
        minor = toolkit->release->series;
    }
    return minor;
}

struct part *question_part(const struct question *question, const struct shelf *shelf)
{
    return &question->parts[shelf - question->pool->shelves.items];
}

struct question question_make(struct arena *arena, struct pool *pool, const struct request *request)
{
    struct question question = {arena,
                                pool,
                                request,
                                pool_verdict(pool, request),
                                .named_minor = find_named_minor(pool, &request->specs),
                                .parts = ARENA_ARRAY(arena, struct part, pool->shelves.count),
                                .number = ++pool->questions};
    uint64_t hash = hash_hosts(&question.fresh);
    pool->hosts += hash != pool->hosts_hash;
    pool->hosts_hash = hash;
    for (size_t i = 0; i < pool->shelves.count; i++)
        question.parts[i] =
            (struct part){.stages = {STAGE_ABSENT, LONG_MAX}, .worst_origin = ORIGIN_FALLBACK};
    FOR_EACH (spec, &request->specs) {
        struct part *part = question_part(&question, pool_shelf(pool, spec->package));
        if (package_is_wheel(spec->package)) {
            const struct strlist *releases = catalog_releases(pool->catalog, spec->package);
            part->span = span_narrow(
                part->is_named ? part->span : (struct span){0, releases->count}, releases, spec);
        }
        part->is_named = true;
        question.extension_names_build |= spec->build && package_is_extension(spec->package);
    }
    return question;
}

void question_confine(struct question *question, const struct shelf *shelf, struct stages stages)
{
    question_part(question, shelf)->stages = stages;
    question->number = ++question->pool->questions;
}

void question_confine_origin(struct question *question, const struct shelf *shelf,
                             enum origin worst)
{
    question_part(question, shelf)->worst_origin = worst;
    question->number = ++question->pool->questions;
}

static bool is_for_named_minor(const struct question *question, const struct build *build)
{
    return question->named_minor && range_holds(build->toolkits, question->named_minor);
}

/* Whoever types 2.8.3 means that, before 2.8.3.post2. */
static bool is_post_of_named(const struct question *question, const struct build *build)
{
    FOR_EACH (spec, &question->request->specs)
        FOR_EACH (clause, &spec->clauses)
            if (spec->package == build->package && clause->relation == IS_PREFIX &&
                str_starts(build->version, clause->version) &&
                str_starts(build->version + strlen(clause->version), ".post"))
                return true;
    return false;
}

/* Lower tiers come first, whatever their release. */
static int tier_of(const struct question *question, const struct option *option)
{
    const struct build *build = option->candidate.build;
    /* Of a wheel that is only required, a side build must not cost the others their usual ones. */
    bool is_side = build->rank == RANK_SIDE && question_part(question, option->shelf)->is_named;
    return TIERS_OF_ORIGIN * (int)origin_of(build) +
           TIER_FOR_OTHER_MINOR * !is_for_named_minor(question, build) +
           (is_side || option->is_pre || (option->is_post && is_post_of_named(question, build)));
}

static long stage_of(int tier, size_t release)
{
    return (long)(tier + 1) * INT_MAX - (long)release;
}

long question_stage(const struct question *question, const struct option *option)
{
    return option->candidate.build ? stage_of(tier_of(question, option), option->release)
                                   : STAGE_ABSENT;
}

static bool specs_accept(const struct specs *specs, const struct option *option)
{
    const struct candidate *own = &option->candidate;
    if (!specs_allow(specs, own->package, own->version))
        return false;
    return !own->build ||
           (specs_allow_build(specs, own->package, own->build->build) &&
            option->is_local == (own->build->dist_local && specs_ask_local(specs, own->package)));
}

static bool suits_cpu(const struct question *question, const struct build *build)
{
    FOR_EACH (host, &question->request->hosts)
        if (!build_is_for_cpu(build, host->arch))
            return false;
    return true;
}

/* Whoever names a minor and a package means that package's build for it, if there is one. */
static bool is_outshone(const struct question *question, const struct option *option)
{
    const struct build *build = option->candidate.build;
    if (!question->named_minor || is_for_named_minor(question, build) ||
        !question_part(question, option->shelf)->is_named ||
        (question->extension_names_build && package_is_framework(build->package)))
        return false;
    const struct options *siblings = pool_release(question->pool, option->shelf, option->release);
    FOR_EACH (other, siblings)
        if (is_for_named_minor(question, (*other)->candidate.build) &&
            (*other)->candidate.build->cuda &&
            origin_of((*other)->candidate.build) <= origin_of(build) &&
            specs_accept(&question->request->specs, *other) &&
            suits_cpu(question, (*other)->candidate.build))
            return true;
    return false;
}

/* Code that does not say otherwise is written for the releases that came after it. */
static bool is_superseded(const struct question *question, const struct option *option)
{
    if (option->candidate.build->rank != RANK_SUPERSEDED)
        return false;
    const struct package *package = option->shelf->package;
    FOR_EACH (spec, &question->request->specs)
        if (spec->package == package && spec->build)
            return false;
    const struct strlist *releases = catalog_releases(question->pool->catalog, package);
    return question_part(question, option->shelf)->is_named &&
           option->release != releases->count - 1 &&
           specs_allow(&question->request->specs, package, releases->items[releases->count - 1]);
}

/* A toolkit with no GCC on disk can still run programs. */
static bool must_be_on_disk(const struct question *question, const struct shelf *shelf)
{
    return question->request->installed_only && package_is_installable(shelf->package) &&
           (shelf->package != PACKAGE_GCC || question_part(question, shelf)->is_named);
}

static bool is_asked_for(const struct question *question, const struct option *option)
{
    if (!specs_accept(&question->request->specs, option))
        return false;
    if (!option->candidate.build)
        return option->candidate.installation || !must_be_on_disk(question, option->shelf);
    const struct part *part = question_part(question, option->shelf);
    long stage = question_stage(question, option);
    return stage >= part->stages.first && stage <= part->stages.last &&
           origin_of(option->candidate.build) <= part->worst_origin &&
           !is_outshone(question, option) && !is_superseded(question, option);
}

static bool suits_hosts(const struct question *question, struct option *option)
{
    if (option->hosts != question->pool->hosts) {
        const struct candidate *own = &option->candidate;
        struct verdict verdict = question->fresh;
        option->hosts = question->pool->hosts;
        option->suits_hosts = check_candidate(&verdict, own);
        /* A library on disk beats a download, even if less is known of it. */
        option->caveats = own->installation && !own->release ? 0 : verdict.caveats;
    }
    return option->suits_hosts && !(question->without_caveats && option->caveats);
}

bool question_allows(struct question *question, struct option *option)
{
    if (option->question != question->number) {
        option->question = question->number;
        option->allowed = is_asked_for(question, option) && suits_hosts(question, option);
    }
    return option->allowed;
}

bool question_walk(struct question *question, struct shelf *shelf, size_t budget,
                   const struct taker *taker)
{
    const struct specs *specs = &question->request->specs;
    const struct strlist *releases = catalog_releases(question->pool->catalog, shelf->package);
    const struct part *part = question_part(question, shelf);
    struct stages open = part->stages;
    struct span span = part->is_named ? part->span : (struct span){0, releases->count};
    /* The first tiers look at every release that is open, so the shelf then knows its origins. */
    for (int tier = 0; tier / TIERS_OF_ORIGIN <= (int)part->worst_origin &&
                       tier / TIERS_OF_ORIGIN <= (int)shelf->worst_origin;
         tier++) {
        if (!question->named_minor && tier % TIERS_OF_ORIGIN < TIER_FOR_OTHER_MINOR)
            continue;
        for (size_t release = span.high; release-- > span.low;) {
            long stage = stage_of(tier, release);
            if (stage < open.first || stage > open.last ||
                !specs_allow(specs, shelf->package, releases->items[release]))
                continue;
            if (!budget)
                return true;
            bool took = false;
            bool is_read = shelf->of_release && shelf->of_release[release].count;
            if (!is_read && taker->reads &&
                !taker->reads(question, shelf, release, tier / TIERS_OF_ORIGIN))
                continue;
            const struct options *builds = pool_release(question->pool, shelf, release);
            FOR_EACH (option, builds)
                if (tier_of(question, *option) == tier)
                    took |= taker->take(question, *option);
            budget -= took;
        }
    }
    return false;
}

static bool take_if_asked(struct question *question, struct option *option)
{
    bool asked = is_asked_for(question, option);
    if (asked)
        VEC_PUSH(question->arena, &question_part(question, option->shelf)->offered, option);
    return asked;
}

struct options question_admitted(struct question *question, struct shelf *shelf, bool all)
{
    if (package_is_wheel(shelf->package)) {
        question_walk(question, shelf, all ? SIZE_MAX : 1, &(struct taker){.take = take_if_asked});
    } else {
        const struct options *options = pool_options(question->pool, shelf);
        FOR_EACH (option, options)
            take_if_asked(question, *option);
    }
    return question_part(question, shelf)->offered;
}
