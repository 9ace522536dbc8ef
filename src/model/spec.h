/* Specs: what a user asks for, such as "torch=1.5" or "cuda>=11,<12". */
#pragma once

#include "base/error.h"
#include "model/package.h"

enum relation {
    IS_PREFIX,
    IS_NOT_PREFIX,
    IS_EQUAL,
    IS_NOT_EQUAL,
    IS_LESS,
    IS_AT_MOST,
    IS_GREATER,
    IS_AT_LEAST
};

struct clause {
    enum relation relation;
    const char *version;
};

struct spec {
    const struct package *package;
    struct {
        VEC_OF(struct clause);
    } clauses;
    const char *build; /* "cu110", or NULL for any. */
    bool fixed;        /* A binary demands it, so no alternative may drop it. */
    bool local;        /* "jax[local]": it is installed without the extra that brings CUDA. */
};

struct specs {
    VEC_OF(struct spec);
};

MUST_CHECK struct error *spec_parse(struct arena *arena, const struct packages *packages,
                                    const char *text, struct spec *spec);
/* Parses each text and appends it. */
MUST_CHECK struct error *specs_parse(struct arena *arena, const struct packages *packages,
                                     const struct strlist *texts, struct specs *specs);
/* Reads what a row requires: specs for one package, public or not, with "|" between them. Any one
 * of them meets it. */
MUST_CHECK struct error *specs_parse_either(struct arena *arena, const struct packages *packages,
                                            const char *text, struct specs *either);
/* Adds a clause such as ">=1.5" to a spec that has its package. Returns what is wrong, or NULL. */
const char *spec_add_clause(struct arena *arena, const char *text, struct spec *spec);
/* Narrows a spec that pins no version, if `name` is one that only some releases had. */
void spec_limit_by_name(struct arena *arena, const struct packages *packages, const char *name,
                        struct spec *spec);
/* A spec with one clause, or with none if `version` is NULL. */
struct spec spec_make(struct arena *arena, const struct package *package, enum relation relation,
                      const char *version, const char *build);
/* Allows the versions of `spec`, and all that are older. */
struct spec spec_ceiling(struct arena *arena, const struct spec *spec);
/* The versions at and barely above its bounds. If specs allow any version together, they allow an
 * edge of one of them. */
struct strlist spec_edges(struct arena *arena, const struct spec *spec);
/* Whether its bounds leave no version at all, as in "<2,==2.1". */
bool spec_contradicts_itself(struct arena *arena, const struct spec *spec);
/* The same of the bounds of two specs on one package. */
bool specs_clash(struct arena *arena, const struct spec *one, const struct spec *other);
/* Text that spec_parse reads back as the same spec. */
const char *spec_text(struct arena *arena, const struct spec *spec);
/* The same for pip, of a spec that names no build. */
const char *spec_text_for_pip(struct arena *arena, const struct spec *spec);
struct strlist specs_texts(struct arena *arena, const struct specs *specs);

bool spec_allows(const struct spec *spec, const char *version);
bool spec_allows_build(const struct spec *spec, const char *build);

/* The packages that they name, in order. */
struct package_list specs_packages(struct arena *arena, const struct specs *specs);
bool specs_name(const struct specs *specs, const struct package *package);
/* Whether every spec for `package` accepts this version; this build. */
bool specs_allow(const struct specs *specs, const struct package *package, const char *version);
bool specs_allow_build(const struct specs *specs, const struct package *package, const char *build);
bool specs_ask_local(const struct specs *specs, const struct package *package);
void specs_extend(struct arena *arena, struct specs *specs, const struct specs *more);
/* A copy with one more. */
struct specs specs_with(struct arena *arena, const struct specs *specs, struct spec more);
/* The specs for every other package. */
struct specs specs_without(struct arena *arena, const struct specs *specs,
                           const struct package *package);
