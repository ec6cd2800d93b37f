/* The scheduler's half in C: which forks are offered to other workers, and who runs them. The other half, which holds
 * the tasks and their results, is basis/sml/parallel/scheduler.sml. Here a task is only the number of its slot.
 *
 * A worker's offers form a stack. Thieves take the oldest, and the owner takes back the newest, each with one
 * compare-and-swap on a word that holds both ends. A stolen fork stays on the stack until its join, where the owner runs
 * other tasks while it waits. So a task never leaves the worker that began it.
 *
 * A fork that is not offered costs one test of WANTS_FORK. An offer costs a credit, which a worker earns with time, so
 * coarse forks are all offered, as in classical work stealing. Without credit a worker keeps a handful on offer, which are
 * those nearest the root. Deep in debt it keeps one, as in lazy splitting (Tzannes et al., PPoPP 2010). */

#include "gc/heap.h"
#include "parallel/member.h"

#include <fenv.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HANDFUL 4
/* An offer costs about a hundredth of the time that earns it. */
#define NS_PER_CREDIT 5000
#define MAX_CREDIT 1024
#define MAX_DEBT 4096
/* A worker without credit reads the clock after this many joins. */
#define JOINS_PER_READING 4
/* A thief lets an offer wait this many rounds, as a task that is taken back sooner is not worth moving. */
#define HESITATION_ROUNDS 8

enum { NO_SLOT = -1, INTERRUPTED = -2 };
/* The values of WANTS_FORK. */
enum appetite { SATED, WILLING, HAS_NONE_ON_OFFER };

struct fork {
    /* Tells an offer from the next in its slot. */
    _Atomic uint32_t serial;
    atomic_bool is_done;
    /* The floating-point state goes with the task, and its flags come back. */
    int rounding, raised;
    /* The longest path to the fork, and then to the end of its stolen task. */
    uint64_t span;
};

/* What a worker goes back to when it has left a fork or a stolen task. */
struct outer {
    uint64_t task, span;
    const char *stolen_task_frame;
    int rounding, raised;
};

#define ONE_STOLEN ((uint64_t)1 << 32)

struct offers {
    /* How many forks are on the stack, and above that how many of them are stolen. */
    APART _Atomic uint64_t ends;
    struct fork *forks;

    APART VECTOR(struct outer) outers;
    uint64_t task, tasks_begun, random;
    const char *stolen_task_frame;
    int64_t credit;
    size_t joins_without_credit;
    uint64_t credited_at;
    /* For `gc-summary`. */
    uint64_t span, timed_at;
    _Atomic uint64_t work, offered, steals;
};

static struct offers *all_offers;
/* Idle workers that are awake, and asleep. */
static APART struct {
    atomic_size_t searching, sleeping;
} idle;
static bool is_forking_stopped;

static struct offers *offers_of(const struct worker *worker) { return &all_offers[worker->member->number]; }
static uint32_t depth(uint64_t ends) { return (uint32_t)ends; }
static uint32_t stolen(uint64_t ends) { return (uint32_t)(ends >> 32); }
static uint64_t ends_of(struct offers *offers) { return atomic_load_explicit(&offers->ends, memory_order_relaxed); }
static int32_t slot_of(const struct offers *offers, uint32_t index) { return (int32_t)(offers - all_offers) * SMELT_FORK_SLOTS + (int32_t)index; }

static void add(_Atomic uint64_t *own_counter, uint64_t amount) {
    atomic_store_explicit(own_counter, atomic_load_explicit(own_counter, memory_order_relaxed) + amount, memory_order_relaxed);
}

static uint64_t next_random(struct offers *offers) {
    offers->random = offers->random * 6364136223846793005 + 1442695040888963407;
    return offers->random >> 33;
}

/* A clock that stands still during collections. */
static uint64_t mutator_ns(void) {
    const struct statistics *statistics = &smelt_heap.statistics;
    return monotonic_ns() - statistics->minor.total_ns - statistics->major.total_ns;
}

/* Charges the time since the last call to the task at hand, unless the worker `was_idle`. */
static void account(struct offers *offers, bool was_idle) {
    if (!smelt_options.summary) return;
    uint64_t now = mutator_ns(), spent = was_idle ? 0 : excess(now, offers->timed_at);
    offers->timed_at = now;
    offers->span += spent;
    add(&offers->work, spent);
}

/* Ever more seldom, since on a busy machine each yield costs a whole time slice. */
static void disturb(struct offers *offers) {
    if (UNLIKELY(smelt_team.stress) && next_random(offers) % (4 + offers->tasks_begun / 64) == 0) sched_yield();
}

static void set_wants_fork(struct worker *worker, enum appetite appetite) { __atomic_store_n(&worker->wants_fork, appetite, __ATOMIC_RELAXED); }

static void consider_next_fork(struct worker *worker, struct offers *offers) {
    uint64_t ends = ends_of(offers);
    size_t on_offer = depth(ends) - stolen(ends);
    bool is_willing = offers->credit > 0 || (on_offer < HANDFUL && offers->credit > -MAX_DEBT / 2) || smelt_team.stress;
    bool is_able = depth(ends) < SMELT_FORK_SLOTS && !is_forking_stopped;
    set_wants_fork(worker, !is_able ? SATED : on_offer == 0 ? HAS_NONE_ON_OFFER : is_willing ? WILLING : SATED);
}

static void earn_credit(struct offers *offers) {
    if (offers->credit > 0 || ++offers->joins_without_credit % JOINS_PER_READING != 0) return;
    uint64_t now = monotonic_ns(), earned = (now - offers->credited_at) / NS_PER_CREDIT;
    offers->credit += (int64_t)min_size(earned, (size_t)(MAX_CREDIT - offers->credit));
    offers->credited_at += earned * NS_PER_CREDIT;
}

static void begin_task(struct offers *offers) { offers->task = ++offers->tasks_begun * MAX_WORKERS + (uint64_t)(offers - all_offers); }

/* One that is searching will find the offer, or see it in its last look before it sleeps. */
static void wake_a_thief(void) {
    if (LIKELY(idle.sleeping == 0 || idle.searching > 0)) return;
    FOR_EACH_WORKER(each) {
        if (each->member->is_idle && each->member->is_parked) return smelt_unpark(each);
    }
}

void smelt_forks_init(void) {
    size_t count = worker_count();
    all_offers = aligned_alloc(_Alignof(struct offers), count * sizeof *all_offers);
    struct fork *forks = calloc(count * SMELT_FORK_SLOTS, sizeof *forks);
    if (!all_offers || !forks) smelt_out_of_memory("the workers");
    for (size_t i = 0; i < count; i++)
        all_offers[i] = (struct offers){.forks = forks + i * SMELT_FORK_SLOTS, .random = smelt_team.stress + i, .credit = MAX_CREDIT};
    all_offers->timed_at = mutator_ns();
    /* One worker alone offers only so that `gc-summary` can tell the span. */
    if (count > 1 || smelt_options.summary || smelt_team.stress) consider_next_fork(&smelt_worker, all_offers);
}

void smelt_stop_forking(struct worker *worker) {
    is_forking_stopped = true;
    set_wants_fork(worker, SATED);
}

void smelt_resume_forking(struct worker *worker) { consider_next_fork(worker, offers_of(worker)); }

static PER_WORKER bool keeps_tasks;

/* From now on, the calling worker offers nothing. */
void smelt_fork_keep_tasks(void) { keeps_tasks = true; }

/* The slot for the next offer, or NO_SLOT if this fork is to run like any that is not offered. */
int32_t smelt_fork_slot(void) {
    struct worker *worker = this_worker();
    struct offers *offers = offers_of(worker);
    uint32_t index = depth(ends_of(offers));
    if (index < SMELT_FORK_SLOTS && !is_forking_stopped && !keeps_tasks && !smelt_lock_refuses_fork()) return slot_of(offers, index);
    set_wants_fork(worker, SATED);
    return NO_SLOT;
}

/* Offers the right task, which is in that slot now. The left one begins. */
void smelt_fork_offer(void) {
    struct worker *worker = this_worker();
    struct offers *offers = offers_of(worker);
    if (UNLIKELY(smelt_team.count < smelt_team.wanted)) smelt_start_threads();
    account(offers, false);
    PUSH(offers->outers, ((struct outer){.task = offers->task}));
    begin_task(offers);

    struct fork *fork = &offers->forks[depth(ends_of(offers))];
    atomic_store_explicit(&fork->serial, (uint32_t)offers->tasks_begun, memory_order_relaxed);
    atomic_store_explicit(&fork->is_done, false, memory_order_relaxed);
    fork->rounding = fegetround();
    fork->span = offers->span;
    offers->ends++;
    add(&offers->offered, 1);
    offers->credit -= offers->credit > -MAX_DEBT;
    consider_next_fork(worker, offers);
    wake_a_thief();
    disturb(offers);
}

/* After the left task: takes the right one back and begins it, unless it was stolen. */
int32_t smelt_fork_take_back(void) {
    struct worker *worker = this_worker();
    struct offers *offers = offers_of(worker);
    smelt_abandon_own_locks();
    disturb(offers);
    account(offers, false);
    offers->outers.items[offers->outers.count - 1].span = offers->span;
    earn_credit(offers);
    for (uint64_t ends = ends_of(offers); stolen(ends) < depth(ends);) {
        if (!atomic_compare_exchange_weak(&offers->ends, &ends, ends - 1)) continue;
        offers->span = offers->forks[depth(ends) - 1].span;
        begin_task(offers);
        consider_next_fork(worker, offers);
        return true;
    }
    return false;
}

/* After both tasks. */
void smelt_fork_join(void) {
    struct offers *offers = offers_of(this_worker());
    struct outer outer = offers->outers.items[--offers->outers.count];
    smelt_abandon_own_locks();
    account(offers, false);
    offers->task = outer.task;
    offers->span = max_size(offers->span, outer.span);
}

/* The oldest fork on offer, or null. */
static struct fork *oldest(struct offers *victim, uint64_t ends) { return stolen(ends) < depth(ends) ? &victim->forks[stolen(ends)] : NULL; }

static int32_t steal_from(struct offers *victim, struct patience *patience) {
    uint64_t ends = victim->ends;
    struct fork *fork = oldest(victim, ends);
    if (!fork) return NO_SLOT;
    if (!smelt_team.stress && !smelt_is_patience_spent(patience)) {
        uint32_t serial = atomic_load_explicit(&fork->serial, memory_order_relaxed);
        smelt_spin(HESITATION_ROUNDS);
        ends = victim->ends;
        if (atomic_load_explicit(&fork->serial, memory_order_relaxed) != serial) return NO_SLOT;
    }
    while (oldest(victim, ends)) {
        if (!atomic_compare_exchange_weak(&victim->ends, &ends, ends + ONE_STOLEN)) continue;
        set_wants_fork(smelt_team.members[victim - all_offers].worker, stolen(ends) + 1 == depth(ends) ? HAS_NONE_ON_OFFER : WILLING);
        return slot_of(victim, stolen(ends));
    }
    return NO_SLOT;
}

static int32_t steal(struct offers *thief, struct patience *patience) {
    size_t count = smelt_team.count, first = next_random(thief) % count;
    int32_t slot = NO_SLOT;
    for (size_t i = 0; i < count && slot == NO_SLOT; i++) slot = steal_from(&all_offers[(first + i) % count], patience);
    return slot;
}

static void count_as_sleeping(bool *is_counted, bool is_sleeping) {
    if (*is_counted == is_sleeping) return;
    *is_counted = is_sleeping;
    ++*(is_sleeping ? &idle.sleeping : &idle.searching);
    --*(is_sleeping ? &idle.searching : &idle.sleeping);
}

/* Is away until it has stolen a task, or the awaited one is done, or a signal's handler is due. */
static int32_t search(struct worker *worker, const struct fork *awaited) {
    struct member *member = worker->member;
    struct patience patience = {0};
    bool is_sleeping = false;
    int32_t slot = NO_SLOT;
    idle.searching++;
    member->is_idle = member->can_help = true;
    smelt_go_away(worker);
    while (slot == NO_SLOT && !(awaited && awaited->is_done)) {
        if (smelt_program.signal_handler && is_signal_due(worker)) {
            slot = INTERRUPTED;
        } else if (smelt_help_collector(worker)) {
            end_wait(member, &patience);
        } else if ((slot = steal(offers_of(worker), &patience)) == NO_SLOT) {
            smelt_bide(member, &patience);
        }
        count_as_sleeping(&is_sleeping, patience.is_parked);
    }
    end_wait(member, &patience);
    member->is_idle = member->can_help = false;
    --*(is_sleeping ? &idle.sleeping : &idle.searching);
    /* Others that offered meanwhile have relied on this worker. */
    wake_a_thief();
    smelt_come_back(worker);
    return slot;
}

static struct fork *fork_in(int32_t slot) { return all_offers->forks + slot; }

static void begin_stolen(struct worker *worker, const struct fork *fork) {
    struct offers *offers = offers_of(worker);
    struct outer outer = {offers->task, offers->span, offers->stolen_task_frame, fegetround(), fetestexcept(FE_ALL_EXCEPT)};
    PUSH(offers->outers, outer);
    offers->stolen_task_frame = worker->ml_sp;
    begin_task(offers);
    offers->span = fork->span;
    fesetround(fork->rounding);
    feclearexcept(FE_ALL_EXCEPT);
    add(&offers->steals, 1);
}

/* Waits for the newest fork's stolen task, or for ever if the worker has no fork. Gives the slot of a task to run
 * meanwhile, INTERRUPTED for a signal, or NO_SLOT once the wait is over. */
int32_t smelt_fork_wait(void) {
    struct worker *worker = this_worker();
    struct offers *offers = offers_of(worker);
    uint64_t ends = ends_of(offers);
    struct fork *awaited = depth(ends) > 0 ? &offers->forks[depth(ends) - 1] : NULL;
    if (UNLIKELY(is_forking_stopped && !(awaited && awaited->is_done)))
        smelt_fail("A process that Posix.Process.fork made within ForkJoin.par must exec or exit before the task ends.");
    int32_t slot = awaited && awaited->is_done ? NO_SLOT : search(worker, awaited);
    account(offers, true);
    if (slot >= 0) {
        begin_stolen(worker, fork_in(slot));
    } else if (slot == NO_SLOT) {
        /* Nothing is on offer, so no thief can change the word. */
        offers->ends = ends_of(offers) - ONE_STOLEN - 1;
        offers->span = awaited->span;
        feraiseexcept(awaited->raised & ~fetestexcept(FE_ALL_EXCEPT));
    }
    consider_next_fork(worker, offers);
    return slot;
}

/* The stolen task in this slot has left its result. */
void smelt_fork_finish(int32_t slot) {
    struct offers *offers = offers_of(this_worker());
    struct outer outer = offers->outers.items[--offers->outers.count];
    struct fork *fork = fork_in(slot);
    smelt_abandon_own_locks();
    account(offers, false);
    fork->span = offers->span;
    fork->raised = fetestexcept(FE_ALL_EXCEPT);
    disturb(offers);
    fork->is_done = true;
    smelt_unpark(smelt_team.members[slot / SMELT_FORK_SLOTS].worker);

    offers->task = outer.task;
    offers->span = outer.span;
    offers->stolen_task_frame = outer.stolen_task_frame;
    fesetround(outer.rounding);
    feclearexcept(FE_ALL_EXCEPT);
    feraiseexcept(outer.raised);
}

const char *smelt_stolen_task_frame(const struct worker *worker) { return offers_of(worker)->stolen_task_frame; }

int32_t smelt_fork_slot_count(void) { return (int32_t)worker_count() * SMELT_FORK_SLOTS; }

/* Tells the innermost task of an offered fork from all others. It is 0 outside them. */
uint64_t smelt_fork_task(void) { return offers_of(this_worker())->task; }

int64_t smelt_fork_steals(void) {
    uint64_t steals = 0;
    for (size_t i = 0; i < worker_count(); i++) steals += all_offers[i].steals;
    return (int64_t)steals;
}

void smelt_print_parallelism(void *file) {
    struct offers *own = offers_of(this_worker());
    uint64_t work = 0, offered = 0;
    account(own, false);
    for (size_t i = 0; i < worker_count(); i++) {
        work += all_offers[i].work;
        offered += all_offers[i].offered;
    }
    fprintf(file, "workers: %zu\n", worker_count());
    fprintf(file, "forks offered: %" PRIu64 "\n", offered);
    fprintf(file, "forks stolen: %" PRId64 "\n", smelt_fork_steals());
    fprintf(file, "work: %.1f ms\n", (double)work / 1e6);
    fprintf(file, "span: %.1f ms\n", (double)own->span / 1e6);
}
