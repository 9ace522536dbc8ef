/* Lays the user's own tables over the catalog in effect. */
#include "catalog/open.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "catalog/cache.h"
#include "catalog/update.h"

#include <string.h>

/* Stands for the catalog and the content of the tables. Zero if one cannot be read. */
static uint64_t overlay_key(struct db_image image, const char *dir)
{
    struct arena scratch = {0};
    struct strlist names;
    uint64_t key =
        dir_list(&scratch, dir, TABLE_FILES, &names) ? checksum(image.bytes, image.size) : 0;
    FOR_EACH (name, &names) {
        struct buf content;
        if (!key || file_read(&scratch, path_join(&scratch, dir, *name), &content))
            key = 0;
        else
            key = content_hash(key, *name, strlen(*name)) + checksum(content.data, content.length);
    }
    arena_free(&scratch);
    return key;
}

/* Checking rows takes far longer than reading them, so the result is kept. */
static struct error *lay_over(const struct context *ctx, const char *dir, struct db_image *image)
{
    const struct db_image plain = *image;
    uint64_t key = overlay_key(plain, dir);
    if (key && cached_image_read(ctx, "overlay", key, image))
        return NULL;
    *image = plain;
    TRY(catalog_lay_over(ctx->arena, dir, image));
    if (key && key == overlay_key(plain, dir))
        cached_image_write(ctx, "overlay", key, *image);
    return NULL;
}

struct error *catalog_open(const struct context *ctx, struct catalog **catalog)
{
    struct db_image image = catalog_in_effect(ctx);
    const char *overlay = context_home(ctx, OVERLAY_DIR);
    if (path_is_dir(overlay))
        TRY(lay_over(ctx, overlay, &image));
    *catalog = image.bytes == catalog_embedded("catalog.db").bytes
                   ? catalog_open_core(ctx->arena, catalog_embedded("catalog-core.db"), image)
                   : catalog_open_image(ctx->arena, image);
    return NULL;
}
