#include "base/interrupt.h"
#include "base/path.h"
#include "base/quote.h"
#include "base/scratch.h"
#include "cli/answer.h"
#include "cli/consent.h"
#include "cli/install.h"
#include "cli/kernel_test.h"
#include "cli/print.h"
#include "cli/request.h"
#include "cli/sync_plan.h"
#include "cli/sync_request.h"
#include "store/managed.h"
#include "sync/proof.h"

#include <stdio.h>
#include <unistd.h>

/* Each further plan follows from something fetched or learned, and these are few. */
enum { MOST_PLANS = 24 };

static const struct cli_option options[] = {
    {.name = "--venv", .value = "DIR", .help = "the environment to fill, in place of " VENV_FOLDER},
    {.name = "--dry-run", .help = "show the plan, and change nothing"},
    {.name = "--locked", .help = "install exactly what " LOCK_FILE " names"},
    {.name = "--yes",
     .short_name = "-y",
     .help = "accept the plan and its licences, and do not ask"},
    {.name = "--require-gpu", .help = "fail unless the packages computed on a GPU"},
    {0},
};

struct run {
    struct cli *cli;
    struct sync sync;
    struct notes notes;    /* From reading the request. */
    struct strlist agreed; /* The lines of plans that the user has seen. */
};

static void add_notes(struct arena *arena, const struct sync_plan *plan, const struct notes *more,
                      struct notes *notes)
{
    FOR_EACH (note, more)
        if (plan->toolkit.compiles || !str_has_word("minor-mismatch no-nvcc skipped", note->code))
            notes_add(arena, notes, note->code, "%s", note->message);
}

static struct notes all_notes(const struct run *run, const struct sync_plan *plan)
{
    struct arena *arena = run->cli->arena;
    struct notes notes = {0};
    if (plan->attempt.stack)
        add_notes(arena, plan, &plan->attempt.stack->notes, &notes);
    notes_extend(arena, &notes, &run->notes);
    notes_extend(arena, &notes, &plan->attempt.notes);
    struct notes of_toolkit = plan_notes(&run->sync.installer, &plan->toolkit.install);
    add_notes(arena, plan, &of_toolkit, &notes);
    return notes;
}

static json_t *answer_json(const struct run *run, const struct sync_plan *plan)
{
    struct stack stack = plan->attempt.stack ? *plan->attempt.stack : (struct stack){0};
    stack.notes = all_notes(run, plan);
    json_t *answer = stack_json(run->cli, &stack);
    json_object_set_new(answer, "venv", json_text(run->sync.venv.path));
    json_object_set_new(answer, "plan", sync_plan_json(plan));
    json_object_set_new(answer, "verify", json_null());
    return answer;
}

static void print_dry_run(const struct run *run, const struct sync_plan *plan)
{
    const struct cli *cli = run->cli;
    struct strlist lines = sync_plan_lines(cli, &run->sync, plan);
    struct notes notes = all_notes(run, plan);
    if (cli->json) {
        print_json(cli, answer_json(run, plan));
        return;
    }
    if (plan->attempt.stack)
        print_packages(cli, plan->attempt.stack);
    print("\n%s\n", lines.count ? "It would get:" : "There is nothing to get.");
    FOR_EACH (line, &lines)
        print("  %s\n", *line);
    if (!plan->attempt.is_resolved)
        print("The rest of the plan is known once that is here.\n");
    print_notes(cli, &notes);
}

/* Asks only about what is new since the last plan. */
static struct error *get_consent(struct run *run, const struct sync_plan *plan)
{
    struct arena *arena = run->cli->arena;
    struct strlist lines = sync_plan_lines(run->cli, &run->sync, plan);
    struct buf text = {.arena = arena};
    FOR_EACH (line, &lines)
        if (!strlist_has(&run->agreed, *line))
            buf_format(&text, "  %s\n", *line);
    strlist_extend(arena, &run->agreed, &lines);
    if (!text.length)
        return NULL;
    (void)fprintf(
        stderr, "%s",
        without_terminal_codes(
            arena, str_format(arena, "%s%s:\n%s", plan->attempt.is_resolved ? "For " : "",
                              plan->attempt.is_resolved ? attempt_title(arena, &plan->attempt)
                                                        : "To make a plan",
                              text.data)));
    return cli_confirm(run->cli, plan->toolkit.install.steps.count
                                     ? "Accept the licence terms and go ahead?"
                                     : "Go ahead?");
}

static const char *shown_python(struct arena *arena, const struct cli *cli)
{
    const char *venv = cli_value(cli, "--venv");
    return sh_quote(arena, path_join(arena, venv ? venv : VENV_FOLDER, "bin/python"));
}

static struct error *print_result(struct cli *cli, json_t *answer, const struct verification *proof)
{
    struct error *error = proof_error(cli->arena, proof, cli_flag(cli, "--require-gpu"));
    if (!cli->json) {
        print_stages(cli, proof);
        return error;
    }
    json_object_set_new(answer, "verify", verification_json(proof));
    json_object_set_new(answer, "ok", json_boolean(!error));
    print_json(cli, answer);
    cli->status = error ? (int)error->kind : 0;
    return NULL;
}

static struct error *finish(struct run *run, struct sync_plan *plan)
{
    struct cli *cli = run->cli;
    struct sync *sync = &run->sync;
    sync->installer.report("Proving the environment");
    struct verification proof = sync_prove(sync, &plan->attempt.notes);
    if (interrupt_pending())
        return error_new(cli->arena, ERROR_SYSTEM, "interrupted");
    if (proof.outcome != OUTCOME_FAILED) {
        TRY(sync_settle(sync, plan));
        TRY(sync_remember(sync, answer_json(run, plan)));
    }
    struct notes notes = all_notes(run, plan);
    if (!cli->json) {
        print_packages(cli, plan->attempt.stack);
        print("\n");
    }
    struct error *error = print_result(cli, answer_json(run, plan), &proof);
    if (!cli->json && !error)
        print("\n%s: %s\n",
              notes_have(&notes, "import-fails") ? "Installed, but not all of it imports" : "Ready",
              shown_python(cli->arena, cli));
    if (!cli->json)
        print_notes(cli, &notes);
    if (error && proof.outcome == OUTCOME_FAILED)
        error_hint(cli->arena, error, "cudaenv doctor %s looks for the cause",
                   sh_quote(cli->arena, sync->venv.dir));
    return error;
}

static void print_current(const struct cli *cli, const json_t *answer)
{
    const json_t *stored = json_object_get(answer, "notes");
    struct notes failures = {0};
    for (size_t i = 0; i < json_array_size(stored); i++) {
        const json_t *note = json_array_get(stored, i);
        if (str_eq(json_get_text(note, "code"), "import-fails") && json_get_text(note, "message"))
            notes_add(cli->arena, &failures, "import-fails", "%s", json_get_text(note, "message"));
    }
    print("Up to date%s: %s\n",
          failures.count ? ", but not all of it imported at the last try" : "",
          shown_python(cli->arena, cli));
    print_notes(cli, &failures);
}

/* Importing a framework takes seconds, so the proof is repeated only on request. */
static struct error *report_current(struct run *run)
{
    struct cli *cli = run->cli;
    json_t *answer = run->sync.venv.record.answer;
    json_object_set_new(answer, "plan", json_array());
    struct stage unproven = {"python", OUTCOME_SKIPPED, "nothing has changed since the last proof"};
    struct verification proof = {.stages = {&unproven, 1, 1}};
    if (!cli->json)
        print_current(cli, answer);
    if (cli_flag(cli, "--dry-run")) {
        if (cli->json)
            print_json(cli, answer);
        return NULL;
    }
    if (!cli_flag(cli, "--require-gpu"))
        return cli->json ? print_result(cli, answer, &proof) : NULL;
    proof = sync_prove(&run->sync, NULL);
    return print_result(cli, answer, &proof);
}

static struct error *plan_and_apply(struct run *run, const char *scratch)
{
    struct cli *cli = run->cli;
    struct sync *sync = &run->sync;
    AUTO_RELEASE int claim = -1;
    sync_start(sync, scratch);
    for (int plans = 0; plans < MOST_PLANS; plans++) {
        struct sync_plan plan;
        bool plans_again = false;
        TRY(sync_plan(sync, &plan));
        if (plan.refusal.summary) {
            print_refusal(cli, &plan.refusal);
            cli->status = ERROR_REFUSED;
            return NULL;
        }
        if (cli_flag(cli, "--dry-run")) {
            print_dry_run(run, &plan);
            return NULL;
        }
        TRY(get_consent(run, &plan));
        TRY(sync_fetch_tools(sync, &plan));
        if (plan.tools.count)
            continue;
        if (claim < 0)
            TRY(venv_claim(cli->arena, &sync->venv, sync->installer.report, &claim));
        if (venv_has_changed(cli->arena, &sync->venv)) {
            managed_release(&claim);
            TRY(cli_sync_read_state(cli, sync, &run->notes));
            if (sync_is_current(sync, false))
                return report_current(run);
            sync_start(sync, scratch);
            continue;
        }
        TRY(sync_install(sync, &plan, &plans_again));
        if (!plans_again)
            return finish(run, &plan);
    }
    return error_new(cli->arena, ERROR_SYSTEM, "the plan changed %d times, and did not settle",
                     MOST_PLANS);
}

static struct error *run_sync(struct cli *cli)
{
    struct run run = {.cli = cli};
    TRY(cli_sync_open(cli, &run.sync, &run.notes));
    if (sync_is_current(&run.sync, true))
        return report_current(&run);
    TRY(cli_sync_request(cli, &run.sync, &run.notes));
    if (sync_is_current(&run.sync, false))
        return report_current(&run);
    DEFER_INTERRUPTS;
    AUTO_REMOVE struct scratch scratch = {0};
    TRY(scratch_make(cli->ctx, &scratch));
    return plan_and_apply(&run, scratch.path);
}

const struct command cmd_sync = {
    .name = "sync",
    .section = SECTION_CHOOSE,
    .operands = "[SPEC...]",
    .summary = "Make ./" VENV_FOLDER " hold a project that works on this machine",
    .details =
        "It finds the project's dependency file, solves, shows a plan and asks. Then it gets\n"
        "the Python and any toolkit, installs with uv, builds extensions and proves the result.",
    .options = {options, file_options, host_options, json_options},
    .most_operands = ANY_NUMBER,
    .needs_catalog = true,
    .run = run_sync,
};
