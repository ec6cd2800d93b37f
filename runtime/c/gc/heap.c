/* When to collect and how large each generation is; and the slow paths of allocation.
 *
 * The nursery starts within the second-level cache, and grows only while that saves copying. A major collection
 * is due once the old objects have grown by a multiple of what the last one kept, so its cost per promoted byte
 * is constant until memory runs short.
 *
 * A dead old object that was written to keeps young ones alive. In a lazy stream or a queue that is every cell, each
 * through the one before it. So when a major collection finds that the minor one before it promoted far more than is
 * live, the next collections first mark the whole heap, which is then the cheaper way. */

#include "gc/heap.h"
#include "stack/stack.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define MIN_NURSERY (256 * KB)
#define MAX_NURSERY (32 * MB)
/* The nursery doubles when a collection's work exceeds this fraction of it, and halves below the second. */
#define GROW_ABOVE 32
#define SHRINK_BELOW 1024
/* How many collections are averaged for that. */
#define SIZING_PERIOD 4
/* Between major collections, the old generation may grow by twice what is live, and by this much more at most. */
#define SMALL_HEAP_BONUS (64 * MB)
/* Collections mark first once promotion is this many times what is live, and see again after this many. */
#define WASTE_RATIO 5
#define MARK_FIRST_PERIOD 128
#define POISON 0xdb

struct smelt_heap smelt_heap;

static size_t nursery_mapped, old_mapped;
/* A major collection is due when the old and large objects reach this size. */
static size_t major_threshold;
/* The end of the room that compiled code has been promised. */
static char *promised;
/* How many more collections are to mark the whole heap first. */
static size_t marking_first;

static size_t nursery_used(void) { return (size_t)(smelt_state.frontier - smelt_heap.nursery); }

static size_t bytes_in_use(void) { return smelt_tenured_bytes() + smelt_heap.nursery_bytes + smelt_stack_bytes(); }

/* What a major collection has to read. */
static size_t traced_bytes(void) {
    size_t statics = (size_t)(smelt_program.mutable_statics_end - smelt_program.mutable_statics);
    return smelt_old_bytes() + smelt_heap.large_traced_bytes + smelt_stack_bytes() + statics +
           sizeof(value) * smelt_program.global_count;
}

/* Only while the nursery is empty. */
static bool resize_nursery(size_t bytes) {
    size_t needed = bytes + 4 * KB;
    if (needed > nursery_mapped) {
        if (!smelt_map(smelt_heap.nursery + nursery_mapped, needed - nursery_mapped)) return false;
        if (bytes >= HUGE_PAGE) {
            smelt_prefer_huge_pages(smelt_heap.nursery, needed);
            if (nursery_mapped < HUGE_PAGE) smelt_discard(smelt_heap.nursery, nursery_mapped);
        }
        nursery_mapped = needed;
    }
    smelt_heap.nursery_bytes = bytes;
    return true;
}

static void adapt_nursery(size_t used, size_t work) {
    static size_t collections, total_used, total_work;
    total_used += used;
    total_work += work;
    if (++collections < SIZING_PERIOD) return;

    size_t bytes = smelt_heap.nursery_bytes;
    /* A large nursery is only worth its memory beside a heap of some size. */
    size_t most = min_size(max_size(2 * MB, 8 * smelt_statistics.max_live), min_size(MAX_NURSERY, smelt_memory_target / 16));
    if (total_work > total_used / GROW_ABOVE && 2 * bytes <= most) resize_nursery(2 * bytes);
    if (total_work < total_used / SHRINK_BELOW && bytes > MIN_NURSERY) resize_nursery(bytes / 2);
    collections = total_used = total_work = 0;
}

/* Maps the old generation for `bytes` more. */
static void extend_old(size_t bytes) {
    size_t needed = round_up(smelt_old_bytes() + bytes + COPY_SLACK, HUGE_PAGE);
    if (needed <= old_mapped) return;
    if (!smelt_map(smelt_heap.old + old_mapped, needed - old_mapped)) smelt_out_of_memory("the heap");
    /* Small programs keep to small pages. */
    size_t huge_from = max_size(old_mapped, HUGE_PAGE);
    if (needed > huge_from) smelt_prefer_huge_pages(smelt_heap.old + huge_from, needed - huge_from);
    old_mapped = needed;
}

static void trim_old(size_t keep) {
    keep = round_up(keep, HUGE_PAGE);
    if (keep < old_mapped && munmap(smelt_heap.old + keep, old_mapped - keep) == 0) old_mapped = keep;
}

/* Sets the limit for an empty nursery, of which `request` bytes are promised already. */
static void reset_limit(size_t request) {
    size_t room = smelt_heap.nursery_bytes - SMELT_RESERVE;
    if (smelt_heap.sample) room = min_size(room, smelt_heap.until_sample);
    if (smelt_options.stress) room = min_size(room, smelt_options.stress_bytes);
    smelt_state.true_limit = smelt_heap.nursery + room - 1;
    promised = smelt_heap.nursery + max_size(room, request) + SMELT_RESERVE;
    smelt_arm_limit();
}

static void plan_next_major(size_t incoming) {
    size_t live = smelt_tenured_bytes() + incoming, in_use = bytes_in_use() + incoming;
    /* With less than a thirty-second free, the program would do little but collect. */
    if (in_use > smelt_memory_limit - smelt_memory_limit / 32)
        smelt_out_of_memory(smelt_stack_bytes() > live ? "the stack" : "the heap");

    size_t traced = traced_bytes();
    size_t bonus = min_size(smelt_heap.nursery_bytes / 2 + MIN_NURSERY + traced, SMALL_HEAP_BONUS);
    size_t headroom = 2 * traced + bonus + (smelt_heap.large_bytes - smelt_heap.large_traced_bytes) + incoming;
    size_t below_target = smelt_memory_target - min_size(smelt_memory_target, in_use);
    headroom = min_size(headroom, max_size(below_target, live / 4));
    /* The stack may want the other half. */
    major_threshold = live + min_size(headroom, (smelt_memory_limit - in_use) / 2);
}

static void count_allocation(size_t bytes) {
    smelt_statistics.allocated += bytes;
    if (smelt_heap.sample) smelt_heap.until_sample = smelt_heap.sample(bytes);
}

/* Returns the bytes promoted. */
static size_t collect_minor(void) {
    if (smelt_state.frontier > promised)
        smelt_bug("allocation passed the reserved room by %td bytes", smelt_state.frontier - promised);
    struct smelt_stopwatch start = smelt_pause_begin();
    size_t used = nursery_used(), old_before = smelt_old_bytes();
    /* Promotion adds cards, of at most 16 bytes to each 512. */
    extend_old(used + used / 16);
    if (marking_first) smelt_forget_dead_objects();
    size_t work = smelt_minor_collection() + (marking_first ? 2 * smelt_statistics.last_live : 0);
    if (smelt_options.stress) memset(smelt_heap.nursery, POISON, used);
    smelt_state.frontier = smelt_heap.nursery;
    if (used > smelt_heap.nursery_bytes / 2) adapt_nursery(used, work);

    size_t promoted = smelt_old_bytes() - old_before;
    count_allocation(used);
    smelt_statistics.promoted += promoted;
    smelt_statistics.max_heap = max_size(smelt_statistics.max_heap, bytes_in_use());
    smelt_pause_end(start, &smelt_statistics.minor);
    if (smelt_options.messages) fprintf(stderr, "[GC: minor: %zu of %zu bytes survived]\n", promoted, used);
    return promoted;
}

static void collect_major(size_t incoming) {
    struct smelt_stopwatch start = smelt_pause_begin();
    size_t before = smelt_tenured_bytes();
    smelt_major_collection();
    plan_next_major(incoming);
    /* Memory that the next cycle will use again is kept, as faulting it in costs more than collecting. */
    size_t old_threshold = major_threshold - smelt_heap.large_bytes - incoming + smelt_heap.nursery_bytes;
    bool is_tight = old_mapped + smelt_heap.large_bytes + incoming + smelt_stack_bytes() > smelt_memory_target / 2;
    if (is_tight || old_mapped > 4 * old_threshold) trim_old(old_threshold);
    if (is_tight) smelt_stack_trim();

    smelt_statistics.last_live = smelt_tenured_bytes() + smelt_stack_bytes();
    smelt_statistics.max_live = max_size(smelt_statistics.max_live, smelt_statistics.last_live);
    smelt_pause_end(start, &smelt_statistics.major);
    if (smelt_options.messages)
        fprintf(stderr, "[GC: major: %zu of %zu bytes survived]\n", smelt_tenured_bytes(), before);
}

/* Empties the nursery and makes `request` bytes of it free, before `incoming` bytes are allocated outside it. */
static void collect(size_t request, size_t incoming, bool force_major) {
    size_t promoted = collect_minor();
    if (force_major || marking_first || smelt_tenured_bytes() + incoming > major_threshold) {
        collect_major(incoming);
        size_t worth_marking = WASTE_RATIO * traced_bytes();
        if (marking_first) marking_first = worth_marking < smelt_heap.nursery_bytes ? marking_first - 1 : 0;
        if (promoted > worth_marking && !smelt_options.stress) marking_first = MARK_FIRST_PERIOD;
    }
    while (smelt_heap.nursery_bytes < request + SMELT_RESERVE)
        if (!resize_nursery(2 * smelt_heap.nursery_bytes)) smelt_out_of_memory("the heap");
    if (smelt_heap.cleared_weak && smelt_heap.has_finalizers) smelt_signal_pending = 1;
    reset_limit(request);
}

void smelt_heap_init(void) {
    smelt_state.frontier = smelt_heap.nursery = smelt_zone(ZONE_NURSERY);
    smelt_heap.old_top = smelt_heap.old = smelt_zone(ZONE_OLD);
    if (!resize_nursery(MIN_NURSERY)) smelt_out_of_memory("the heap");
    major_threshold = MIN_NURSERY;
    reset_limit(0);
}

/* Leaves `bytes` free in the nursery, and the reserve after them. */
static void ensure_room(size_t bytes) {
    if (smelt_state.frontier + bytes > smelt_state.true_limit) collect(bytes, 0, false);
}

/* For smelt_collect: makes room, and tells whether to call the signal handler, whose critical section it opens. */
bool smelt_limit_reached(size_t request, bool may_handle_signal) {
    ensure_room(request > SMELT_RESERVE ? request - SMELT_RESERVE : 0);
    bool handles = may_handle_signal && smelt_signal_pending && smelt_atomic_depth == 0 && smelt_program.signal_handler;
    if (handles) smelt_atomic_depth = 1;
    smelt_arm_limit();
    return handles;
}

char *smelt_allocate(size_t bytes) {
    char **top = &smelt_state.frontier;
    if (bytes < LARGE_BYTES) {
        ensure_room(bytes);
    } else {
        collect(0, bytes, false);
        extend_old(bytes);
        count_allocation(bytes);
        top = &smelt_heap.old_top;
    }
    *top += bytes;
    return *top - bytes;
}

/* For smelt_sequence_new, when its own fast path does not apply. */
value smelt_allocate_sequence(uint64_t first_word) {
    uint32_t header = (uint32_t)first_word, length = first_word >> 32;
    size_t bytes = sequence_bytes(header, length);
    if (bytes >= LARGE_BYTES) {
        if (smelt_tenured_bytes() + bytes > major_threshold) collect(0, bytes, false);
        ensure_room(0);
        count_allocation(bytes);
        return tagged(smelt_large_new(header, length));
    }
    struct object *sequence = (struct object *)smelt_allocate(bytes);
    sequence->header = header;
    sequence->length = length;
    if (element_traced(header)) memset(sequence->fields, 0, bytes - SMELT_BODY_OFFSET);
    return tagged(sequence);
}

void smelt_gc_collect(void) { collect(0, 0, true); }

void smelt_gc_pack(void) {
    smelt_gc_collect();
    resize_nursery(MIN_NURSERY);
    smelt_discard(smelt_heap.nursery, nursery_mapped);
    trim_old(smelt_old_bytes());
    smelt_stack_trim();
    reset_limit(0);
}
