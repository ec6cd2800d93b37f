/* What the rest of the runtime sees of the other workers. docs/workers.md gives the design.
 *
 * The runtime is built twice. Only the build for programs that fork has this folder's code; in the other, IS_PARALLEL is
 * false, and each function here folds to nothing.
 *
 * A worker is *present* while it may touch the heap, and otherwise *away*: in C that may block, looking for a task, or
 * stopped at a limit check. A collection starts once all workers but its leader are away. */

#pragma once

#include "worker.h"

#pragma GCC visibility push(hidden)

typedef void (*shared_job)(struct worker *, void *context);

/* safepoints.c */
/* Set from when a worker asks the others to stop until it lets them go on. */
extern atomic_bool smelt_is_stopping;
void smelt_go_away(struct worker *);
/* Waits for any collection that is under way, and helps with it. */
void smelt_come_back(struct worker *);
/* False if another worker asked first. This one has then waited until that stop was over. */
bool smelt_stop_others(struct worker *);
void smelt_resume_others(struct worker *);
/* Whether a job of about this many bytes is better shared. If so, it wakes the workers that should help. */
bool smelt_enlist_helpers(struct worker *leader, size_t bytes);
/* Runs a job on the leader and on each worker that joins before the leader is through. Returns when all have left it. */
void smelt_share(struct worker *leader, shared_job, void *context);

/* waiting.c. One step of a short wait for a worker that is running. `rounds` starts at 0. */
void smelt_back_off(size_t *rounds);
/* Ends a worker's sleep, so that it looks again at what it waits for. A signal handler may call this. */
void smelt_unpark(struct worker *);

/* threads.c. The lock on the heap's tables between collections. */
void smelt_lock_heap(void);
void smelt_unlock_heap(void);
/* How many workers the program has, or will have from its first fork on. */
size_t smelt_worker_count(void);
COLD void smelt_team_init(struct worker *first);

/* forks.c */
COLD void smelt_print_parallelism(void *file);

#pragma GCC visibility pop

#define FOR_EACH_WORKER(each) for (struct worker *each = &smelt_worker; each; each = IS_PARALLEL ? each->next : NULL)

static inline size_t worker_count(void) { return IS_PARALLEL ? smelt_worker_count() : 1; }

static inline void lock_heap(void) {
    if (IS_PARALLEL) smelt_lock_heap();
}

static inline void unlock_heap(void) {
    if (IS_PARALLEL) smelt_unlock_heap();
}

static inline bool enlist_helpers(struct worker *leader, size_t bytes) {
    return IS_PARALLEL && smelt_enlist_helpers(leader, bytes);
}

ALWAYS_INLINE void run_job(struct worker *leader, bool is_shared, shared_job job, void *context) {
    if (IS_PARALLEL && is_shared) {
        smelt_share(leader, job, context);
    } else {
        job(leader, context);
    }
}

/* Deals out the parts of a job. Each worker counts through all of them, and does those whose number it has drawn. */
struct share {
    atomic_size_t *next_ticket;
    size_t ticket, counted;
};

static inline bool is_my_part(struct share *share) {
    if (!IS_PARALLEL) return true;
    if (share->ticket <= share->counted++) share->ticket = atomic_fetch_add_explicit(share->next_ticket, 1, memory_order_relaxed) + 1;
    return share->ticket == share->counted;
}

/* Only the first worker runs the ML handlers of signals, and not in a critical section. */
static inline bool runs_handlers(struct worker *worker) { return (!IS_PARALLEL || worker == &smelt_worker) && *atomic_depth(worker) == 0; }
static inline bool is_signal_due(struct worker *worker) { return smelt_signal_pending && runs_handlers(worker); }

/* Makes the worker's next limit check fail. */
static inline void interrupt(struct worker *worker) { __atomic_store_n(&worker->limit, NULL, __ATOMIC_SEQ_CST); }

/* Makes the next limit check fail if a signal or a collection waits, and otherwise when the nursery is full. */
static inline void arm_limit(struct worker *worker) {
    /* In this order, a request that arrives between the lines is not lost. */
    __atomic_store_n(&worker->limit, worker->true_limit, IS_PARALLEL ? __ATOMIC_SEQ_CST : __ATOMIC_RELAXED);
    atomic_signal_fence(memory_order_seq_cst);
    if (is_signal_due(worker) || (IS_PARALLEL && smelt_is_stopping)) interrupt(worker);
}
