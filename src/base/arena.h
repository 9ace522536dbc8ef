/* One arena owns all of a command's memory. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct arena {
    struct arena_block *newest;
};

/* Returns zeroed memory, aligned for any type. */
__attribute__((returns_nonnull)) void *arena_alloc(struct arena *arena, size_t size);
void arena_free(struct arena *arena);
/* Says so and exits as for any failure of the system. Every write is safe to interrupt. */
_Noreturn void out_of_memory(void);

#define ARENA_NEW(arena, type) ((type *)arena_alloc((arena), sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc((arena), sizeof(type) * (count)))

/* A growable array is `struct name { VEC_OF(type); };`, and starts zeroed. */
#define VEC_OF(type) \
    type *items;     \
    size_t count, capacity

__attribute__((returns_nonnull)) void *vec_grow(struct arena *arena, void *items, size_t count,
                                                size_t *capacity, size_t item_size);

/* `vec` is evaluated more than once. */
#define VEC_PUSH(arena, vec, ...)                                                         \
    ((vec)->items = (vec)->count < (vec)->capacity                                        \
                        ? (vec)->items                                                    \
                        : vec_grow((arena), (vec)->items, (vec)->count, &(vec)->capacity, \
                                   sizeof(__typeof__(*(vec)->items))),                    \
     (vec)->items[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)

/* Declares `item` as a pointer to each element that the vector holds when the loop starts. */
#define FOR_EACH(item, vec)                                                               \
    for (__typeof__((vec)->items[0]) *(item) = (vec)->items,                              \
                                     *item##_end = (item) ? (item) + (vec)->count : NULL; \
         (item) != item##_end; (item)++)

/* Keeps equal items in their order, which qsort does not promise. */
void sort_stable(struct arena *arena, void *items, size_t count, size_t item_size,
                 int (*compare)(const void *left, const void *right, const void *context),
                 const void *context);

#define VEC_SORT(arena, vec, compare, context)                                                     \
    sort_stable((arena), (vec)->items, (vec)->count, sizeof(__typeof__(*(vec)->items)), (compare), \
                (context))
