/* Who holds the Basis's locks. The locks themselves are cells in the heap, basis/sml/parallel/lock.sml, and each holds the
 * mark of a worker. A worker frees all its locks at once by taking a new mark.
 *
 * A worker offers no task while it holds one: a thief would wait for the lock, and at the join its holder would let another
 * task in. So a lock that is still held when an offered task ends was left by a throw or a dropped thread. */

#include "parallel/member.h"

/* For each worker, how often it has given up its locks. */
static _Atomic uint64_t abandonments[MAX_WORKERS];
static PER_WORKER size_t held;
static PER_WORKER bool has_refused_a_fork;

/* Never 0, which is a free lock. */
static uint64_t mark_of(size_t number) { return (abandonments[number] + 1) * MAX_WORKERS + number; }

static void keep_only(size_t count) {
    held = count;
    if (LIKELY(!has_refused_a_fork) || held > 0) return;
    has_refused_a_fork = false;
    smelt_resume_forking(this_worker());
}

uint64_t smelt_lock_mark(void) { return mark_of(this_worker()->member->number); }
int32_t smelt_lock_is_abandoned(uint64_t mark) { return mark != mark_of(mark % MAX_WORKERS); }
void smelt_lock_taken(void) { held++; }
void smelt_lock_freed(void) { keep_only(excess(held, 1)); }
int32_t smelt_lock_count(void) { return (int32_t)held; }

bool smelt_lock_refuses_fork(void) {
    has_refused_a_fork |= held > 0;
    return held > 0;
}

void smelt_abandon_locks_of(const struct worker *worker) { abandonments[worker->member->number]++; }

void smelt_abandon_own_locks(void) {
    if (UNLIKELY(held > 0)) smelt_abandon_locks_of(this_worker());
    keep_only(0);
}
