#include "solve/solve.h"

#include "base/quote.h"
#include "model/release.h"
#include "solve/answer.h"
#include "solve/ask.h"
#include "solve/causes.h"

static void note_older_release(struct pool *pool, const struct request *request,
                               struct stack *stack)
{
    struct selection plain;
    if (!stack->has_caveats || !stack->pip.count)
        return;
    /* Going back a whole major of CUDA costs more than any note. */
    struct request same_major = *request;
    same_major.specs = specs_with(
        pool->arena, &request->specs,
        spec_make(pool->arena, PACKAGE_CUDA, IS_PREFIX,
                  version_cut(pool->arena, stack_find(stack, PACKAGE_CUDA)->version, 1), NULL));
    if (!ask_best(pool, &same_major, true, &plain))
        return;
    bool older = false;
    FOR_EACH (item, &plain) {
        const struct stack_package *chosen = stack_find(stack, (*item)->package);
        older = older || ((*item)->build && chosen &&
                          release_compare((*item)->version, chosen->version) < 0);
    }
    const struct stack *other = older ? answer_describe(pool, request, plain) : NULL;
    if (!other || other->has_caveats)
        return;
    struct strlist texts = specs_texts(pool->arena, &other->specs);
    notes_add(pool->arena, &stack->notes, "older-release",
              "an older release has none of the drawbacks noted above: %s",
              sh_join(pool->arena, &texts));
}

struct stack *solve_or_refuse(struct arena *arena, struct catalog *catalog,
                              const struct request *request, struct refusal *refusal)
{
    AUTO_CLOSE_POOL struct pool *pool = pool_open(arena, catalog, request);
    struct stack *stack = answer_best(pool, request);
    if (stack && request->suggest_older)
        note_older_release(pool, request, stack);
    if (!stack && refusal)
        *refusal = refusal_explain(&(struct inquiry){arena, catalog, pool, request});
    return stack;
}

struct stack *solve(struct arena *arena, struct catalog *catalog, const struct request *request)
{
    return solve_or_refuse(arena, catalog, request, NULL);
}
