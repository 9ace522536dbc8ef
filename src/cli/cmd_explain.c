#include "cli/findings.h"
#include "cli/print.h"
#include "explain/explain.h"

#include <unistd.h>

static const char *summarize(struct arena *arena, const struct explanation *explanation)
{
    if (!explanation->lines)
        return "The log is empty, so no version problem was found. Errors usually go to standard "
               "error: COMMAND 2>&1 | cudaenv explain";
    struct buf summary = {.arena = arena};
    size_t count = explanation->findings.count;
    buf_format(&summary, "Read %zu line%s and found ", explanation->lines,
               explanation->lines == 1 ? "" : "s");
    if (count)
        buf_format(&summary, "%zu version problem%s.", count, count == 1 ? "" : "s");
    else
        buf_add(&summary, "no version problem that cudaenv knows.");
    FOR_EACH (remark, &explanation->remarks)
        buf_format(&summary, " %s", *remark);
    return buf_text(&summary);
}

static struct error *run_explain(struct cli *cli)
{
    const char *path = cli->operands.count ? cli->operands.items[0] : "-";
    if (str_eq(path, "-") && isatty(STDIN_FILENO))
        print_message(cli, "hint", "paste the log, then press Ctrl-D on an empty line");
    struct explanation explanation;
    TRY(explain_log(cli->arena, phrasebook_load(cli->arena, cli->catalog), path, &explanation));
    print_findings(cli, &explanation.findings, summarize(cli->arena, &explanation), NULL);
    return NULL;
}

const struct command cmd_explain = {
    .name = "explain",
    .section = SECTION_DIAGNOSE,
    .operands = "[LOG]",
    .summary = "Name the cause and the fix of an error log",
    .details = "Reads standard input if LOG is missing or \"-\": COMMAND 2>&1 | cudaenv explain\n"
               "The answer is about the machine that wrote the log; this one is not looked at.",
    .options = {json_options},
    .most_operands = 1,
    .needs_catalog = true,
    .run = run_explain,
};
