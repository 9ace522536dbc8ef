#include "base/path.h"
#include "base/quote.h"
#include "cli/listing.h"
#include "cli/print.h"
#include "store/store.h"

static struct error *run_list(struct cli *cli)
{
    struct installations found;
    struct strlist adopted;
    TRY(store_discover(cli->ctx, cli->catalog, &found));
    TRY(adopted_read(cli->ctx, &adopted));
    print_installations(cli, &found);
    FOR_EACH (dir, &adopted)
        if (!path_is_dir(*dir))
            print_message(cli, "note", "an adopted folder is gone; drop it with: cudaenv forget %s",
                          sh_quote(cli->arena, *dir));
    if (!cli->json && (!found.count || found.items[0].package != PACKAGE_CUDA))
        print_message(cli, "hint",
                      "no toolkit was found; try cudaenv adopt DIR or cudaenv install cuda");
    return NULL;
}

const struct command cmd_list = {
    .name = "list",
    .section = SECTION_MANAGE,
    .summary = "List the toolkits, cuDNNs, NCCLs and GCCs on disk",
    .options = {json_options},
    .needs_catalog = true,
    .run = run_list,
};
