#include "sync/orders.h"

#include "base/path.h"
#include "python/address.h"
#include "python/naming.h"

enum { MOST_SOURCES = 1000 };

bool project_has_option(const struct project *project, const char *options)
{
    FOR_EACH (line, &project->dependencies)
        if (!line->name && line->text && str_matches_any(options, line->text))
            return true;
    return false;
}

bool line_is_ordinary(const struct sync *sync, const struct dependency *line)
{
    return line->name &&
           !distribution_lookup(sync->arena, sync->catalog, line->name, &(struct distribution){0});
}

static bool is_required(const struct project *project, const char *name)
{
    FOR_EACH (line, &project->dependencies)
        if (name && !line->constraint && str_eq(line->name, name))
            return true;
    return false;
}

/* A constraint with an address is how uv's table of sources is listed. */
bool line_is_built(const struct sync *sync, const struct dependency *line)
{
    return line->text && line_is_source(sync->arena, line->text) &&
           (!line->constraint || is_required(&sync->project, line->name));
}

/* The name of a line that is only an address is a guess: a repository need not have
 * its package's. */
static struct source_package source_of_line(struct sync *sync, const struct dependency *line)
{
    bool is_named =
        line->constraint || str_eq(requirement_distribution(sync->arena, line->text), line->name);
    struct source_package source = source_make(sync, is_named ? line->name : NULL, line->text);
    source.likely_name = line->name;
    return source;
}

/* The user's own source of a package takes the place of the catalog's. */
static void hold_back(struct sync *sync, struct pin *pin, struct source_packages *sources)
{
    struct source_package *source = NULL;
    FOR_EACH (own, sources)
        source = str_eq(own->likely_name, pin->name) ? own : source;
    if (!source && !pin->is_source)
        return;
    if (!source) {
        VEC_PUSH(sync->arena, sources, source_make(sync, pin->name, pin->text));
        source = &sources->items[sources->count - 1];
    }
    const struct delivery *delivery = pin->wheel->delivery;
    pin->is_source = true;
    source->name = pin->name;
    source->delivery = delivery;
    source->needs->toolkit = source->needs->headers = true;
    source->needs->environment =
        source->needs->environment || strlist_has(&delivery->options, "--no-build-isolation");
    source->needs->has_kernels = delivery->compiles == COMPILES_AT_INSTALL;
}

static void add_project_itself(struct sync *sync, struct source_packages *sources)
{
    const char *dir = sync->project.package_dir;
    FOR_EACH (source, sources)
        if (dir && source->dir &&
            str_eq(path_real(sync->arena, source->dir), path_real(sync->arena, dir)))
            return;
    if (dir)
        VEC_PUSH(sync->arena, sources,
                 source_make(
                     sync, NULL,
                     str_format(sync->arena, "-e %s",
                                path_for_installer(sync->arena, path_absolute(sync->arena, dir)))));
}

static struct error *count_sources(const struct sync *sync)
{
    size_t count = 0;
    FOR_EACH (line, &sync->project.dependencies)
        if (line->text && line_is_source(sync->arena, line->text) && ++count > MOST_SOURCES)
            return error_new(
                sync->arena, ERROR_INPUT,
                "%s names more than the limit of %d folders, repositories and archives", line->file,
                MOST_SOURCES);
    return NULL;
}

struct error *orders_make(struct sync *sync, const struct stack *stack, struct orders *orders)
{
    struct arena *arena = sync->arena;
    struct strlist seen = {0};
    *orders = (struct orders){0};
    TRY(count_sources(sync));
    TRY(pins_of_stack(sync->ctx, stack, &orders->pins));
    FOR_EACH (line, &sync->project.dependencies) {
        if (line_is_built(sync, line) && strlist_add_new(arena, &seen, line->text))
            VEC_PUSH(arena, &orders->sources, source_of_line(sync, line));
        else if (line->name && pins_have_rival(arena, sync->catalog, &orders->pins, line->name))
            strlist_add_new(arena, &orders->excluded, line->name);
    }
    /* Debian's `pip freeze` lists it, and no index has it. */
    if (is_required(&sync->project, "pkg-resources"))
        strlist_push(arena, &orders->excluded, "pkg-resources");
    FOR_EACH (pin, &orders->pins)
        if (pin->wheel)
            hold_back(sync, pin, &orders->sources);
    add_project_itself(sync, &orders->sources);
    return NULL;
}

const char *orders_loosened(struct arena *arena, const struct orders *orders,
                            const struct dependency *line)
{
    size_t steps = 0;
    FOR_EACH (name, &orders->unpinned)
        steps += str_eq(*name, line->name);
    const char *version = version_prefix(arena, str_after(line->text, "=="));
    if (!steps)
        return line->text;
    if (!version || steps > 2)
        return line->name;
    const char *series = version_cut(arena, version, 2);
    return steps == 1 ? str_format(arena, "%s==%s.*", line->name, series)
                      : str_format(arena, "%s<%s", line->name, version_next(arena, series));
}
