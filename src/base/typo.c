#include "base/typo.h"

#include <string.h>

enum { LONGEST_TYPO = 40 };

/* Edits that turn one word into the other; swapping two neighbours counts as one. */
static int edit_distance(const char *left, size_t rows, const char *right, size_t columns)
{
    int cost[LONGEST_TYPO + 1][LONGEST_TYPO + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (!i || !j) {
                cost[i][j] = (int)(i + j);
                continue;
            }
            int best = cost[i - 1][j - 1] + (left[i - 1] != right[j - 1]);
            int gap = (cost[i - 1][j] < cost[i][j - 1] ? cost[i - 1][j] : cost[i][j - 1]) + 1;
            best = gap < best ? gap : best;
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1] &&
                cost[i - 2][j - 2] + 1 < best)
                best = cost[i - 2][j - 2] + 1;
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

const char *typo_closest(const char *typed, const struct strlist *candidates)
{
    size_t length = strlen(typed);
    const char *closest = NULL;
    int limit = length < 5 ? 2 : 3;
    FOR_EACH (candidate, candidates) {
        if (length > LONGEST_TYPO || strlen(*candidate) > LONGEST_TYPO)
            continue;
        int distance = edit_distance(typed, length, *candidate, strlen(*candidate));
        if (distance < limit) {
            limit = distance;
            closest = *candidate;
        }
    }
    return closest;
}
