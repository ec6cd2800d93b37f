/* The major collection: marks, then slides the old generation down in one pass.
 *
 * Marking sets a bit for every word of a live object. An object's new address is then the live words before its
 * block of 64, from a table, plus a population count within the block (Kermany and Petrank's Compressor). So
 * pointers can be updated while objects move, order is kept, and the only extra memory is a thirty-second. */

#include "gc/heap.h"
#include "stack/stack.h"

#include <stdlib.h>
#include <string.h>

/* A long sequence is marked this many elements at a time, which bounds the mark stack. */
#define MARK_SLICE 512

struct slice {
    struct object *sequence;
    size_t from;
};

static uint64_t *live_bits;
static size_t *live_before;
/* While the nursery is marked too: a bit for the first word of each live object in it. */
static uint64_t *young_bits;
static size_t old_bytes;
/* Everything below this offset is live, and so stays where it is. */
static size_t settled_bytes;
static VECTOR(value) unscanned;
static VECTOR(struct slice) slices;

ALWAYS_INLINE size_t offset_of(value v) { return v - (value)smelt_heap.old; }
ALWAYS_INLINE bool is_live_word(const uint64_t *bits, size_t word) { return bits[word / 64] >> word % 64 & 1; }

static void set_live_words(size_t word, size_t count) {
    for (size_t end = word + count; word < end;) {
        size_t here = min_size(end - word, 64 - word % 64);
        live_bits[word / 64] |= UINT64_MAX >> (64 - here) << word % 64;
        word += here;
    }
}

ALWAYS_INLINE void defer(value *slot) {
    if (is_pointer(*slot)) PUSH(unscanned, *slot);
}

static void scan_later(struct object *object) {
    if (!has_kind(object->header, SMELT_KIND_SEQUENCE)) {
        visit_object(object, defer);
    } else if (element_traced(object->header)) {
        PUSH(slices, ((struct slice){object, 0}));
    }
}

/* Marks an object that the loop below does not: one that is irregular, young, static or large. */
static __attribute__((noinline)) void mark_other(struct object *object) {
    size_t offset = offset_of((value)object);
    if (offset < old_bytes) {
        size_t cards = is_sequence_with(object->header, SMELT_CARDED) ? card_object_bytes(object->length) : 0;
        set_live_words((offset - cards) / 8, (cards + object_bytes(object)) / 8);
        scan_later(object);
    } else if ((value)object - (value)smelt_heap.nursery < ZONE_BYTES) {
        size_t word = (size_t)((char *)object - smelt_heap.nursery) / 8;
        if (!is_live_word(young_bits, word)) scan_later(object);
        young_bits[word / 64] |= (uint64_t)1 << word % 64;
    } else if (is_sequence_with(object->header, SMELT_LARGE) && !(object->header & LARGE_MARK)) {
        object->header |= LARGE_MARK;
        scan_later(object);
    }
}

/* Follows fields in the order that promotion laid them out, so it mostly reads memory in sequence. */
static void mark_unscanned(void) {
    uint64_t *bits = live_bits;
    const value old = (value)smelt_heap.old;
    const size_t end = old_bytes;
    size_t count = unscanned.count;
    while (count > 0) {
        struct object *object = object_of(unscanned.items[--count]);
        size_t offset = (value)object - old, word = offset / 8;
        if (offset < end && is_live_word(bits, word)) continue;
        uint32_t header = object->header;
        if (UNLIKELY(!is_small(header) || offset >= end || count + SMELT_SMALL_TRACED_MASK >= unscanned.capacity)) {
            unscanned.count = count;
            mark_other(object);
            count = unscanned.count;
        } else {
            uint64_t ones = ((uint64_t)1 << small_bytes(header) / 8) - 1;
            bits[word / 64] |= ones << word % 64;
            bits[word / 64 + 1] |= ones >> 1 >> (63 - word % 64);
            value *waiting = unscanned.items;
            for (size_t i = small_traced(header); i-- > 0;) {
                value field = object->fields[i];
                waiting[count] = field;
                count += is_pointer(field);
            }
        }
    }
    unscanned.count = 0;
}

static void mark_from(value *root) {
    defer(root);
    for (mark_unscanned(); slices.count > 0; mark_unscanned()) {
        struct slice *slice = &slices.items[slices.count - 1];
        size_t from = slice->from, length = slice->sequence->length;
        slice->from = min_size(from + MARK_SLICE, length);
        visit_elements(slice->sequence, from, slice->from, defer);
        if (slice->from == length) slices.count--;
    }
}

ALWAYS_INLINE void visit_roots(slot_visitor visit) {
    for (char *frame = smelt_state.ml_sp; frame < smelt_stack.floor;) frame = visit_frame(frame, visit);
    visit(&smelt_stack.captured);
    visit_slots(smelt_program.globals, smelt_program.global_count, visit);
    for (char *at = smelt_program.mutable_statics; at != smelt_program.mutable_statics_end;) {
        visit_object((struct object *)at, visit);
        at += object_bytes((struct object *)at);
    }
}

/* Fills `live_before`, and returns the live bytes. */
static size_t plan_moves(size_t blocks) {
    size_t live = 0;
    settled_bytes = 0;
    for (size_t block = 0; block < blocks; block++) {
        live_before[block] = live;
        if (live == 64 * 8 * block) settled_bytes = live;
        live += 8 * (size_t)__builtin_popcountll(live_bits[block]);
    }
    return live;
}

ALWAYS_INLINE void update(value *slot) {
    size_t offset = offset_of(*slot), word = offset / 8;
    if (offset - settled_bytes >= old_bytes - settled_bytes || !is_pointer(*slot)) return;
    uint64_t earlier = live_bits[word / 64] & (((uint64_t)1 << word % 64) - 1);
    *slot = (value)smelt_heap.old + live_before[word / 64] + 8 * (size_t)__builtin_popcountll(earlier) + offset % 8;
}

static bool is_dead(value v) {
    if (!is_pointer(v)) return false;
    if (offset_of(v) < old_bytes) return !is_live_word(live_bits, offset_of(v) / 8);
    uint32_t header = object_of(v)->header;
    return is_sequence_with(header, SMELT_LARGE) && !(header & LARGE_MARK);
}

static void update_irregular(struct object *object) {
    if (!has_kind(object->header, SMELT_KIND_WEAK)) {
        visit_object(object, update);
    } else if (is_dead(object->fields[0])) {
        object->fields[0] = 0;
        smelt_heap.cleared_weak = true;
    } else {
        update(object->fields);
    }
}

/* The first word from `word` on whose bit differs from those of `skipped`, or one that is at least `end`. */
ALWAYS_INLINE size_t skip_words(size_t word, size_t end, uint64_t skipped) {
    size_t block = word / 64;
    uint64_t found = (live_bits[block] ^ skipped) & UINT64_MAX << word % 64;
    while (found == 0) {
        if (++block * 64 >= end) return end;
        found = live_bits[block] ^ skipped;
    }
    return block * 64 + (size_t)__builtin_ctzll(found);
}

/* Updates and moves each run of adjacent live objects. */
static void compact(void) {
    char *old = smelt_heap.old, *to = old;
    size_t words = old_bytes / 8;
    for (size_t word = skip_words(0, words, 0); word < words; word = skip_words(word, words, 0)) {
        char *run = old + 8 * word;
        word = skip_words(word, words, UINT64_MAX);
        char *run_end = old + 8 * word;
        for (char *at = run; at < run_end;) {
            struct object *object = (struct object *)at;
            uint32_t header = object->header;
            if (LIKELY(is_small(header))) {
                at += small_bytes(header);
                visit_slots(object->fields, small_traced(header), update);
            } else {
                at += object_bytes(object);
                update_irregular(object);
            }
        }
        if (to != run) memmove(to, run, (size_t)(run_end - run));
        to += run_end - run;
    }
}

/* The blocks of 64 words that cover `bytes`, and one more that marking may write to. */
static size_t blocks_for(size_t bytes) { return bytes / (64 * 8) + 2; }

static void *new_table(size_t bytes) {
    void *table = calloc(blocks_for(bytes), sizeof(uint64_t));
    if (!table) smelt_out_of_memory("the heap's tables");
    return table;
}

static void mark(void) {
    old_bytes = smelt_old_bytes();
    live_bits = new_table(old_bytes);
    visit_roots(mark_from);
}

static void unmark_large(struct object *sequence) { sequence->header &= ~LARGE_MARK; }

void smelt_forget_dead_objects(void) {
    young_bits = new_table((size_t)(smelt_state.frontier - smelt_heap.nursery));
    smelt_barrier_lift();
    mark();
    smelt_barrier_place(smelt_state.barrier);
    smelt_forget_remembered(is_dead);
    smelt_large_visit_marked(unmark_large);
    free(live_bits);
    free(young_bits);
}

void smelt_major_collection(void) {
    smelt_barrier_lift();
    mark();
    live_before = new_table(old_bytes);
    size_t live = plan_moves(blocks_for(old_bytes));
    visit_roots(update);
    smelt_barrier_place(smelt_state.barrier);
    smelt_large_visit_marked(update_irregular);
    compact();
    smelt_heap.old_top = smelt_heap.old + live;
    smelt_large_sweep();
    free(live_before);
    free(live_bits);
}
