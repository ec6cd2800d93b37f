/* Marking: sets a bit for every word of a live object. When workers share it, the one that sets the bit of an object's
 * first word scans the object. */

#include "gc/survey.h"
#include "parallel/pool.h"

#include <stdlib.h>

/* A long sequence is marked this many elements at a time, which bounds the mark stack. */
#define MARK_SLICE 512
/* A collector looks whether another needs work after this many objects. */
#define OBJECTS_BETWEEN_LOOKS 256

struct marking {
    struct survey survey;
    /* While the nursery is marked too: a bit for the first word of each live object in it. */
    char *nursery;
    uint64_t *young_bits;
    struct pool pool;
    atomic_size_t next_ticket;
};

struct marker {
    struct marking *marking;
    struct backlog unscanned;
};

static inline bool is_shared(const struct survey *survey) { return IS_PARALLEL && survey->segments; }

/* Gives the earlier bits. */
ALWAYS_INLINE uint64_t set_bits(uint64_t *bits, uint64_t ones, bool shared) {
    if (shared) return __atomic_fetch_or(bits, ones, __ATOMIC_RELAXED);
    uint64_t earlier = *bits;
    *bits = earlier | ones;
    return earlier;
}

/* Sets a word's bit, and tells whether it was clear. */
ALWAYS_INLINE bool claim_word(uint64_t *bits, size_t word, bool shared) {
    uint64_t bit = (uint64_t)1 << word % 64;
    return !(set_bits(&bits[word / 64], bit, shared) & bit);
}

/* The same for a whole object in one step, if it ends within the block. */
ALWAYS_INLINE bool claim_words(uint64_t *block, uint64_t ones) {
    uint64_t earlier = __atomic_load_n(block, __ATOMIC_RELAXED);
    while (!(earlier & ones))
        if (__atomic_compare_exchange_n(block, &earlier, earlier | ones, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) return true;
    return false;
}

static void set_live_words(const struct survey *survey, size_t first, size_t count) {
    for (size_t word = first, end = first + count; word < end;) {
        if (is_shared(survey) && word % SEGMENT_WORDS == 0 && word > first) survey->segments[word / SEGMENT_WORDS].first_whole_word = end;
        size_t here = min_size(end - word, 64 - word % 64);
        set_bits(&survey->live_bits[word / 64], UINT64_MAX >> (64 - here) << word % 64, is_shared(survey));
        word += here;
    }
}

ALWAYS_INLINE void defer(void *context, value *slot) {
    struct marker *marker = context;
    if (is_pointer(*slot)) PUSH(marker->unscanned.words, *slot);
}

static void scan_later(struct marker *marker, struct object *object) {
    uint32_t header = header_of(object);
    if (!has_kind(header, SMELT_KIND_SEQUENCE)) {
        visit_object(object, defer, marker);
    } else if (element_traced(header)) {
        PUSH(marker->unscanned.slices, ((struct slice){object, 0, object->length}));
    }
}

static bool claim_large(struct object *object, uint32_t header) {
    return is_sequence_with(header, SMELT_LARGE) && !(header & LARGE_MARK) &&
           __atomic_compare_exchange_n(&object->header, &header, header | LARGE_MARK, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

/* Marks an object that the loop below does not: one that is irregular, young, static or large. */
static __attribute__((noinline)) void mark_other(struct marker *marker, struct object *object, uint32_t header) {
    const struct marking *marking = marker->marking;
    const struct survey *survey = &marking->survey;
    size_t offset = offset_of(survey, (value)object);
    if (offset < survey->old_bytes) {
        if (!claim_word(survey->live_bits, offset / 8, is_shared(survey))) return;
        size_t cards = is_sequence_with(header, SMELT_CARDED) ? card_object_bytes(object->length) : 0;
        set_live_words(survey, (offset - cards) / 8, (cards + object_bytes(object)) / 8);
        scan_later(marker, object);
    } else if ((value)object - (value)marking->nursery < NURSERY_SPAN) {
        if (claim_word(marking->young_bits, (size_t)((char *)object - marking->nursery) / 8, false)) scan_later(marker, object);
    } else if (claim_large(object, header)) {
        scan_later(marker, object);
    }
}

/* Follows fields in the order that promotion laid them out, so it mostly reads memory in sequence. */
ALWAYS_INLINE void mark_words(struct marker *marker, bool shared) {
    const struct survey *survey = &marker->marking->survey;
    struct backlog *unscanned = &marker->unscanned;
    uint64_t *bits = survey->live_bits;
    const value old = (value)survey->old;
    const size_t end = survey->old_bytes;
    size_t count = unscanned->words.count;
    for (size_t until_look = OBJECTS_BETWEEN_LOOKS; count > 0;) {
        if (shared && UNLIKELY(--until_look == 0)) {
            until_look = OBJECTS_BETWEEN_LOOKS;
            unscanned->words.count = count;
            if (count > 1 && is_wanted(&marker->marking->pool)) smelt_pool_give_words(&marker->marking->pool, unscanned);
            count = unscanned->words.count;
        }
        struct object *object = object_of(unscanned->words.items[--count]);
        size_t offset = (value)object - old, word = offset / 8;
        if (offset < end && is_live_word(bits, word)) continue;
        uint32_t header = header_of(object);
        uint64_t ones = ((uint64_t)1 << small_bytes(header) / 8) - 1, in_next_block = ones >> 1 >> (63 - word % 64);
        if (UNLIKELY(!is_small(header) || offset >= end || count + SMELT_SMALL_TRACED_MASK >= unscanned->words.capacity ||
                     (shared && in_next_block))) {
            unscanned->words.count = count;
            mark_other(marker, object, header);
            count = unscanned->words.count;
            continue;
        }
        if (!shared) {
            bits[word / 64] |= ones << word % 64;
            bits[word / 64 + 1] |= in_next_block;
        } else if (!claim_words(&bits[word / 64], ones << word % 64)) {
            continue;
        }
        value *waiting = unscanned->words.items;
        for (size_t i = small_traced(header); i-- > 0;) {
            value field = object->fields[i];
            waiting[count] = field;
            count += is_pointer(field);
        }
    }
    unscanned->words.count = 0;
}

static void scan_part_of_a_slice(struct marker *marker) {
    struct slice *slice = &marker->unscanned.slices.items[marker->unscanned.slices.count - 1];
    if (is_shared(&marker->marking->survey) && slice->to - slice->from > MARK_SLICE && is_wanted(&marker->marking->pool)) {
        size_t middle = (slice->from + slice->to) / 2;
        smelt_pool_give_slice(&marker->marking->pool, (struct slice){slice->sequence, middle, slice->to});
        slice->to = middle;
    }
    size_t from = slice->from;
    slice->from = min_size(from + MARK_SLICE, slice->to);
    visit_elements(slice->sequence, from, slice->from, defer, marker);
    if (slice->from == slice->to) marker->unscanned.slices.count--;
}

static __attribute__((noinline)) void mark_backlog(struct marker *marker) {
    for (;; scan_part_of_a_slice(marker)) {
        if (is_shared(&marker->marking->survey)) {
            mark_words(marker, true);
        } else {
            mark_words(marker, false);
        }
        if (marker->unscanned.slices.count == 0) return;
    }
}

static void mark_from(void *marker, value *root) {
    defer(marker, root);
    mark_backlog(marker);
}

static void mark_job(struct worker *worker, void *context) {
    (void)worker;
    struct marking *marking = context;
    struct marker marker = {.marking = marking};
    bool shared = is_shared(&marking->survey);
    if (shared) smelt_pool_enter(&marking->pool);
    visit_roots(&(struct share){.next_ticket = &marking->next_ticket}, mark_from, &marker);
    while (shared && smelt_pool_take(&marking->pool, &marker.unscanned)) mark_backlog(&marker);
    free(marker.unscanned.words.items);
    free(marker.unscanned.slices.items);
}

static void *new_table(size_t count, size_t item_bytes) {
    void *table = calloc(count, item_bytes);
    if (!table) smelt_out_of_memory("the heap's tables");
    return table;
}

void *smelt_new_block_table(size_t bytes) { return new_table(blocks_for(bytes), sizeof(uint64_t)); }

struct survey smelt_mark(struct worker *worker, bool shares, uint64_t *young_bits) {
    size_t bytes = old_bytes(worker->heap);
    struct marking marking = {.survey = {.old = worker->heap->old, .old_bytes = bytes, .live_bits = smelt_new_block_table(bytes)},
                              .nursery = worker->nursery.start,
                              .young_bits = young_bits};
    if (IS_PARALLEL && shares) marking.survey.segments = new_table(segments_for(bytes) + 1, sizeof(struct segment));
    run_job(worker, shares, mark_job, &marking);
    if (IS_PARALLEL) smelt_pool_free(&marking.pool);
    return marking.survey;
}
