/* Prints a profile, by source function and as folded stacks. */

#include "debug/calls.h"
#include "debug/profile.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MAX_ROWS 25

/* A function of the user's, or the collector. At first there is one for each place. */
struct row {
    uint32_t place;
    uint32_t last_counted;
    uint64_t self, total, self_at_place;
};

static VECTOR(struct row) rows;

static int order(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

static uint64_t function_key(uint32_t place) {
    return place == COLLECTOR ? UINT64_MAX : (uint64_t)place_at(place)->file << 32 | place_at(place)->function;
}

static uint32_t line_of(uint32_t place) { return place == COLLECTOR ? 0 : place_at(place)->line; }

static int by_function(const void *a, const void *b) {
    return order(function_key(((const struct row *)a)->place), function_key(((const struct row *)b)->place));
}

static int by_function_and_line(const void *a, const void *b) {
    int first = by_function(a, b);
    return first ? first : order(line_of(((const struct row *)a)->place), line_of(((const struct row *)b)->place));
}

static int by_cost(const void *left, const void *right) {
    const struct row *a = left, *b = right;
    return a->self != b->self ? order(b->self, a->self) : a->total != b->total ? order(b->total, a->total) : by_function(a, b);
}

static bool has_row(uint32_t node) {
    uint32_t place = smelt_profile.nodes[node].place;
    return place == COLLECTOR || !is_in_basis(place);
}

/* Makes a row for each function, with its own cost and the place of its costliest line. */
static void sum_own_costs(void) {
    const struct node *nodes = smelt_profile.nodes;
    for (uint32_t node = 1; node < smelt_profile.count; node++) {
        uint32_t owner = node;
        while (owner != ROOT && !has_row(owner)) owner = nodes[owner].parent;
        if (owner != ROOT) PUSH(rows, ((struct row){.place = nodes[owner].place, .self = nodes[node].cost}));
    }
    if (rows.count == 0) return;
    qsort(rows.items, rows.count, sizeof *rows.items, by_function_and_line);
    size_t kept = 0;
    for (size_t i = 0; i < rows.count;) {
        struct row line = rows.items[i++];
        while (i < rows.count && by_function_and_line(&line, &rows.items[i]) == 0) line.self += rows.items[i++].self;
        if (kept == 0 || by_function(&line, &rows.items[kept - 1])) rows.items[kept++] = (struct row){.place = line.place};
        struct row *function = &rows.items[kept - 1];
        function->self += line.self;
        if (line.self > function->self_at_place) {
            function->self_at_place = line.self;
            function->place = line.place;
        }
    }
    rows.count = kept;
}

/* A sample counts once for each function on its stack, however often that recurs. */
static void sum_total_costs(void) {
    const struct node *nodes = smelt_profile.nodes;
    for (uint32_t leaf = 1; leaf < smelt_profile.count; leaf++) {
        for (uint32_t node = leaf; node != ROOT && nodes[leaf].cost > 0; node = nodes[node].parent) {
            if (!has_row(node)) continue;
            struct row key = {.place = nodes[node].place};
            struct row *row = bsearch(&key, rows.items, rows.count, sizeof key, by_function);
            if (row->last_counted != leaf) row->total += nodes[leaf].cost;
            row->last_counted = leaf;
        }
    }
}

static void print_stack(FILE *out, uint32_t index) {
    struct node node = smelt_profile.nodes[index];
    if (node.parent != ROOT) {
        print_stack(out, node.parent);
        fputc(';', out);
    }
    if (node.place == COLLECTOR) {
        fputs("<collector>", out);
    } else {
        fprintf(out, "%s (%s)", function_of(node.place), is_in_basis(node.place) ? "Basis" : file_of(node.place));
    }
}

static void write_folded(const char *path) {
    FILE *out = fopen(path, "w");
    for (uint32_t node = 1; out && node < smelt_profile.count; node++) {
        if (smelt_profile.nodes[node].cost == 0) continue;
        print_stack(out, node);
        fprintf(out, " %" PRIu64 "\n", smelt_profile.nodes[node].cost);
    }
    if (!out || fclose(out) != 0) perror(path);
}

void smelt_report_profile(void) {
    uint64_t all = 0;
    for (uint32_t node = 0; node < smelt_profile.count; node++) all += smelt_profile.nodes[node].cost;
    if (smelt_profile.counts_bytes) {
        fprintf(stderr, "Allocation profile: %" PRIu64 " bytes\n", all);
    } else {
        fprintf(stderr, "Time profile: %.2f s in %" PRIu64 " samples\n", (double)clock() / CLOCKS_PER_SEC, all);
    }
    sum_own_costs();
    sum_total_costs();
    if (rows.count > 0) {
        qsort(rows.items, rows.count, sizeof *rows.items, by_cost);
        fprintf(stderr, "  self   total  %-30s costliest line\n", "function");
    }
    for (size_t i = 0; i < min_size(rows.count, MAX_ROWS); i++) {
        struct row row = rows.items[i];
        fprintf(stderr, "%5.1f%%  %5.1f%%  ", 100 * (double)row.self / (double)all, 100 * (double)row.total / (double)all);
        if (row.place == COLLECTOR) {
            fputs("<collector>\n", stderr);
        } else {
            fprintf(stderr, "%-30s %s:%u\n", function_of(row.place), file_of(row.place), line_of(row.place));
        }
    }
    if (smelt_options.folded_file) write_folded(smelt_options.folded_file);
}
