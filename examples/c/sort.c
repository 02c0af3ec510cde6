/* Sorts a few prices, largest first.
 *
 *   cc sort.c -lcleat */
#include <stdio.h>

#include <cleat/cleat.h>

int main(void) {
    double prices[] = {19.99, 4.5, 120.0, -3.25, 4.5};
    size_t count = sizeof prices / sizeof *prices;

    /* NULL is the default engine, which chooses between the host and a GPU for each call. */
    if (cleat_sort(NULL, prices, count, CLEAT_F64, CLEAT_DESCENDING) != CLEAT_OK) {
        fprintf(stderr, "%s\n", cleat_last_error());
        return 1;
    }

    for (size_t i = 0; i < count; i++)
        printf("%g ", prices[i]);
    printf("(sorted on %s: %s)\n", cleat_last_engine(), cleat_last_reason());
    return prices[0] == 120.0 && prices[count - 1] == -3.25 ? 0 : 1;
}
