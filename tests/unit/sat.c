#include "solve/sat.h"

#include "fixture.h"

#include <stdlib.h>

/* Enough for exclusion by digits as well as by pairs. */
enum { MOST_OPTIONS = 150, USERS = 2, USER_OPTIONS = 4 };

/* Each user's options accept some of the shared choice's, as builds accept toolkits. */
struct puzzle {
    int shared;
    bool accepts[USERS][USER_OPTIONS][MOST_OPTIONS];
};

static const int numbers[MOST_OPTIONS];

static bool best_by_trying_all(const struct puzzle *puzzle, int best[USERS + 1])
{
    for (best[0] = 0; best[0] < USER_OPTIONS; best[0]++)
        for (best[1] = 0; best[1] < USER_OPTIONS; best[1]++)
            for (best[2] = 0; best[2] < puzzle->shared; best[2]++)
                if (puzzle->accepts[0][best[0]][best[2]] && puzzle->accepts[1][best[1]][best[2]])
                    return true;
    return false;
}

static struct sat *encode(const struct puzzle *puzzle)
{
    struct sat *sat = sat_new(test_arena());
    for (int choice = 0; choice <= USERS; choice++)
        sat_choice(sat, choice == USERS);
    int shared[MOST_OPTIONS] = {0};
    for (int i = 0; i < puzzle->shared; i++)
        shared[i] = sat_option(sat, USERS, &numbers[i]);
    for (int user = 0; user < USERS; user++) {
        for (int option = 0; option < USER_OPTIONS; option++) {
            struct option_ids accepted = {0};
            for (int i = 0; i < puzzle->shared; i++)
                if (puzzle->accepts[user][option][i])
                    VEC_PUSH(test_arena(), &accepted, shared[i]);
            sat_require(sat, sat_option(sat, user, &numbers[option]), &accepted);
        }
    }
    return sat;
}

Test(sat, the_answer_is_the_first_in_order_however_long_an_exclusive_choice_is)
{
    unsigned seed = 1, solved = 0;
    enum { PUZZLES = 400 };
    for (int round = 0; round < PUZZLES; round++) {
        struct puzzle puzzle = {.shared = 1 + rand_r(&seed) % MOST_OPTIONS};
        for (int user = 0; user < USERS; user++)
            for (int option = 0; option < USER_OPTIONS; option++)
                for (int i = 0; i < puzzle.shared; i++)
                    puzzle.accepts[user][option][i] = rand_r(&seed) % 25 == 0;
        int best[USERS + 1];
        struct sat *sat = encode(&puzzle);
        bool solvable = best_by_trying_all(&puzzle, best);
        cr_assert_eq(sat_solve(sat), solvable, "puzzle %d", round);
        for (int choice = 0; solvable && choice <= USERS; choice++)
            cr_assert_eq(sat_chosen(sat, choice), &numbers[best[choice]], "puzzle %d", round);
        solved += solvable;
    }
    cr_assert(solved > PUZZLES / 4 && solved < PUZZLES);
}
