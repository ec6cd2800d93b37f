/* When to collect and how large the old generation is; and the slow paths of allocation.
 *
 * A major collection is due once the old objects have grown by a multiple of what the last one kept, so its cost per
 * promoted byte is constant until memory runs short.
 *
 * A dead old object that was written to keeps young ones alive. In a lazy stream or a queue that is every cell, each
 * through the one before it. So when a major collection finds that the minor one before it promoted far more than is
 * live, the next collections first mark the whole heap, which is then the cheaper way. */

#include "gc/heap.h"
#include "stack/stack.h"

#include <stdlib.h>
#include <string.h>

/* Between major collections, the old generation may grow by twice what is live, and by this much more at most. */
#define SMALL_HEAP_BONUS (64 * MB)
/* Collections mark first once promotion is this many times what is live, and see again after this many. */
#define WASTE_RATIO 5
#define MARK_FIRST_PERIOD 128
#define POISON 0xdb

struct heap smelt_heap;

static size_t all_nursery_bytes(void) {
    size_t bytes = 0;
    FOR_EACH_WORKER(each) bytes += each->nursery.bytes;
    return bytes;
}

/* Only while the others are stopped. */
static size_t all_stack_bytes(void) {
    size_t bytes = 0;
    FOR_EACH_WORKER(each) bytes += stack_bytes(each);
    return bytes;
}

static size_t bytes_in_use(const struct heap *heap) { return tenured_bytes(heap) + all_nursery_bytes() + all_stack_bytes(); }

/* What a major collection has to read. */
static size_t traced_bytes(const struct worker *worker) {
    size_t statics = (size_t)(smelt_program.mutable_statics_end - smelt_program.mutable_statics);
    return old_bytes(worker->heap) + worker->heap->large.traced_bytes + all_stack_bytes() + statics +
           sizeof(value) * smelt_program.global_count;
}

/* Maps the old generation for `bytes` more. */
static void extend_old(struct heap *heap, size_t bytes) {
    size_t needed = round_up(old_bytes(heap) + bytes + COPY_SLACK, HUGE_PAGE);
    if (needed <= heap->old_mapped) return;
    if (!smelt_map(heap->old + heap->old_mapped, needed - heap->old_mapped)) smelt_out_of_memory("the heap");
    /* Small programs keep to small pages. */
    size_t huge_from = max_size(heap->old_mapped, HUGE_PAGE);
    if (needed > huge_from) smelt_prefer_huge_pages(heap->old + huge_from, needed - huge_from);
    heap->old_mapped = needed;
}

static void trim_old(struct heap *heap, size_t keep) {
    keep = round_up(keep, HUGE_PAGE);
    if (keep >= heap->old_mapped) return;
    smelt_unmap(heap->old + keep, heap->old_mapped - keep);
    heap->old_mapped = keep;
}

/* Spare memory counts against the room until the next major collection. */
static void trim_spares(struct heap *heap) {
    smelt_large_trim(&heap->large, excess(heap->major_threshold, tenured_bytes(heap)));
}

static void plan_next_major(struct worker *worker, size_t incoming) {
    struct heap *heap = worker->heap;
    size_t live = tenured_bytes(heap) + incoming, in_use = bytes_in_use(heap) + incoming;
    if (in_use > usable(smelt_memory.limit)) smelt_out_of_memory(all_stack_bytes() > live ? "the stack" : "the heap");

    size_t traced = traced_bytes(worker);
    size_t bonus = min_size(all_nursery_bytes() / 2 + MIN_NURSERY + traced, SMALL_HEAP_BONUS);
    size_t headroom = 2 * traced + bonus + (heap->large.bytes - heap->large.traced_bytes) + incoming;
    headroom = min_size(headroom, max_size(excess(smelt_memory.target, in_use), live / 4));
    /* The stack may want the other half. */
    heap->major_threshold = live + min_size(headroom, (smelt_memory.limit - in_use) / 2);
}

static void count_allocation(struct worker *worker, size_t bytes) {
    struct heap *heap = worker->heap;
    heap->statistics.allocated += bytes;
    if (heap->sample) heap->until_sample = heap->sample(worker, bytes);
}

static size_t all_nurseries_used(void) {
    size_t used = 0;
    FOR_EACH_WORKER(each) {
        if (each->frontier > each->nursery.promised)
            smelt_bug("allocation passed the reserved room by %td bytes", each->frontier - each->nursery.promised);
        used += nursery_used(each);
    }
    return used;
}

static void empty_nursery(struct worker *worker) {
    if (smelt_options.stress) memset(worker->nursery.start, POISON, nursery_used(worker));
    count_allocation(worker, nursery_used(worker));
    worker->frontier = worker->nursery.start;
}

/* Returns the bytes promoted. */
static size_t collect_minor(struct worker *worker) {
    struct heap *heap = worker->heap;
    struct statistics *statistics = &heap->statistics;
    struct stopwatch start = smelt_pause_begin(statistics);
    size_t used = all_nurseries_used(), old_before = old_bytes(heap);
    if (used > nursery_used(worker)) heap->marking_first = 0;
    bool is_shared = !heap->marking_first && enlist_helpers(worker, min_size(used, heap->last_minor_work));
    /* Promotion adds cards or alignment, of at most 24 bytes to each 512. When it is shared, it also leaves gaps. */
    extend_old(heap, used + used / 16 + (is_shared ? used / 8 + worker_count() * PROMOTION_BYTES : 0));
    if (heap->marking_first) smelt_forget_dead_objects(worker);
    size_t work = heap->last_minor_work = smelt_minor_collection(worker, is_shared);
    /* A nanosecond is about what it takes to copy a byte. */
    work += (heap->marking_first ? 2 * statistics->last_live : 0) + min_size(heap->last_stopping_ns, used / 16);
    FOR_EACH_WORKER(each) empty_nursery(each);
    if (used > worker->nursery.bytes / 2) smelt_adapt_nurseries(used, work);

    size_t promoted = old_bytes(heap) - old_before;
    statistics->promoted += promoted;
    statistics->max_heap = max_size(statistics->max_heap, bytes_in_use(heap));
    smelt_pause_end(statistics, start, &statistics->minor);
    if (smelt_options.messages) smelt_print_collection(statistics, "minor", promoted, used);
    return promoted;
}

static void collect_major(struct worker *worker, size_t incoming) {
    struct heap *heap = worker->heap;
    struct statistics *statistics = &heap->statistics;
    struct stopwatch start = smelt_pause_begin(statistics);
    size_t before = tenured_bytes(heap);
    smelt_major_collection(worker, enlist_helpers(worker, traced_bytes(worker) / 4));
    plan_next_major(worker, incoming);
    /* Memory that the next cycle will use again is kept, as faulting it in costs more than collecting. */
    size_t old_threshold = heap->major_threshold - heap->large.bytes - incoming + all_nursery_bytes();
    bool is_tight = heap->old_mapped + heap->large.bytes + incoming + all_stack_bytes() > smelt_memory.target / 2;
    if (is_tight || heap->old_mapped > 4 * old_threshold) trim_old(heap, old_threshold);
    if (is_tight || incoming == 0) smelt_large_trim(&heap->large, 0);
    FOR_EACH_WORKER(each) {
        if (is_tight) smelt_stack_trim(each);
        smelt_stack_fit(each);
    }

    statistics->last_live = tenured_bytes(heap) + all_stack_bytes();
    statistics->max_live = max_size(statistics->max_live, statistics->last_live);
    smelt_pause_end(statistics, start, &statistics->major);
    if (smelt_options.messages) smelt_print_collection(statistics, "major", tenured_bytes(heap), before);
}

/* The second case is a stack that has grown into the heap's share. */
static bool is_major_due(const struct heap *heap, size_t incoming, size_t other_bytes) {
    size_t bytes = tenured_bytes(heap) + incoming;
    return bytes > heap->major_threshold || bytes + other_bytes > smelt_memory.limit;
}

static void collect_while_alone(struct worker *worker, size_t incoming, bool force_major) {
    struct heap *heap = worker->heap;
    size_t promoted = collect_minor(worker);
    if (force_major || heap->marking_first || is_major_due(heap, incoming, all_nursery_bytes() + all_stack_bytes())) {
        collect_major(worker, incoming);
        size_t worth_marking = WASTE_RATIO * traced_bytes(worker);
        if (heap->marking_first) heap->marking_first = worth_marking < worker->nursery.bytes ? heap->marking_first - 1 : 0;
        if (promoted > worth_marking && !smelt_options.stress) heap->marking_first = MARK_FIRST_PERIOD;
    }
    trim_spares(heap);
    if (heap->cleared_weak && heap->has_finalizers) smelt_signal_pending = 1;
    FOR_EACH_WORKER(each) {
        if (each != worker) smelt_reset_limit(each, 0);
    }
}

/* Empties the nursery and makes `request` bytes of it free, before `incoming` bytes are allocated outside it. */
static void collect(struct worker *worker, size_t request, size_t incoming, bool force_major) {
    bool leads = !IS_PARALLEL || smelt_stop_others(worker);
    /* Another worker's collection will do, unless this one asks for more than an empty nursery. A stop for `fork` empties none. */
    while (!leads && (force_major || incoming > 0 || nursery_used(worker) > 0)) leads = smelt_stop_others(worker);
    if (leads) collect_while_alone(worker, incoming, force_major);
    if (IS_PARALLEL && leads) smelt_resume_others(worker);
    struct nursery *nursery = &worker->nursery;
    while (nursery->bytes < request + SMELT_RESERVE)
        if (!smelt_resize_nursery(nursery, 2 * nursery->bytes)) smelt_out_of_memory("the heap");
    smelt_reset_limit(worker, request);
}

void smelt_heap_init(struct worker *worker) {
    struct heap *heap = worker->heap;
    heap->old_top = heap->old = smelt_memory.region + NURSERY_ZONE;
    heap->major_threshold = MIN_NURSERY;
    smelt_nursery_init(worker, 0);
}

void smelt_heap_give_back(struct heap *heap) {
    lock_heap();
    trim_old(heap, old_bytes(heap));
    smelt_large_trim(&heap->large, 0);
    unlock_heap();
}

void smelt_heap_free(struct worker *worker) {
    struct heap *heap = worker->heap;
    heap->old_top = heap->old;
    smelt_large_sweep(&heap->large);
    smelt_heap_give_back(heap);
    smelt_unmap(worker->nursery.start, worker->nursery.mapped);
    free(heap->large.sequences.items);
    free(heap->large.spares.items);
    free(worker->remembered_start);
    free(worker->pending.words.items);
    free(worker->promoted_weaks.items);
}

/* Leaves `bytes` free in the nursery, and the reserve after them. */
static void ensure_room(struct worker *worker, size_t bytes) {
    if (worker->frontier + bytes > worker->true_limit) collect(worker, bytes, 0, false);
}

/* For smelt_collect: makes room, and tells whether to call the signal handler, whose critical section it opens. */
bool smelt_limit_reached(struct worker *worker, size_t request, bool may_handle_signal) {
    if (smelt_host.at_limit_check) smelt_host.at_limit_check();
    if (IS_PARALLEL && smelt_is_stopping) smelt_come_back(worker);
    ensure_room(worker, excess(request, SMELT_RESERVE));
    bool handles = may_handle_signal && is_signal_due(worker) && smelt_program.signal_handler;
    if (handles) *atomic_depth(worker) = 1;
    arm_limit(worker);
    return handles;
}

char *smelt_allocate(struct worker *worker, size_t bytes) {
    if (bytes < LARGE_BYTES) {
        ensure_room(worker, bytes);
        return (worker->frontier += bytes) - bytes;
    }
    collect(worker, 0, bytes, false);
    lock_heap();
    extend_old(worker->heap, bytes);
    count_allocation(worker, bytes);
    char *room = (worker->heap->old_top += bytes) - bytes;
    unlock_heap();
    return room;
}

static struct object *allocate_large(struct worker *worker, uint32_t header, uint32_t length) {
    size_t bytes = sequence_bytes(header, length);
    lock_heap();
    bool is_due = is_major_due(worker->heap, bytes, worker->nursery.bytes + stack_bytes(worker));
    unlock_heap();
    if (is_due) collect(worker, 0, bytes, false);
    ensure_room(worker, 0);
    lock_heap();
    count_allocation(worker, bytes);
    struct object *sequence = smelt_large_new(&worker->heap->large, header, length);
    trim_spares(worker->heap);
    unlock_heap();
    return sequence;
}

/* For smelt_sequence_new, when its own fast path does not apply. */
value smelt_allocate_sequence(struct worker *worker, uint64_t first_word) {
    uint32_t header = (uint32_t)first_word, length = first_word >> 32;
    size_t bytes = sequence_bytes(header, length), aligning = aligning_bits(header, bytes);
    if (aligning + bytes >= LARGE_BYTES) return tagged(allocate_large(worker, header, length));
    struct object *sequence = (struct object *)((uintptr_t)smelt_allocate(worker, aligning + bytes) | aligning);
    sequence->header = header;
    sequence->length = length;
    if (element_traced(header)) memset(sequence->fields, 0, bytes - SMELT_BODY_OFFSET);
    return tagged(sequence);
}

void smelt_gc_collect(void) { collect(this_worker(), 0, 0, true); }

void smelt_gc_pack(void) {
    struct worker *worker = this_worker();
    collect(worker, 0, 0, true);
    smelt_resize_nursery(&worker->nursery, MIN_NURSERY);
    smelt_discard(worker->nursery.start, worker->nursery.mapped);
    smelt_heap_give_back(worker->heap);
    smelt_stack_trim(worker);
    smelt_reset_limit(worker, 0);
}

/* For MLton.Rlimit.set. */
void smelt_gc_heed_limits(void) {
    smelt_measure_memory();
    smelt_stack_fit(this_worker());
}
