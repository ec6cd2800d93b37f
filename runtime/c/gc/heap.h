/* The heap: a nursery, an old generation and large sequences.
 *
 * A minor collection moves everything live in the nursery to the end of the old generation. A major one always
 * follows a minor one, so it meets an empty nursery and an empty remembered set. */

#pragma once

#include "gc/memory.h"
#include "gc/object.h"

#pragma GCC visibility push(hidden)

/* A sequence of this size or more is allocated apart, and never moves. */
#define LARGE_BYTES (64 * KB)
/* Objects are copied in blocks, which may read and write this far past their end. */
#define COPY_SLACK 64
/* In the header of a large sequence, during a major collection. */
#define LARGE_MARK (1 << 7)

struct smelt_heap {
    char *nursery;
    size_t nursery_bytes;
    char *old, *old_top;
    size_t large_bytes, large_traced_bytes;
    /* Whether a weak pointer has lost its target since finalizers last looked. */
    bool cleared_weak;
    bool has_finalizers;
    /* For the allocation profiler: is told of bytes allocated, and returns how many may pass until the next time. */
    size_t (*sample)(size_t bytes);
    size_t until_sample;
};
extern struct smelt_heap smelt_heap;

struct smelt_pauses {
    uint64_t count, total_ns, longest_ns;
};

struct smelt_statistics {
    uint64_t allocated, promoted, last_live, max_live, max_heap;
    struct smelt_pauses minor, major;
    volatile bool is_collecting;
    /* Processor time costs a system call to read, so it is kept only for programs that ask for it. */
    bool keeps_cpu_time;
    int64_t user_ns, system_ns;
};
extern struct smelt_statistics smelt_statistics;

static inline size_t smelt_old_bytes(void) { return (size_t)(smelt_heap.old_top - smelt_heap.old); }
static inline size_t smelt_tenured_bytes(void) { return smelt_old_bytes() + smelt_heap.large_bytes; }

/* heap.c */
void smelt_heap_init(void);
/* Room for objects that the runtime fills before the next collection. It is young, or else so is nothing. */
char *smelt_allocate(size_t bytes);
void smelt_gc_collect(void);

/* minor.c. Returns a measure in bytes of the work that it did. */
size_t smelt_minor_collection(void);
void smelt_forget_remembered(bool (*is_dead)(value));

/* major.c */
void smelt_major_collection(void);
/* Marks both generations to take dead objects out of the remembered set. A minor and a major collection must follow,
 * as these objects are left pointing into the nursery. */
void smelt_forget_dead_objects(void);

/* large.c */
struct object *smelt_large_new(uint32_t header, uint32_t length);
void smelt_large_visit_marked(void (*visit)(struct object *));
/* Frees the large sequences that are not marked, and unmarks the rest. */
void smelt_large_sweep(void);

/* statistics.c */
struct smelt_stopwatch {
    uint64_t wall_ns;
    int64_t user_ns, system_ns;
};
struct smelt_stopwatch smelt_pause_begin(void);
void smelt_pause_end(struct smelt_stopwatch start, struct smelt_pauses *pauses);
void smelt_print_summary(void);

#pragma GCC visibility pop
