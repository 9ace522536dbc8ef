/* Which code runs on a GPU, which is given by its compute capability. */
#pragma once

#include "catalog/catalog.h"
#include "elf/fatbin.h"

enum gpu_support { GPU_NO_CODE, GPU_FROM_PTX, GPU_MACHINE_CODE };

/* Whether it is a chip that is built into a board, as Jetson's are, and is on no card. */
bool sm_is_of_board(int sm);
/* Machine code runs on GPUs of its major whose minor is no lower. A board's runs on
 * nothing else. */
bool machine_code_runs_on(int target, int gpu);
/* Whether that holds for one of `targets`. */
bool sm_runs_on(const struct sm_list *targets, int gpu);
/* Whether what this CUDA makes for cards and Arm servers runs on the GPU. It does on every card. */
bool server_cuda_runs_on(const char *cuda, int gpu);
/* sm_runs_on, for code of a known CUDA: where that is false, a board needs its very own target. */
bool compiled_code_runs_on(const struct sm_list *targets, const char *cuda, int gpu);

/* By the targets in a file. */
enum gpu_support fatbin_support(const struct fatbin *fatbin, int gpu);
/* By the targets in a row. With none listed, only `sm_min` limits it. */
enum gpu_support build_support(const struct build *build, int gpu);
/* Up to CUDA 12, boards have a toolkit of their own; later ones must share that of servers. */
bool toolkit_has_board_build(const struct cuda_release *release);
bool toolkit_has_dropped(struct catalog *catalog, const struct cuda_release *release, int gpu);
