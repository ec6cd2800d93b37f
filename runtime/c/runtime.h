/* What every part of the runtime may use: the shared state, the options, and ways to stop. */

#pragma once

#include "abi.h"

#include <stdbool.h>

#define KB ((size_t)1 << 10)
#define MB ((size_t)1 << 20)
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* All of the runtime is in the executable, so nothing needs the global offset table. */
#pragma GCC visibility push(hidden)

extern struct smelt_state smelt_state;
extern const struct smelt_program smelt_program;

/* The command line without its `@MLton ... --` groups. */
extern int smelt_argc;
extern char **smelt_argv;

struct smelt_options {
    size_t max_heap; /* 0 if not given */
    double ram_slop;
    bool messages;
    bool summary;
    const char *summary_file;
    const char *folded_file;
    bool stress;
    size_t stress_bytes;
};
extern struct smelt_options smelt_options;

/* Reads the compiled-in options, the environment and the command line, and sets smelt_argc and smelt_argv. */
void smelt_parse_options(int argc, char **argv);

void smelt_check_processor(void);

/* Prints a line on standard error and exits with 1. */
_Noreturn void smelt_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* For a broken contract with the compiler: prints a line and aborts. */
_Noreturn void smelt_bug(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void smelt_exit(int32_t status);

/* Doubles a malloc'd array of items, or ends the program. */
void *smelt_grow(void *items, size_t *capacity, size_t item_bytes);

/* Whether a signal waits for the ML handler, and how many critical sections hold it back. */
extern volatile int32_t smelt_signal_pending;
extern int32_t smelt_atomic_depth;

#pragma GCC visibility pop

/* A growable array, empty when zeroed. */
#define VECTOR(type) \
    struct { \
        type *items; \
        size_t count, capacity; \
    }
#define PUSH(vector, item) \
    do { \
        if (UNLIKELY((vector).count == (vector).capacity)) \
            (vector).items = smelt_grow((vector).items, &(vector).capacity, sizeof *(vector).items); \
        (vector).items[(vector).count++] = (item); \
    } while (0)

static inline size_t min_size(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t max_size(size_t a, size_t b) { return a > b ? a : b; }
/* `unit` is a power of two. */
static inline size_t round_up(size_t n, size_t unit) { return (n + unit - 1) & ~(unit - 1); }

/* Makes the next limit check fail if a signal is pending, and otherwise when the nursery is full. */
static inline void smelt_arm_limit(void) {
    /* In this order, a signal that arrives between the lines is not lost. */
    smelt_state.limit = smelt_state.true_limit;
    if (smelt_signal_pending && smelt_atomic_depth == 0) smelt_state.limit = NULL;
}
