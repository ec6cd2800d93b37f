/* Large sequences. Each has memory of its own, is old from birth and never moves. */

#include "gc/heap.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

/* From this size a sequence is mapped directly, on huge pages. Below it, malloc reuses memory without faults. */
#define MAPPED_BYTES (4 * MB)
/* Successive sequences start this many cache lines apart, in a cycle. Otherwise equal indices of arrays whose size is a
 * power of two would compete for one set of the cache. */
#define CACHE_LINE 64
#define STAGGER_LINES 5
#define STAGGER_CYCLE 8

struct large {
    struct object *sequence;
    char *memory;
    size_t bytes;
};

static VECTOR(struct large) all;

static char *obtain(size_t bytes, bool zeroed) {
    if (bytes < MAPPED_BYTES) return zeroed ? calloc(1, bytes) : malloc(bytes);
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return NULL;
    smelt_prefer_huge_pages(memory, bytes);
    return memory;
}

static void release(struct large large) {
    if (large.sequence->header & SMELT_CARDED) smelt_heap.large_traced_bytes -= large.bytes;
    if (large.bytes < MAPPED_BYTES) {
        free(large.memory);
    } else {
        munmap(large.memory, large.bytes);
    }
    smelt_heap.large_bytes -= large.bytes;
}

struct object *smelt_large_new(uint32_t header, uint32_t length) {
    if (all.capacity == 0) {
        mallopt(M_MMAP_THRESHOLD, MAPPED_BYTES);
        mallopt(M_TRIM_THRESHOLD, (int)min_size(64 * MB, smelt_memory_target / 16));
    }
    bool is_traced = element_traced(header);
    static size_t made;
    size_t before = (is_traced ? card_bytes(length) : 0) + made++ % STAGGER_CYCLE * STAGGER_LINES * CACHE_LINE;
    size_t bytes = before + CACHE_LINE + sequence_bytes(header, length);
    char *memory = obtain(bytes, is_traced);
    if (!memory) smelt_out_of_memory("an array on the heap");

    /* Aligned elements keep vector loads within one line. */
    size_t elements = round_up((size_t)memory + before + SMELT_BODY_OFFSET, CACHE_LINE);
    struct object *sequence = (struct object *)(elements - SMELT_BODY_OFFSET);
    sequence->header = header | SMELT_LARGE | (is_traced ? SMELT_WATCHED | SMELT_CARDED : 0);
    sequence->length = length;
    PUSH(all, ((struct large){sequence, memory, bytes}));
    smelt_heap.large_bytes += bytes;
    if (is_traced) smelt_heap.large_traced_bytes += bytes;
    return sequence;
}

void smelt_large_visit_marked(void (*visit)(struct object *)) {
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].sequence->header & LARGE_MARK) visit(all.items[i].sequence);
}

void smelt_large_sweep(void) {
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++) {
        struct large large = all.items[i];
        if (large.sequence->header & LARGE_MARK) {
            large.sequence->header &= ~LARGE_MARK;
            all.items[kept++] = large;
        } else {
            release(large);
        }
    }
    all.count = kept;
}
