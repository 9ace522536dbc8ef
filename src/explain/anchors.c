#include "explain/anchors.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

/* A column of the table stands for one character that anchors use. */
enum { COLUMN_OTHER, COLUMN_BLANK, FIRST_COLUMN };

/* Marks a move into a state where some anchor ends. */
static const uint32_t ENDS = UINT32_C(1) << 31;

struct state {
    struct {
        VEC_OF(size_t);
    } patterns;
    uint32_t fallback; /* The longest proper suffix that is a state too. */
};

/* A state is named by where its row of `moves` starts. */
struct anchors {
    unsigned char columns[256];
    uint32_t width, rows;
    uint32_t *moves;
    struct state *states;
};

static const char *anchor_of(const struct pattern *pattern)
{
    return pattern->pieces.items[pattern->anchor].choices.items[0];
}

static struct state *state_at(const struct anchors *anchors, uint32_t row)
{
    return &anchors->states[row / anchors->width];
}

/* Gives the most states that can be needed. */
static size_t assign_columns(struct anchors *anchors, const struct patterns *patterns)
{
    size_t states = 1;
    anchors->width = FIRST_COLUMN;
    anchors->columns[' '] = anchors->columns['\n'] = COLUMN_BLANK;
    FOR_EACH (pattern, patterns)
        for (const unsigned char *c = (const unsigned char *)anchor_of(pattern); *c; c++, states++)
            if (!anchors->columns[*c])
                anchors->columns[*c] = anchors->columns[toupper(*c)] = anchors->width++;
    return states;
}

static void add_anchor(struct arena *arena, struct anchors *anchors, const char *text,
                       size_t pattern)
{
    uint32_t row = 0;
    for (; *text; text++) {
        uint32_t *move = &anchors->moves[row + anchors->columns[(unsigned char)*text]];
        if (!*move)
            *move = anchors->rows++ * anchors->width;
        row = *move;
    }
    VEC_PUSH(arena, &state_at(anchors, row)->patterns, pattern);
}

/* Breadth first, so that a state's fallback is complete before the state is. */
static void complete_moves(struct arena *arena, struct anchors *anchors)
{
    uint32_t *queue = ARENA_ARRAY(arena, uint32_t, anchors->rows);
    for (size_t next = 0, queued = 1; next < queued; next++) {
        uint32_t row = queue[next], fallback = state_at(anchors, row)->fallback;
        for (uint32_t column = 0; column < anchors->width; column++) {
            uint32_t *move = &anchors->moves[row + column];
            uint32_t inherited = row ? anchors->moves[fallback + column] : 0;
            if (!*move) {
                *move = column == COLUMN_BLANK ? row : inherited;
                continue;
            }
            struct state *child = state_at(anchors, *move);
            child->fallback = inherited & ~ENDS;
            FOR_EACH (pattern, &state_at(anchors, child->fallback)->patterns)
                VEC_PUSH(arena, &child->patterns, *pattern);
            queue[queued++] = *move;
            *move |= child->patterns.count ? ENDS : 0;
        }
    }
}

struct anchors *anchors_build(struct arena *arena, const struct patterns *patterns)
{
    struct anchors *anchors = ARENA_NEW(arena, struct anchors);
    size_t states = assign_columns(anchors, patterns);
    anchors->states = ARENA_ARRAY(arena, struct state, states);
    anchors->moves = ARENA_ARRAY(arena, uint32_t, states * anchors->width);
    anchors->rows = 1;
    for (size_t i = 0; i < patterns->count; i++)
        add_anchor(arena, anchors, anchor_of(&patterns->items[i]), i);
    complete_moves(arena, anchors);
    return anchors;
}

void anchors_scan(const struct anchors *anchors, uint32_t *state, const char *text, const char *end,
                  struct anchor_listener listener)
{
    const uint32_t *moves = anchors->moves;
    uint32_t row = *state;
    while (text < end) {
        row = moves[row + anchors->columns[(unsigned char)*text++]];
        if (!(row & ENDS))
            continue;
        row &= ~ENDS;
        FOR_EACH (pattern, &state_at(anchors, row)->patterns)
            listener.found(listener.receiver, *pattern, text);
    }
    *state = row;
}
