#include "model/spec.h"

#include "base/typo.h"
#include "model/release.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_SPEC = 256 };

/* Longer signs first, so that "<=" is not read as "<". */
static const struct {
    const char *sign;
    enum relation relation;
} signs[] = {{"===", IS_EQUAL},  {"==", IS_EQUAL},    {"!=", IS_NOT_EQUAL},
             {"<=", IS_AT_MOST}, {">=", IS_AT_LEAST}, {"~=", IS_AT_LEAST},
             {"<", IS_LESS},     {">", IS_GREATER},   {"=", IS_PREFIX}};

static struct error *unknown_name(struct arena *arena, const struct packages *packages,
                                  const char *name)
{
    struct strlist names = {0}, spellings = {0};
    FOR_EACH (known, packages)
        if (package_is_public(known->package))
            strlist_push(arena, &names, known->package->name);
    strlist_extend(arena, &spellings, &names);
    FOR_EACH (known, packages) {
        struct strlist aliases = str_split(arena, known->aliases, " ");
        FOR_EACH (alias, &aliases)
            if (!strpbrk(*alias, "*?["))
                strlist_push(arena, &spellings, *alias);
    }
    struct error *error = error_new(arena, ERROR_INPUT, "unknown package '%s'", name);
    size_t letters = strcspn(name, "0123456789");
    const char *stem = str_slice(arena, name, letters - (letters && name[letters - 1] == '-'));
    if (version_valid(name + letters) && strlist_has(&spellings, stem))
        return error_hint(arena, error, "did you mean %s=%s?", stem, name + letters);
    if (str_eq(name, "driver") || str_eq(name, "gpu") || str_eq(name, "glibc"))
        return error_hint(arena, error, "that is a fact about the machine; give it as --%s", name);
    const char *closest = typo_closest(name, &spellings);
    if (closest)
        return error_hint(arena, error, "did you mean %s?", closest);
    return error_hint(arena, error, "the packages are %s", strlist_prose(arena, &names, "and"));
}

const char *spec_add_clause(struct arena *arena, const char *text, struct spec *spec)
{
    struct clause clause = {.relation = IS_PREFIX};
    bool compatible = str_starts(text, "~=");
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (str_starts(text, signs[i].sign)) {
            clause.relation = signs[i].relation;
            text += strlen(signs[i].sign);
            break;
        }
    }
    char *version = str_trim(arena, text), *plus = strchr(version, '+');
    bool selects = clause.relation == IS_PREFIX || clause.relation == IS_EQUAL;
    if (plus) {
        *plus++ = '\0';
        if (!selects || !package_is_wheel(spec->package))
            return "only a framework's = or == takes a +build";
        if (!*plus || plus[strspn(plus, "abcdefghijklmnopqrstuvwxyz0123456789._")])
            return "a build is letters and digits, as in +cu118";
        if (spec->build && !str_eq(spec->build, plus))
            return "it names two builds";
        spec->build = plus;
    }
    if (selects && str_eq(version, "*"))
        return NULL;
    if (str_ends(version, ".*") || str_ends(version, ".x")) {
        if (!selects && clause.relation != IS_NOT_EQUAL)
            return "only =, == and != take a wildcard";
        version[strlen(version) - 2] = '\0';
        clause.relation = selects ? IS_PREFIX : IS_NOT_PREFIX;
    }
    char *post = strstr(version, ".post");
    if (!spec->package->posts_differ && post && version_valid(post + strlen(".post")))
        *post = '\0';
    bool from_pip = package_is_wheel(spec->package) || spec->package->kind == KIND_DEPENDENCY;
    if (!(from_pip && clause.relation != IS_NOT_PREFIX ? release_valid : version_valid)(version))
        return *version ? "a version is numbers and dots" : "a version is missing";
    clause.version = version;
    VEC_PUSH(arena, &spec->clauses, clause);
    if (compatible && version_length(version) < 2)
        return "~= needs at least two components";
    if (compatible)
        VEC_PUSH(
            arena, &spec->clauses,
            (struct clause){IS_PREFIX, version_cut(arena, version, version_length(version) - 1)});
    return NULL;
}

static struct error *bad_spec(struct arena *arena, const char *text, const char *problem)
{
    return error_hint(
        arena,
        error_new(arena, ERROR_INPUT, "bad spec '%s': %s", str_printable(arena, text), problem),
        "specs look like 12.4, torch=2.4, 'cuda>=11.8,<13' or torch=2.4.1+cu121");
}

void spec_limit_by_name(struct arena *arena, const struct packages *packages, const char *name,
                        struct spec *spec)
{
    FOR_EACH (clause, &spec->clauses)
        if (clause->relation == IS_PREFIX || clause->relation == IS_EQUAL)
            return;
    FOR_EACH (names, packages) {
        if (names->package != spec->package || !names->limits)
            continue;
        name = str_replace(arena, name, "_", "-");
        struct strlist limits = str_split(arena, names->limits, " ");
        FOR_EACH (limit, &limits)
            if (str_starts(*limit, name) && strcspn(*limit, "<>") == strlen(name))
                spec_add_clause(arena, *limit + strlen(name), spec);
    }
}

/* `in_row` lets it name the packages that are not public. */
static struct error *parse(struct arena *arena, const struct packages *packages, const char *text,
                           bool in_row, struct spec *spec)
{
    *spec = (struct spec){.package = PACKAGE_CUDA};
    if (strlen(text) > LONGEST_SPEC)
        return bad_spec(arena, text, "it is too long");
    const char *rest = str_lower(arena, str_trim(arena, text)), *name = "";
    if (isalpha((unsigned char)*rest)) {
        size_t length = strspn(rest, "abcdefghijklmnopqrstuvwxyz0123456789_-+.");
        name = str_slice(arena, rest, length);
        spec->package = in_row ? package_named(packages, name) : NULL;
        if (!spec->package)
            spec->package = package_lookup(arena, packages, name, &spec->build);
        const char *plus = strchr(name, '+');
        if (!spec->package && plus && plus[1] && !strchr(plus + 1, '+')) {
            name = str_slice(arena, name, (size_t)(plus - name));
            spec->package = package_lookup(arena, packages, name, &spec->build);
            const char *problem =
                spec->package ? spec_add_clause(arena, str_format(arena, "=*%s", plus), spec)
                              : NULL;
            if (problem)
                return bad_spec(arena, text, problem);
        }
        if (!spec->package)
            return unknown_name(arena, packages, name);
        rest += length;
        if (*rest == '[' && strchr(rest, ']')) {
            const char *extras = str_slice(arena, rest + 1, strcspn(rest + 1, "]"));
            if (extras[strspn(extras, "abcdefghijklmnopqrstuvwxyz0123456789_-,. ")])
                return bad_spec(arena, text, "an extra is letters and digits, as in jax[cuda12]");
            spec->local = strstr(extras, "local");
            /* Of pip's extras only JAX's choose a build. */
            if (package_is(spec->package, "jax") && str_starts(extras, "cuda1"))
                spec->build = str_slice(arena, extras, strcspn(extras, "_-, "));
            rest = strchr(rest, ']') + 1;
        }
    } else if (!isdigit((unsigned char)*rest)) {
        return bad_spec(arena, text, "it must start with a package name or a CUDA version");
    }
    struct strlist clauses = *rest ? str_fields(arena, rest, ',') : (struct strlist){0};
    FOR_EACH (clause, &clauses) {
        const char *problem = spec_add_clause(arena, str_trim(arena, *clause), spec);
        if (problem)
            return bad_spec(arena, text, problem);
    }
    spec_limit_by_name(arena, packages, name, spec);
    return NULL;
}

struct error *spec_parse(struct arena *arena, const struct packages *packages, const char *text,
                         struct spec *spec)
{
    return parse(arena, packages, text, false, spec);
}

struct error *specs_parse(struct arena *arena, const struct packages *packages,
                          const struct strlist *texts, struct specs *specs)
{
    FOR_EACH (text, texts) {
        struct spec spec;
        TRY(spec_parse(arena, packages, *text, &spec));
        VEC_PUSH(arena, specs, spec);
    }
    return NULL;
}

struct error *specs_parse_either(struct arena *arena, const struct packages *packages,
                                 const char *text, struct specs *either)
{
    struct strlist texts = str_fields(arena, text, '|');
    *either = (struct specs){0};
    FOR_EACH (part, &texts) {
        struct spec spec;
        if (!isalpha((unsigned char)**part))
            return bad_spec(arena, text, "it must start with a package name, and hold no space");
        TRY(parse(arena, packages, *part, true, &spec));
        if (either->count && either->items[0].package != spec.package)
            return bad_spec(arena, text, "both sides of | must name one package");
        VEC_PUSH(arena, either, spec);
    }
    return NULL;
}

struct spec spec_make(struct arena *arena, const struct package *package, enum relation relation,
                      const char *version, const char *build)
{
    struct spec spec = {.package = package, .build = build};
    if (version)
        VEC_PUSH(arena, &spec.clauses, (struct clause){relation, version});
    return spec;
}

struct spec spec_ceiling(struct arena *arena, const struct spec *spec)
{
    struct spec ceiling = {.package = spec->package};
    FOR_EACH (clause, &spec->clauses) {
        if (clause->relation == IS_LESS)
            VEC_PUSH(arena, &ceiling.clauses, *clause);
        else if (clause->relation == IS_EQUAL || clause->relation == IS_AT_MOST)
            VEC_PUSH(arena, &ceiling.clauses, (struct clause){IS_AT_MOST, clause->version});
        else if (clause->relation == IS_PREFIX)
            VEC_PUSH(arena, &ceiling.clauses,
                     (struct clause){IS_LESS, version_next(arena, clause->version)});
    }
    return ceiling;
}

static const char *const written[] = {"=", "!=", "==", "!=", "<", "<=", ">", ">="};

const char *spec_text_for_pip(struct arena *arena, const struct spec *spec)
{
    struct strlist clauses = {0};
    FOR_EACH (clause, &spec->clauses) {
        bool is_prefix = clause->relation == IS_PREFIX;
        strlist_push(arena, &clauses,
                     str_format(arena, "%s%s%s", written[is_prefix ? IS_EQUAL : clause->relation],
                                clause->version,
                                is_prefix || clause->relation == IS_NOT_PREFIX ? ".*" : ""));
    }
    return str_format(arena, "%s%s", package_name(spec->package),
                      strlist_join(arena, &clauses, ","));
}

static bool clause_allows(const struct clause *clause, const char *version)
{
    const char *bound = clause->version;
    if (clause->relation == IS_NOT_PREFIX)
        return !version_starts(version, bound);
    if (clause->relation == IS_PREFIX)
        return version_starts(version, bound) &&
               (version_valid(bound) || release_compare(version, bound) == 0);
    int order = release_compare(version, bound);
    switch (clause->relation) {
    case IS_EQUAL:
        return order == 0;
    case IS_NOT_EQUAL:
        return order != 0;
    case IS_LESS:
        return order < 0 && !(release_is_pre(version) && version_valid(bound) &&
                              version_compare(version, bound) == 0);
    case IS_AT_MOST:
        return order <= 0;
    case IS_GREATER:
        return order > 0 && !release_is_post_of(version, bound);
    default:
        return order >= 0;
    }
}

/* A pin makes a lower bound of its own needless, as in ">=2.8.0,=2.8". */
static bool is_implied(const struct spec *spec, const struct clause *bound)
{
    FOR_EACH (clause, &spec->clauses)
        if (bound->relation == IS_AT_LEAST && clause->relation == IS_PREFIX &&
            clause_allows(bound, clause->version))
            return true;
    return false;
}

/* Beside a lower bound inside it, a series only sets the ceiling: ">=3.9,=3" is ">=3.9,<4". */
static bool is_only_ceiling(const struct spec *spec, const struct clause *series)
{
    if (series->relation != IS_PREFIX || spec->build || !version_valid(series->version))
        return false;
    FOR_EACH (bound, &spec->clauses)
        if (bound->relation == IS_AT_LEAST && !is_implied(spec, bound) &&
            version_starts(bound->version, series->version))
            return true;
    return false;
}

const char *spec_text(struct arena *arena, const struct spec *spec)
{
    struct strlist clauses = {0};
    const char *build = spec->build;
    FOR_EACH (clause, &spec->clauses) {
        const char *suffix = clause->relation == IS_NOT_PREFIX ? ".*" : "";
        if (is_implied(spec, clause))
            continue;
        if (build && (clause->relation == IS_PREFIX || clause->relation == IS_EQUAL)) {
            suffix = str_format(arena, "+%s", build);
            build = NULL;
        }
        strlist_push(
            arena, &clauses,
            is_only_ceiling(spec, clause)
                ? str_format(arena, "<%s", version_next(arena, clause->version))
                : str_format(arena, "%s%s%s", written[clause->relation], clause->version, suffix));
    }
    return str_format(arena, "%s%s%s%s%s", package_name(spec->package), build ? "+" : "",
                      build ? build : "", spec->local ? "[local]" : "",
                      strlist_join(arena, &clauses, ","));
}

struct package_list specs_packages(struct arena *arena, const struct specs *specs)
{
    struct package_list packages = {0};
    FOR_EACH (spec, specs)
        package_list_add(arena, &packages, spec->package);
    return packages;
}

struct strlist specs_texts(struct arena *arena, const struct specs *specs)
{
    struct strlist texts = {0};
    struct package_list packages = specs_packages(arena, specs);
    FOR_EACH (package, &packages) {
        struct strlist own = {0};
        FOR_EACH (spec, specs)
            if (spec->package == *package)
                strlist_add_new(arena, &own, spec_text(arena, spec));
        strlist_sort(arena, &own);
        strlist_extend(arena, &texts, &own);
    }
    return texts;
}

bool specs_name(const struct specs *specs, const struct package *package)
{
    FOR_EACH (spec, specs)
        if (spec->package == package)
            return true;
    return false;
}

/* As in PEP 440, <2 leaves out 2.0rc1 and >2 leaves out 2.0.post1. */
bool spec_allows(const struct spec *spec, const char *version)
{
    FOR_EACH (clause, &spec->clauses)
        if (!clause_allows(clause, version))
            return false;
    return true;
}

struct strlist spec_edges(struct arena *arena, const struct spec *spec)
{
    struct strlist edges = strlist_of(arena, "0", NULL);
    FOR_EACH (clause, &spec->clauses) {
        const char *numbers = version_prefix(arena, clause->version);
        strlist_push(arena, &edges, clause->version);
        strlist_push(arena, &edges,
                     clause->relation == IS_NOT_PREFIX
                         ? version_next(arena, numbers)
                         : str_format(arena, "%s.0.0.0.0.0.1", numbers));
    }
    return edges;
}

bool spec_contradicts_itself(struct arena *arena, const struct spec *spec)
{
    struct strlist edges = spec_edges(arena, spec);
    FOR_EACH (edge, &edges)
        if (spec_allows(spec, *edge))
            return false;
    return true;
}

bool specs_clash(struct arena *arena, const struct spec *one, const struct spec *other)
{
    struct spec both = {.package = one->package};
    FOR_EACH (clause, &one->clauses)
        VEC_PUSH(arena, &both.clauses, *clause);
    FOR_EACH (clause, &other->clauses)
        VEC_PUSH(arena, &both.clauses, *clause);
    return spec_contradicts_itself(arena, &both);
}

bool specs_allow(const struct specs *specs, const struct package *package, const char *version)
{
    FOR_EACH (spec, specs)
        if (spec->package == package && !spec_allows(spec, version))
            return false;
    return true;
}

/* JAX's tags come long and short: "cuda11" stands for "cuda11.cudnn86", and the catalog's
 * "cuda12" for the wheel's "cuda12.cudnn89". */
static bool is_short_for(const char *brief, const char *full)
{
    size_t length = strlen(brief);
    return strncasecmp(full, brief, length) == 0 && (!full[length] || full[length] == '.');
}

bool spec_allows_build(const struct spec *spec, const char *build)
{
    return !spec->build || is_short_for(spec->build, build) || is_short_for(build, spec->build);
}

bool specs_allow_build(const struct specs *specs, const struct package *package, const char *build)
{
    FOR_EACH (spec, specs)
        if (spec->package == package && !spec_allows_build(spec, build))
            return false;
    return true;
}

bool specs_ask_local(const struct specs *specs, const struct package *package)
{
    FOR_EACH (spec, specs)
        if (spec->package == package && spec->local)
            return true;
    return false;
}

void specs_extend(struct arena *arena, struct specs *specs, const struct specs *more)
{
    FOR_EACH (spec, more)
        VEC_PUSH(arena, specs, *spec);
}

struct specs specs_with(struct arena *arena, const struct specs *specs, struct spec more)
{
    struct specs all = {0};
    specs_extend(arena, &all, specs);
    VEC_PUSH(arena, &all, more);
    return all;
}

struct specs specs_without(struct arena *arena, const struct specs *specs,
                           const struct package *package)
{
    struct specs rest = {0};
    FOR_EACH (spec, specs)
        if (spec->package != package)
            VEC_PUSH(arena, &rest, *spec);
    return rest;
}
