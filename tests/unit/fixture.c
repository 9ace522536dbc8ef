#include "fixture.h"

#include "base/file.h"
#include "base/path.h"
#include "catalog/open.h"

#include <stdlib.h>

static struct arena arena;
static struct context context;
static struct catalog *catalog;

struct arena *test_arena(void)
{
    return &arena;
}

static void remove_home(void)
{
    error_ignore(tree_remove(&arena, context.home));
}

struct context *test_context(void)
{
    if (context.arena)
        return &context;
    char *home = str_copy(&arena, "/tmp/cudaenv-test-XXXXXX");
    cr_assert_not_null(mkdtemp(home));
    char *environment[] = {str_format(&arena, "CUDAENV_HOME=%s", home),
                           str_format(&arena, "CUDAENV_SYSROOT=%s", home), NULL};
    ASSERT_OK(context_init(&context, &arena, environment));
    cr_assert_eq(atexit(remove_home), 0);
    return &context;
}

struct catalog *test_catalog(void)
{
    if (!catalog)
        ASSERT_OK(catalog_open(test_context(), &catalog));
    return catalog;
}

const char *test_file(const char *name, const char *text)
{
    const char *path = context_home(test_context(), name);
    ASSERT_OK(file_replace(&arena, path, text, strlen(text)));
    return path;
}
