/* A build step: compile-catalog REPODATA WHOLE CORE */
#include "base/file.h"
#include "base/path.h"
#include "catalog/db.h"

#include <stdio.h>

static struct error *compile(struct arena *arena, const char *dir, char *const *outputs)
{
    struct buf schema = {.arena = arena};
    struct db_image image;
    struct strlist parts = dir_glob(arena, dir, "schema*.sql");
    FOR_EACH (part, &parts) {
        const char *text;
        TRY(file_read_text(arena, *part, &text));
        buf_add(&schema, text);
    }
    TRY(catalog_compile(arena, buf_text(&schema), dir, &image));
    struct db_image core = catalog_cut_core(arena, image);
    TRY(file_replace(arena, outputs[0], image.bytes, image.size));
    return file_replace(arena, outputs[1], core.bytes, core.size);
}

int main(int argc, char **argv)
{
    struct arena arena = {0};
    struct error *error =
        argc == 4 ? compile(&arena, argv[1], argv + 2)
                  : error_new(&arena, ERROR_INPUT, "usage: compile-catalog REPODATA WHOLE CORE");
    int status = error ? (int)error->kind : 0;
    if (error)
        (void)fprintf(stderr, "error: %s\n", error_text(&arena, error));
    arena_free(&arena);
    return status;
}
