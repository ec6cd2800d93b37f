/* The minor collection, and the remembered set that lets it ignore most of the heap.
 *
 * Only three kinds of place can point into a nursery: frames newer than the return barrier, globals if one was
 * set, and old objects that the write barrier remembered. Survivors are copied depth first, which keeps a list
 * or a subtree together.
 *
 * When workers share the collection, each starts with its own roots and copies into a buffer of its own. Two may copy one
 * object: a compare-and-swap on its header decides whose copy counts. Each slot has one collector, and no collector reads
 * another's copy, so those need no ordering. */

#include "gc/heap.h"
#include "parallel/pool.h"
#include "stack/stack.h"

#include <string.h>

/* What scanning a root is taken to cost, against copying a byte. */
#define WORK_PER_REMEMBERED 16
/* A collector looks whether another needs work each time that it has copied this much. */
#define BYTES_BETWEEN_LOOKS (2 * KB)
#define MOST_SMALL_COPY (SMELT_SMALL_BYTES_MASK + COPY_SLACK)
/* Cards are scanned a word at a time. */
#define CARD_GROUP 8
#define CARD_BATCH 16

struct minor_collection {
    struct pool pool;
    bool is_shared;
    atomic_size_t root_work;
};

static inline bool is_shared(const struct worker *worker) { return IS_PARALLEL && worker->minor->is_shared; }

/* One test, since the nurseries are alone in their zone. A small integer may look like an address, but has no tag. */
ALWAYS_INLINE bool is_young_in(value v, const char *zone) { return v - (value)zone < NURSERY_ZONE && is_pointer(v); }
ALWAYS_INLINE bool is_young(value v) { return is_young_in(v, smelt_memory.region); }

ALWAYS_INLINE void defer(void *context, value *slot) {
    struct worker *worker = context;
    if (is_young(*slot)) PUSH(worker->pending.words, (value)slot);
}

static char *take_from_old(struct heap *heap, size_t bytes) { return __atomic_fetch_add(&heap->old_top, bytes, __ATOMIC_RELAXED); }

static char *room_to_promote(struct worker *worker, size_t bytes) {
    if (!is_shared(worker)) return (worker->heap->old_top += bytes) - bytes;
    if (bytes > (size_t)(worker->promotion.end - worker->promotion.top)) return take_from_old(worker->heap, bytes);
    return (worker->promotion.top += bytes) - bytes;
}

/* Returns how far small objects may be copied before the next call. */
static __attribute__((noinline)) char *renew_buffer(struct worker *worker) {
    if ((size_t)(worker->promotion.end - worker->promotion.top) <= MOST_SMALL_COPY) {
        worker->promotion.top = take_from_old(worker->heap, PROMOTION_BYTES);
        worker->promotion.end = worker->promotion.top + PROMOTION_BYTES;
    }
    size_t room = (size_t)(worker->promotion.end - worker->promotion.top) - MOST_SMALL_COPY;
    return worker->promotion.top + min_size(room, BYTES_BETWEEN_LOOKS);
}

/* Replaces `*first_word` in the object, or else gives the address that another collector has put there. */
ALWAYS_INLINE bool forward(struct object *object, value *first_word, void *copy, bool shared) {
    if (shared) return __atomic_compare_exchange_n((value *)object, first_word, (value)copy, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    *(value *)object = (value)copy;
    return true;
}

/* Returns the new address. */
static __attribute__((noinline)) value promote_irregular(struct worker *worker, struct object *object, value first_word) {
    struct object head;
    memcpy(&head, &first_word, sizeof head);
    bool gets_cards = has_kind(head.header, SMELT_KIND_SEQUENCE) && element_traced(head.header) && head.length > MAX_UNCARDED_LENGTH;
    size_t bytes = object_bytes(&head), cards_bytes = gets_cards ? card_object_bytes(head.length) : 0;
    /* A long object is claimed before it has room, so that no loser leaves a long gap. */
    if (is_shared(worker) && !forward(object, &first_word, NULL, true)) return first_word;
    size_t aligning = aligning_bits(head.header, bytes);
    struct object *cards = (struct object *)room_to_promote(worker, cards_bytes + aligning + bytes);
    struct object *copy = (struct object *)(((uintptr_t)cards + cards_bytes) | aligning);
    __atomic_store_n((value *)object, (value)copy, __ATOMIC_RELAXED);
    if (gets_cards) {
        cards->header = BYTES_HEADER;
        cards->length = card_bytes(head.length);
        memset(cards->fields, 0, cards->length);
    }
    *(value *)copy = first_word | SMELT_WATCHED | (gets_cards ? SMELT_CARDED : 0);
    memcpy(copy->fields, object->fields, bytes - sizeof head);
    if (has_kind(head.header, SMELT_KIND_WEAK)) PUSH(worker->promoted_weaks, copy);
    visit_object(copy, defer, worker);
    return (value)copy;
}

/* In blocks, and so past the object's end, where another collector may be changing a header that is not used here. */
#ifdef __SANITIZE_THREAD__
static void copy_fields(struct object *copy, const struct object *object, size_t bytes) { memcpy(copy->fields, object->fields, bytes - 8); }
#else
ALWAYS_INLINE void copy_fields(struct object *copy, const struct object *object, size_t bytes) {
    memcpy(copy->fields, object->fields, 32);
    for (size_t done = 40; UNLIKELY(done < bytes); done += 32) memcpy((char *)copy + done, (const char *)object + done, 32);
}
#endif

/* Promotes all that a slot, which points into a nursery, reaches, and then the same for the pending slots. The state is in
 * locals, as stores through slots could otherwise alias it. */
ALWAYS_INLINE void promote_from(struct worker *worker, value *slot, bool shared) {
    const char *zone = smelt_memory.region;
    char **top_home = shared ? &worker->promotion.top : &worker->heap->old_top;
    char *next_look = shared ? renew_buffer(worker) : NULL, *top = *top_home;
    size_t count = worker->pending.words.count, rounds = 0;
    for (value v = *slot;;) {
        struct object *object = object_of(v);
        value tag = v & SMELT_TAG_MASK, word = __atomic_load_n((value *)object, __ATOMIC_RELAXED);
        if (!(word & SMELT_HEADER_BIT)) {
            if (shared && UNLIKELY(word == 0)) {
                smelt_back_off(&rounds);
                continue;
            }
            *slot = word + tag;
        } else if (shared && UNLIKELY(top >= next_look)) {
            *top_home = top;
            worker->pending.words.count = count;
            if (count > 0 && is_wanted(&worker->minor->pool)) smelt_pool_give_words(&worker->minor->pool, &worker->pending);
            next_look = renew_buffer(worker);
            top = *top_home;
            count = worker->pending.words.count;
            continue;
        } else if (LIKELY(is_small(word) && count + SMELT_SMALL_TRACED_MASK < worker->pending.words.capacity)) {
            struct object *copy = (struct object *)top;
            size_t bytes = small_bytes(word);
            /* What an object points to was most often allocated shortly before it. */
            __builtin_prefetch((char *)object - 192, 1);
            if (!forward(object, &word, copy, shared)) continue;
            *(value *)copy = word | SMELT_WATCHED;
            copy_fields(copy, object, bytes);
            top += bytes;
            *slot = (value)copy + tag;

            /* The first young field is followed at once, and the others wait. */
            value *waiting = worker->pending.words.items;
            slot = NULL;
            for (size_t i = small_traced(word); i-- > 0;) {
                value field = object->fields[i];
                if (!is_young_in(field, zone)) continue;
                __builtin_prefetch((void *)field, 1);
                waiting[count] = (value)slot;
                count += slot != NULL;
                slot = &copy->fields[i];
                v = field;
            }
            if (slot) continue;
        } else if (is_small(word)) {
            worker->pending.words.items = smelt_grow(worker->pending.words.items, &worker->pending.words.capacity, sizeof v);
            continue;
        } else {
            *top_home = top;
            worker->pending.words.count = count;
            value copy = promote_irregular(worker, object, word);
            top = *top_home;
            count = worker->pending.words.count;
            if (shared && copy == 0) continue;
            *slot = copy + tag;
        }
        if (count == 0) break;
        slot = (value *)worker->pending.words.items[--count];
        v = *slot;
    }
    worker->pending.words.count = 0;
    *top_home = top;
}

static __attribute__((noinline)) void promote(struct worker *worker, value *slot) {
    if (is_shared(worker)) {
        promote_from(worker, slot, true);
    } else {
        promote_from(worker, slot, false);
    }
}

ALWAYS_INLINE void visit_root(void *worker, value *slot) {
    if (is_young(*slot)) promote(worker, slot);
}

/* Scattered stores miss the cache twice: at the card's elements, and at the young object. So both are fetched a batch ahead. */
struct card_batch {
    struct worker *worker;
    size_t cards[CARD_BATCH + CARD_GROUP], card_count;
    value *slots[CARD_BATCH];
    size_t slot_count;
};

static void promote_slots(struct card_batch *batch) {
    for (size_t i = 0; i < batch->slot_count; i++) promote(batch->worker, batch->slots[i]);
    batch->slot_count = 0;
}

ALWAYS_INLINE void batch_slot(void *context, value *slot) {
    struct card_batch *batch = context;
    if (!is_young(*slot)) return;
    __builtin_prefetch((void *)*slot, 1);
    batch->slots[batch->slot_count++] = slot;
    if (batch->slot_count == CARD_BATCH) promote_slots(batch);
}

static void scan_batch(struct card_batch *batch, struct object *sequence) {
    for (size_t i = 0; i < batch->card_count; i++) {
        size_t from = batch->cards[i] << SMELT_CARD_SHIFT;
        visit_elements(sequence, from, min_size(from + (1 << SMELT_CARD_SHIFT), sequence->length), batch_slot, batch);
    }
    batch->card_count = 0;
}

/* Scans and cleans the dirty cards of a slice, which counts in groups of cards, and returns how many there were. */
static size_t scan_cards(struct worker *worker, struct slice groups) {
    struct object *sequence = groups.sequence;
    size_t dirty = 0, bytes_per_card = element_bytes(header_of(sequence)) << SMELT_CARD_SHIFT;
    uint8_t *cards = (uint8_t *)sequence - 1;
    struct card_batch batch;
    batch.worker = worker;
    batch.card_count = batch.slot_count = 0;
    for (size_t group = groups.from; group < groups.to; group++) {
        uint64_t *word = (uint64_t *)sequence - 1 - group;
        if (LIKELY(*word == 0)) continue;
        if (is_shared(worker) && is_wanted(&worker->minor->pool) && groups.to - group > 1) {
            size_t middle = (group + groups.to + 1) / 2;
            smelt_pool_give_slice(&worker->minor->pool, (struct slice){sequence, middle, groups.to});
            groups.to = middle;
        }
        for (size_t card = group * CARD_GROUP; card < (group + 1) * CARD_GROUP; card++) {
            if (!*(cards - card)) continue;
            for (size_t line = 0; line < 4; line++) __builtin_prefetch((char *)sequence->fields + card * bytes_per_card + 64 * line);
            batch.cards[batch.card_count++] = card;
            dirty++;
        }
        *word = 0;
        if (batch.card_count >= CARD_BATCH) scan_batch(&batch, sequence);
    }
    scan_batch(&batch, sequence);
    promote_slots(&batch);
    return dirty;
}

/* False if it was already: workers that write to an object at once may each remember it. */
static bool watch_again(const struct worker *worker, struct object *object) {
    uint32_t header = header_of(object);
    if (IS_PARALLEL && header & SMELT_WATCHED) return false;
    if (is_shared(worker))
        return __atomic_compare_exchange_n(&object->header, &header, header | SMELT_WATCHED, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    object->header = header | SMELT_WATCHED;
    return true;
}

static size_t scan_remembered(struct worker *worker, struct worker *owner) {
    size_t work = 0;
    for (value *entry = owner->remembered_start; entry != owner->remembered; entry++) {
        struct object *object = (struct object *)*entry;
        if (!watch_again(worker, object)) continue;
        if (is_sequence_with(header_of(object), SMELT_CARDED)) {
            size_t cards = card_bytes(object->length);
            work += scan_cards(worker, (struct slice){object, 0, cards / CARD_GROUP}) * WORK_PER_REMEMBERED + cards / 16;
        } else {
            visit_object(object, visit_root, worker);
        }
        work += WORK_PER_REMEMBERED;
    }
    owner->remembered = owner->remembered_start;
    return work;
}

static size_t scan_new_frames(struct worker *worker, struct worker *owner) {
    char *top = owner->ml_sp, *end = owner->barrier;
    size_t older_stops = owner->stack.stops.count;
    visit_root(worker, &owner->stack.captured);
    for (char *frame = top; frame < end;) {
        char *stride_end = frame + BARRIER_STRIDE < end ? frame + BARRIER_STRIDE : end;
        while (frame < stride_end) frame = visit_frame(frame, visit_root, worker);
        if (frame < end) PUSH(owner->stack.stops, frame);
    }
    smelt_barrier_advance(owner, older_stops);
    return (size_t)(end - top);
}

static size_t scan_roots(struct worker *worker, struct worker *owner) {
    size_t work = scan_new_frames(worker, owner) / 2;
    if (IS_PARALLEL) visit_slots(owner->held, MAX_HELD, visit_root, worker);
    if (owner->globals_changed) visit_slots(smelt_program.globals, smelt_program.global_count, visit_root, worker);
    owner->globals_changed = 0;
    return work + scan_remembered(worker, owner);
}

/* A worker's own roots come first, as what they reach is in its cache. */
static void collect_together(struct worker *worker, void *context) {
    struct minor_collection *minor = worker->minor = context;
    struct backlog *pending = &worker->pending;
    smelt_pool_enter(&minor->pool);
    size_t work = atomic_exchange(&worker->are_roots_taken, true) ? 0 : scan_roots(worker, worker);
    FOR_EACH_WORKER(owner) {
        if (!owner->are_roots_taken && !atomic_exchange(&owner->are_roots_taken, true)) work += scan_roots(worker, owner);
    }
    while (smelt_pool_take(&minor->pool, pending)) {
        if (pending->slices.count > 0) scan_cards(worker, pending->slices.items[--pending->slices.count]);
        if (pending->words.count > 0) promote(worker, (value *)pending->words.items[--pending->words.count]);
    }
    minor->root_work += work;
}

/* A weak pointer is never older than its target, so only those just promoted can point into a nursery. */
static void update_weaks(struct worker *worker) {
    for (size_t i = 0; i < worker->promoted_weaks.count; i++) {
        value *target = worker->promoted_weaks.items[i]->fields;
        if (!is_young(*target)) continue;
        value word = *(value *)object_of(*target);
        *target = word & SMELT_HEADER_BIT ? 0 : word + (*target & SMELT_TAG_MASK);
        if (*target == 0) worker->heap->cleared_weak = true;
    }
    worker->promoted_weaks.count = 0;
}

/* The bytes that are in use, and so not in the buffers. */
static size_t filled_bytes(const struct heap *heap) {
    size_t bytes = old_bytes(heap);
    FOR_EACH_WORKER(each) bytes -= (size_t)(each->promotion.end - each->promotion.top);
    return bytes;
}

size_t smelt_minor_collection(struct worker *worker, bool shares) {
    struct minor_collection minor = {.is_shared = shares};
    size_t filled_before = filled_bytes(worker->heap), work = 0;
    if (IS_PARALLEL) worker->minor = &minor;
    if (is_shared(worker)) {
        FOR_EACH_WORKER(each) atomic_store_explicit(&each->are_roots_taken, false, memory_order_relaxed);
        smelt_share(worker, collect_together, &minor);
        smelt_pool_free(&minor.pool);
        work = minor.root_work;
    } else {
        FOR_EACH_WORKER(owner) work += scan_roots(worker, owner);
    }
    FOR_EACH_WORKER(each) update_weaks(each);
    if (IS_PARALLEL) worker->minor = NULL;
    return work + filled_bytes(worker->heap) - filled_before;
}

/* For smelt_remember, when the set is full. */
void smelt_grow_remembered(struct worker *worker) {
    size_t count = (size_t)(worker->remembered_end - worker->remembered_start), capacity = count;
    worker->remembered_start = smelt_grow(worker->remembered_start, &capacity, sizeof(value));
    worker->remembered = worker->remembered_start + count;
    worker->remembered_end = worker->remembered_start + capacity;
}

/* Other workers may be doing the same to this sequence, and write the same bytes. */
__attribute__((no_sanitize("thread"))) void smelt_remember_range(value target, uint32_t index, uint32_t count) {
    struct worker *worker = this_worker();
    struct object *sequence = object_of(target);
    if (count == 0) return;
    if (sequence->header & SMELT_WATCHED) {
        if (worker->remembered == worker->remembered_end) smelt_grow_remembered(worker);
        *worker->remembered++ = (value)sequence;
        sequence->header &= ~SMELT_WATCHED;
    }
    if (sequence->header & SMELT_CARDED) {
        size_t first = index >> SMELT_CARD_SHIFT, last = (index + count - 1) >> SMELT_CARD_SHIFT;
        memset((char *)sequence - 1 - last, 1, last - first + 1);
    }
}
