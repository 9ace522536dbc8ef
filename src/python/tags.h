/* What the tags in the names of wheels, conda's builds and compiled modules say. */
#pragma once

#include "base/str.h"

/* The CUDA in a wheel's tag or a conda build string: "11.8" for cu118 and py3.10_cuda11.8_0, "12"
 * for cuda12x. NULL if it names none. Accepts NULL. */
const char *tag_cuda(struct arena *arena, const char *tag);
/* The series of torch in a wheel's tag or a page's address: "2.4" for cu12torch2.4cxx11abiFALSE,
 * pt24cu121, cu.12.4.torch.2.4, torch-2.4.0+cu121 and pyt240. NULL if it names none.
 * Accepts NULL. */
const char *tag_torch(struct arena *arena, const char *tag);
/* "1" for a tag with cxx11abiTRUE, "0" for one with cxx11abiFALSE, in lower case; else NULL. */
const char *tag_abi(const char *tag);
/* The folder of an address that names a build of torch: "cu118", "cpu". Or NULL. */
const char *index_build(struct arena *arena, const char *url);
/* Whether a tag or build string marks a build without CUDA. Accepts NULL. */
bool tag_is_cpu(const char *tag);

/* From NAME-VERSION[-BUILD]-PYTHON-ABI-PLATFORM.whl, in lower case. */
struct wheel_name {
    const char *name, *version; /* The version keeps its +tag. */
    const char *python;         /* "3.10"; NULL if it serves several. */
    const char *platform;
};

/* False unless the address or path is that of a wheel. */
bool wheel_name_parse(struct arena *arena, const char *url, struct wheel_name *wheel);
/* The Python that a module's name is tagged for, such as "3.8"; or NULL. */
const char *module_python(struct arena *arena, const char *path);
