/* Specs: what a user asks for, such as "torch=1.5" or "cuda>=11,<12". */
#pragma once

#include "base/error.h"

/* In the order of output, which is also the order in which newer releases are preferred. */
enum package {
    PACKAGE_TORCH,
    PACKAGE_TORCHVISION,
    PACKAGE_TORCHAUDIO,
    PACKAGE_TENSORFLOW,
    PACKAGE_JAX,
    PACKAGE_CUPY,
    PACKAGE_ONNXRUNTIME,
    PACKAGE_CUDA,
    PACKAGE_CUDNN,
    PACKAGE_NCCL,
    PACKAGE_GCC,
    PACKAGE_PYTHON,
    PACKAGE_COUNT
};

const char *package_name(enum package package);
/* As a sentence writes it: "CUDA", "cuDNN", "torch". */
const char *package_title(enum package package);
/* True for the five that have builds of their own. */
bool package_is_framework(enum package package);
/* True for torchvision and torchaudio, which follow torch's release and build. */
bool package_is_companion(enum package package);
/* Reads a name or alias in any letter case. `build` gets the build that the name implies, as
 * cupy-cuda12x does, or NULL. */
bool package_lookup(struct arena *arena, const char *name, enum package *package,
                    const char **build);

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
    enum package package;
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

MUST_CHECK struct error *spec_parse(struct arena *arena, const char *text, struct spec *spec);
/* Parses each text and appends it. */
MUST_CHECK struct error *specs_parse(struct arena *arena, const struct strlist *texts,
                                     struct specs *specs);
/* A spec with one clause, or with none if `version` is NULL. */
struct spec spec_make(struct arena *arena, enum package package, enum relation relation,
                      const char *version, const char *build);
/* Allows the versions of `spec`, and all that are older. */
struct spec spec_ceiling(struct arena *arena, const struct spec *spec);
/* Whether its bounds leave no version at all, as in "<2,==2.1". */
bool spec_contradicts_itself(struct arena *arena, const struct spec *spec);
/* Text that spec_parse reads back as the same spec. */
const char *spec_text(struct arena *arena, const struct spec *spec);
struct strlist specs_texts(struct arena *arena, const struct specs *specs);

bool specs_name(const struct specs *specs, enum package package);
/* Whether every spec for `package` accepts this version; this build. */
bool specs_allow(const struct specs *specs, enum package package, const char *version);
bool specs_allow_build(const struct specs *specs, enum package package, const char *build);
bool specs_ask_local(const struct specs *specs, enum package package);
/* The specs for every other package. */
struct specs specs_without(struct arena *arena, const struct specs *specs, enum package package);
