#include "model/host.h"

const char *gpu_title(struct arena *arena, const struct gpu *gpu)
{
    if (!gpu->sm || str_starts(gpu->name, "sm_"))
        return gpu->name;
    return str_format(arena, "%s (sm_%d)", gpu->name, gpu->sm);
}

bool host_is_other_arch(const struct host *host)
{
    return host->arch && !str_eq(host->arch, "x86_64");
}
