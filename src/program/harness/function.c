/* Calls a C `solution`. All but the last lines come first, out of reach of the solution's macros. */
#include <stdio.h>
#include <stdlib.h>

enum { GRIDFUZZ_ROWS = 3, GRIDFUZZ_ANSWER = 4 };

static size_t gridfuzz_row_count;

/* Untyped, because solutions differ in where they put `const`. */
static void *gridfuzz_read_rows(void) {
    FILE *file = fdopen(GRIDFUZZ_ROWS, "r");
    char **rows = NULL;
    for (;;) {
        char *row = NULL;
        size_t capacity = 0;
        ssize_t length = getdelim(&row, &capacity, '\n', file);
        if (length <= 0) return rows;
        if (row[length - 1] == '\n') row[length - 1] = '\0';
        rows = realloc(rows, (gridfuzz_row_count + 1) * sizeof *rows);
        if (!rows) abort();
        rows[gridfuzz_row_count++] = row;
    }
}

static void gridfuzz_number(long long number) { dprintf(GRIDFUZZ_ANSWER, "%lld\n", number); }
static void gridfuzz_unsigned(unsigned long long number) { dprintf(GRIDFUZZ_ANSWER, "%llu\n", number); }
static void gridfuzz_real(double number) { dprintf(GRIDFUZZ_ANSWER, "%.15g\n", number); }
static void gridfuzz_word(const char *word) { dprintf(GRIDFUZZ_ANSWER, "%s\n", word ? word : "NULL"); }
static void gridfuzz_boolean(_Bool truth) { gridfuzz_word(truth ? "true" : "false"); }

typedef unsigned long gridfuzz_wide;
typedef unsigned long long gridfuzz_widest;
#define GRIDFUZZ_WRITE(answer)                  \
    _Generic((answer),                          \
        char *: gridfuzz_word,                  \
        const char *: gridfuzz_word,            \
        _Bool: gridfuzz_boolean,                \
        double: gridfuzz_real,                  \
        gridfuzz_wide: gridfuzz_unsigned,       \
        gridfuzz_widest: gridfuzz_unsigned,     \
        default: gridfuzz_number)(answer)

#define main gridfuzz_leftover_main
#include GRIDFUZZ_SOLUTION
#undef main

signed main(void) {
    void *gridfuzz_rows = gridfuzz_read_rows();
    GRIDFUZZ_WRITE(solution(gridfuzz_rows, gridfuzz_row_count));
    return 0;
}
