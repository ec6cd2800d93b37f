/* A worker's part in the team, and how it waits for the others. Only this folder includes it. */

#pragma once

#include "parallel/team.h"

#pragma GCC visibility push(hidden)

/* Two lines, since processors fetch them in pairs. */
#define APART _Alignas(128)

struct member {
    struct worker *worker;
    uint32_t number;

    APART atomic_bool is_present;
    /* Whether it is stopped at a limit check or looks for a task, and so can help a collection. */
    atomic_bool can_help;
    atomic_bool is_idle;
    /* A futex: 1 while it sleeps, or is about to. */
    _Atomic uint32_t is_parked;
    /* The last shared job that it joined. */
    uint32_t last_job;
    /* For each call from C in progress, the innermost last: whether the worker was away when it came. */
    VECTOR(bool) callbacks;
};

extern struct team {
    struct member *members;
    /* How many workers are wanted, and how many of the members exist so far. */
    size_t wanted, count;
    /* With more workers than processors, one that spins may keep out the one that it waits for. */
    bool is_crowded;
    /* The seed of SMELT_FORK_STRESS, or 0. */
    uint64_t stress;
} smelt_team;

/* threads.c. Makes the other workers. */
COLD void smelt_start_threads(void);

/* forks.c */
COLD void smelt_forks_init(void);
/* In a child process, which has no other workers. */
COLD void smelt_stop_forking(struct worker *);
COLD void smelt_resume_forking(struct worker *);

/* The frame in which the worker began its innermost stolen task, or null. */
const char *smelt_stolen_task_frame(const struct worker *);

/* locks.c */
/* If so, smelt_resume_forking follows once the worker holds no lock. */
bool smelt_lock_refuses_fork(void);
void smelt_abandon_own_locks(void);
void smelt_abandon_locks_of(const struct worker *);

/* safepoints.c. Joins the collector's current job, unless there is none or it has already. */
bool smelt_help_collector(struct worker *);

/* waiting.c */
struct patience {
    size_t rounds;
    bool is_parked;
};
/* One step of a wait that may be long. It spins at first. Then it says that it will sleep, lets the caller look once
 * more, and sleeps. So a worker that changes what another waits for, and then calls smelt_unpark, is never missed. */
void smelt_bide(struct member *, struct patience *);
void smelt_spin(size_t rounds);
bool smelt_is_patience_spent(const struct patience *);

#pragma GCC visibility pop

static inline void end_wait(struct member *member, struct patience *patience) {
    if (patience->is_parked) member->is_parked = 0;
    *patience = (struct patience){0};
}
