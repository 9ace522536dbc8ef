/* What cannot be chosen. NULL or empty means that the fact sets no limit. */
#pragma once

#include "base/str.h"

struct gpu {
    const char *name;
    int sm; /* 86 for compute capability 8.6; 0 if it could not be learned. */
};

struct gpus {
    VEC_OF(struct gpu);
};

struct host {
    const char *driver, *glibc, *arch;
    struct gpus gpus;
};

struct hosts {
    VEC_OF(struct host);
};

/* "GeForce RTX 3090 (sm_86)" */
const char *gpu_title(struct arena *arena, const struct gpu *gpu);
/* Whether it is known not to be x86_64, which is all that the catalog has framework builds for. */
bool host_is_other_arch(const struct host *host);
