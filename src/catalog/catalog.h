/* The catalog's rows as structs, oldest first. A NULL or zero limit is none or unknown; `unsure`
 * lists the columns that are unknown or unverified, for str_has_word. */
#pragma once

#include "base/context.h"
#include "model/delivery.h"
#include "model/host.h"
#include "model/spec.h"
#include "model/version.h"

struct catalog;

struct cuda_release {
    const char *version, *series; /* "12.4.1", "12.4" */
    const char *nvcc, *cudart, *driver, *driver_minor, *ptx_isa, *glibc_min;
    /* The next confirmed floor, from this release on: an unknown one is no higher. */
    const char *glibc_enough;
    struct range gcc;
    struct sm_list sm;
    const char *unsure;
    bool lacks_arm; /* It has no build for Arm servers. */
};

struct cuda_releases {
    VEC_OF(struct cuda_release);
};

/* One build of cuDNN or NCCL. */
struct library_build {
    const char *version, *cuda; /* `cuda` is "10.2" or "12.x". */
    int sm_min;
    const char *unsure;
};

struct library_builds {
    VEC_OF(struct library_build);
};

enum build_rank {
    RANK_DEFAULT,
    RANK_INDEX,
    RANK_SIDE,
    RANK_THIRD_PARTY,
    RANK_FALLBACK,
    RANK_SUPERSEDED
};

/* One build of a framework or an extension. repodata/schema.sql explains the fields. */
struct build {
    const struct package *package;
    const char *version, *build, *arch;
    const char *cuda; /* NULL if it is tied to no CUDA. */
    struct range toolkits;
    const char *cudnn, *nccl, *bundled, *loads, *python;
    struct sm_list sm, ptx;
    int sm_min;
    const char *glibc_min, *gcc_min, *nvcc_options;
    const char *required, *pins, *constrains, *provides;
    struct prerequisites *parsed; /* Filled by catalog_prerequisites. */
    enum build_rank rank;
    const char *dist, *dist_local, *index, *url, *pip_options;
    enum index_kind index_kind;
    enum compiles compiles;
    const char *build_requires, *build_variables;
    const char *unsure;
};

struct builds {
    VEC_OF(struct build);
};

/* One thing that a build requires. Equal texts give the same pointer. */
struct prerequisite {
    const char *text;
    const struct package *package; /* NULL if nothing can meet it. */
    struct specs either;
};

struct prerequisites {
    VEC_OF(const struct prerequisite *);
};

/* Enough of a build to tell that it is of no use. */
struct outline {
    enum build_rank rank;
    const struct prerequisite *framework; /* NULL if it requires none. */
};

struct outlines {
    VEC_OF(struct outline);
};

struct soname {
    const char *soname, *library; /* "libcublas.so.12", "cublas" */
    struct range cuda;
};

struct sonames {
    VEC_OF(struct soname);
};

enum break_effect { BREAK_REFUSES, BREAK_IS_AVOIDED, BREAK_IS_NOTED, BREAK_IS_UNSEEN };

struct known_break {
    const char *name;
    const struct package *package;
    struct range versions, built_with, cuda, gcc, glibc, sm;
    const char *arch, *problem, *cure;
    enum break_effect effect;
};

struct known_breaks {
    VEC_OF(struct known_break);
};

struct architecture {
    int sm;
    const char *name, *first_cuda, *last_cuda, *last_driver;
    const char *first_driver; /* That of first_cuda. */
    bool is_board;
};

struct architectures {
    VEC_OF(struct architecture);
};

struct nvcc_option {
    const char *name;
    const char *since, *removed_by; /* The oldest CUDA known to have it, and to have dropped it. */
    bool since_is_first;            /* No older CUDA has it. */
};

struct nvcc_options {
    VEC_OF(struct nvcc_option);
};

/* A series of GCC or Python. */
struct series {
    const char *series, *newest;
};

struct series_list {
    VEC_OF(struct series);
};

const struct packages *catalog_packages(struct catalog *catalog);
/* By its exact name; NULL if there is none. */
const struct package *catalog_package(struct catalog *catalog, const char *name);

const struct cuda_releases *catalog_cuda(struct catalog *catalog);
const struct library_builds *catalog_library(struct catalog *catalog,
                                             const struct package *cudnn_or_nccl);
const struct sonames *catalog_sonames(struct catalog *catalog);
const struct known_breaks *catalog_breaks(struct catalog *catalog);
const struct architectures *catalog_architectures(struct catalog *catalog);
const struct nvcc_options *catalog_nvcc_options(struct catalog *catalog);
const struct series_list *catalog_series(struct catalog *catalog,
                                         const struct package *gcc_or_python);

const struct strlist *catalog_releases(struct catalog *catalog, const struct package *wheel);
/* The builds of the release at this place in that list. The one that is preferred comes last. */
const struct builds *catalog_builds_at(struct catalog *catalog, const struct package *wheel,
                                       size_t place);
/* The same by its version; none if the catalog lacks it. */
const struct builds *catalog_builds_of(struct catalog *catalog, const struct package *wheel,
                                       const char *version);
/* The same for every release, which is far slower. */
const struct builds *catalog_builds(struct catalog *catalog, const struct package *wheel);

/* Of the builds of the release at this place. It costs far less than catalog_builds_at. */
struct outlines catalog_outlines_at(struct catalog *catalog, const struct package *wheel,
                                    size_t place);
/* All that a build requires: its `requires`, its pins and its caps. */
struct prerequisites catalog_prerequisites(struct catalog *catalog, const struct build *build);
/* What must hold of other wheels, only if a stack has them. */
struct prerequisites catalog_constraints(struct catalog *catalog, const struct build *build);
/* Both. */
struct prerequisites catalog_limits(struct catalog *catalog, const struct build *build);
/* The prerequisites that its wheel does not declare. */
struct prerequisites catalog_caps(struct catalog *catalog, const struct build *build);
/* A NULL `build` is any. */
bool prerequisite_allows(const struct prerequisite *needed, const char *version, const char *build);
/* Whether the build requires that package, and this release of it will do. */
bool build_takes(struct catalog *catalog, const struct build *build, const struct package *package,
                 const char *version);
/* The version of a feature that the build provides, or NULL. */
const char *build_feature(struct arena *arena, const struct build *build, const char *feature);
/* The wheels of which some build provides the feature. */
struct package_list catalog_providers(struct catalog *catalog, const struct package *feature);
/* The framework that a wheel is, or that its newest release requires at any remove; or NULL. */
const struct package *catalog_framework_of(struct catalog *catalog, const struct package *wheel);

/* These give NULL for what the catalog lacks. */

/* The first release that starts with `prefix`, such as "12.4". */
const struct cuda_release *catalog_first_cuda(struct catalog *catalog, const char *prefix);
const struct architecture *catalog_architecture(struct catalog *catalog, int sm);
const struct series *catalog_series_of(struct catalog *catalog, const struct package *gcc_or_python,
                                       const char *version);
/* The soname that this CUDA gives a library such as "cublas". */
const char *catalog_soname(struct catalog *catalog, const char *library, const char *cuda);
/* The container image of a minor release. */
const char *catalog_image(struct catalog *catalog, const char *series);
/* The oldest CUDA known to have this nvcc option. */
const char *catalog_nvcc_option_since(struct catalog *catalog, const char *name);
const struct build *catalog_build(struct catalog *catalog, const struct package *wheel,
                                  const char *version, const char *name);
/* An option that the build's extension builder passes, and that this nvcc is too old for. */
const char *catalog_option_lacked(struct catalog *catalog, const struct build *build,
                                  const char *series);
/* The oldest listed GCC whose libstdc++ has a version such as "GLIBCXX_3.4.30" or "CXXABI_1.3.8".
 * `is_first` is false if the version is older than the whole list. */
const char *catalog_libstdcxx_gcc(struct catalog *catalog, const char *symbol_version,
                                  bool *is_first);
/* The newest CUDA, as major.minor, that a driver fully supports: what nvidia-smi shows. NULL if
 * the driver is older than the whole catalog. */
const char *catalog_driver_cuda(struct catalog *catalog, const char *driver);

/* The GPU target that the most toolkits have. */
int catalog_commonest_target(struct catalog *catalog);
/* The GPUs whose name holds `part`, oldest first. */
struct gpus catalog_gpus_named(struct catalog *catalog, const char *part);

/* What a library built with this CUDA serves: its whole major ("12.x") if that has minor-version
 * compatibility, else only its minor ("10.2"). */
const char *catalog_cuda_family(struct catalog *catalog, const char *cuda);
bool catalog_minors_mix(struct catalog *catalog, const char *cuda);

/* Every release of a package, oldest first. GCC and Python have one for each series. */
struct strlist catalog_versions(struct catalog *catalog, const struct package *package);
