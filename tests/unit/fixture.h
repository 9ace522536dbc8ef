/* What unit tests share. Criterion runs each test in a process of its own. */
#pragma once

#include "base/context.h"
#include "catalog/catalog.h"
#include "catalog/db.h"

#include <criterion/criterion.h>
#include <string.h>

struct arena *test_arena(void);
/* An empty environment, with a new folder as CUDAENV_HOME and as the root. */
struct context *test_context(void);
struct catalog *test_catalog(void);
/* Writes a file below that folder and gives its path. */
const char *test_file(const char *name, const char *text);

#define ASSERT_OK(call)                                                   \
    do {                                                                  \
        struct error *failure = (call);                                   \
        cr_assert_null(failure, "%s", error_text(test_arena(), failure)); \
    } while (0)

#define ASSERT_HOLDS(text, part) \
    cr_assert(strstr((text), (part)), "no '%s' in '%s'", (part), (text))
