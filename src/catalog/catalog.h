/* The catalog's rows as structs, oldest first. A NULL or zero limit is none or unknown; `unsure`
 * lists the columns that are unknown or unverified, for str_has_word. */
#pragma once

#include "base/context.h"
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

enum build_rank { RANK_DEFAULT, RANK_INDEX, RANK_SIDE };

/* One build of a framework. repodata/schema.sql explains the fields. */
struct build {
    enum package package;
    const char *version, *build, *cuda;
    struct range toolkits;
    const char *cudnn, *nccl, *bundled, *loads, *python;
    struct sm_list sm, ptx;
    int sm_min;
    const char *glibc_min, *gcc_min, *nvcc_options, *cxx11_abi;
    enum build_rank rank;
    const char *pip, *pip_local;
    const char *unsure;
    int release;     /* Its release's place among the framework's, from 0 for the oldest. */
    uint64_t limits; /* Equal for builds that obey the same rules. */
};

struct builds {
    VEC_OF(struct build);
};

struct companion {
    const char *version, *torch;
    enum package package;
    bool tagged;
    const char *unsure;
};

struct companions {
    VEC_OF(struct companion);
};

struct soname {
    const char *soname, *library; /* "libcublas.so.12", "cublas" */
    struct range cuda;
};

struct sonames {
    VEC_OF(struct soname);
};

struct known_break {
    const char *name;
    struct range cuda, gcc, glibc;
    const char *arch, *effect, *problem, *cure;
    bool refuses;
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

const struct cuda_releases *catalog_cuda(struct catalog *catalog);
const struct library_builds *catalog_library(struct catalog *catalog, enum package cudnn_or_nccl);
/* Patch releases included. Of one release, the build that is preferred comes last. */
const struct builds *catalog_builds(struct catalog *catalog, enum package framework);
/* The same, but perhaps only those of the major.minor of `version`, which is far quicker. */
const struct builds *catalog_builds_near(struct catalog *catalog, enum package framework,
                                         const char *version);
const struct companions *catalog_companions(struct catalog *catalog);
/* Those that go with one release of torch. */
struct companions catalog_companions_of(struct catalog *catalog, const char *torch);
const struct sonames *catalog_sonames(struct catalog *catalog);
const struct known_breaks *catalog_breaks(struct catalog *catalog);
const struct architectures *catalog_architectures(struct catalog *catalog);
const struct nvcc_options *catalog_nvcc_options(struct catalog *catalog);
const struct series_list *catalog_series(struct catalog *catalog, enum package gcc_or_python);

/* These give NULL for what the catalog lacks. */

/* The first release that starts with `prefix`, such as "12.4". */
const struct cuda_release *catalog_first_cuda(struct catalog *catalog, const char *prefix);
const struct architecture *catalog_architecture(struct catalog *catalog, int sm);
const struct series *catalog_series_of(struct catalog *catalog, enum package gcc_or_python,
                                       const char *version);
/* The soname that this CUDA gives a library such as "cublas". */
const char *catalog_soname(struct catalog *catalog, const char *library, const char *cuda);
/* The container image of a minor release. */
const char *catalog_image(struct catalog *catalog, const char *series);
/* The oldest CUDA known to have this nvcc option. */
const char *catalog_nvcc_option_since(struct catalog *catalog, const char *name);
const struct build *catalog_build(struct catalog *catalog, enum package framework,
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

/* Whether the catalog pairs a release of torchvision or torchaudio with this one of torch. */
bool catalog_companion_pairs(struct catalog *catalog, enum package companion, const char *version,
                             const char *torch);
/* The GPU target that the most toolkits have. */
int catalog_commonest_target(struct catalog *catalog);
/* The GPUs whose name holds `part`, oldest first. */
struct gpus catalog_gpus_named(struct catalog *catalog, const char *part);
/* Zero if the catalog lacks these four hexadecimal digits. */
int catalog_sm_of_device(struct catalog *catalog, const char *pci_id);

/* What a library built with this CUDA serves: its whole major ("12.x") if that has minor-version
 * compatibility, else only its minor ("10.2"). */
const char *catalog_cuda_family(struct catalog *catalog, const char *cuda);
bool catalog_minors_mix(struct catalog *catalog, const char *cuda);

/* Every release of a package, oldest first. GCC and Python have one for each series. */
struct strlist catalog_versions(struct catalog *catalog, enum package package);
