/* cudaenv-probe is the only program of ours that loads NVIDIA's libraries, so a crash or a hang
 * in them ends only this process. It answers each line of JSON that it reads, until its
 * input ends. */
#pragma once

#include "base/json.h"

struct probe {
    struct arena *arena;
    const json_t *request;
    json_t *answer;
    struct driver *driver; /* Once it has started. */
};

/* The request's "job" names one of these. An error becomes the answer's "problem". If a GPU was
 * "full" or "reserved", the answer's "busy" says so too. */
MUST_CHECK struct error *probe_devices(struct probe *probe);
MUST_CHECK struct error *probe_usage(struct probe *probe);
MUST_CHECK struct error *probe_libraries(struct probe *probe);
MUST_CHECK struct error *probe_compile(struct probe *probe);
MUST_CHECK struct error *probe_context(struct probe *probe);
MUST_CHECK struct error *probe_launch(struct probe *probe);
MUST_CHECK struct error *probe_cublas(struct probe *probe);
MUST_CHECK struct error *probe_cudnn(struct probe *probe);
MUST_CHECK struct error *probe_nccl(struct probe *probe);

/* Says what is about to happen, so that a crash can be blamed on it. */
PRINTF_LIKE(2) void probe_step(struct probe *probe, const char *format, ...);
int probe_number(const struct probe *probe, const char *key);

#define PROBE_FAILURE(probe, ...) error_new((probe)->arena, ERROR_REFUSED, __VA_ARGS__)

MUST_CHECK struct error *library_open(struct probe *probe, const char *soname, void **library);
/* Fills `functions`, a struct of nothing but function pointers, from space-separated names. */
MUST_CHECK struct error *library_bind(struct probe *probe, void *library, const char *names,
                                      void *functions, size_t size);
