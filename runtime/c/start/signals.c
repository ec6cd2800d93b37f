/* Signals. The C handler only records one and makes the next limit check fail; ML code does the rest from there.
 * A set of signals is a word with bit n - 1 for signal n. Functions return 0 or a negated error number. */

#include "start/signals.h"
#include "gc/heap.h"
#include "system/blocking.h"
#include "system/system.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

enum disposition { DEFAULT, IGNORE, HANDLE };

static _Atomic uint64_t arrived;
/* The signals that have an ML handler, and how many have come in all. */
static uint64_t handled;
static _Atomic uint64_t arrivals;
/* The signals that ML code has set, and how it found each. */
static uint64_t changed;
static struct sigaction found[64];

static uint64_t bit_of(int number) { return (uint64_t)1 << (number - 1); }

/* A mask belongs to one thread, and the kernel gives a signal that the first has blocked to any other. Passed on, it waits
 * until the first lets it in, and then ends a wait there. */
static bool pass_to_first_thread(int number) {
    pid_t first = getpid();
    return syscall(SYS_gettid) != first && syscall(SYS_tgkill, first, first, number) == 0;
}

static void on_signal(int number) {
    if (IS_PARALLEL && pass_to_first_thread(number)) return;
    arrived |= bit_of(number);
    arrivals++;
    smelt_signal_pending = 1;
    interrupt(&smelt_worker);
    if (IS_PARALLEL) smelt_unpark(&smelt_worker);
}

static void act_by_default(int number) {
    if (pass_to_first_thread(number)) return;
    signal(number, SIG_DFL);
    /* The handler holds its signal back, or a stream of them would nest until its stack ran out. */
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, number);
    sigprocmask(SIG_UNBLOCK, &own, NULL);
    raise(number);
}

/* Another thread would let a blocked signal without a handler end or stop the process, so each gets one that passes it on.
 * Exempt are those that do nothing by default, and faults, which belong to their thread. */
static const struct sigaction deferred_default = {.sa_handler = act_by_default, .sa_flags = SA_ONSTACK | SA_RESTART};

/* A task may change a disposition on a thread whose mask is not the first one's. */
static _Atomic uint64_t ever_blocked;

static bool needs_deferring(int number, uint64_t blocked) {
    static const int exempt[] = {SIGCHLD, SIGCONT, SIGURG, SIGWINCH, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    for (size_t i = 0; i < sizeof exempt / sizeof *exempt; i++) blocked &= ~bit_of(exempt[i]);
    return number >= 1 && number <= 64 && blocked & bit_of(number);
}

static void defer_default_actions(uint64_t blocked) {
    struct sigaction present;
    ever_blocked |= blocked;
    for (int number = 1; number <= 64; number++)
        if (needs_deferring(number, blocked) && sigaction(number, NULL, &present) == 0 && present.sa_handler == SIG_DFL)
            sigaction(number, &deferred_default, NULL);
}

/* The signals that arrived since the last call. */
uint64_t smelt_signal_take(void) {
    smelt_signal_pending = 0;
    return atomic_exchange(&arrived, 0);
}

/* For the end of a critical section that held a signal back. */
void smelt_signal_rearm(void) { arm_limit(this_worker()); }

/* From now on, a collection that clears a weak pointer counts as a signal. Tells whether one has since the last call. */
int32_t smelt_signal_take_cleared_weak(void) {
    bool cleared = smelt_heap.cleared_weak;
    smelt_heap.has_finalizers = true;
    smelt_heap.cleared_weak = false;
    return cleared;
}

uint64_t smelt_signal_get_blocked(void) {
    sigset_t set;
    uint64_t signals = 0;
    sigprocmask(SIG_BLOCK, NULL, &set);
    for (int number = 1; number <= 64; number++)
        if (sigismember(&set, number) == 1) signals |= bit_of(number);
    return signals;
}

int32_t smelt_signal_set_disposition(int32_t number, int32_t disposition) {
    /* The stack's guard needs this one. */
    if (number == SIGSEGV) return disposition == DEFAULT ? 0 : -EINVAL;
    if (number == SIGINT && disposition == DEFAULT && smelt_host.catch_interrupts) {
        smelt_host.catch_interrupts();
        return 0;
    }
    struct sigaction action = {.sa_flags = SA_ONSTACK}, earlier;
    action.sa_handler = disposition == HANDLE ? on_signal : disposition == IGNORE ? SIG_IGN : SIG_DFL;
    if (IS_PARALLEL && disposition == DEFAULT && needs_deferring(number, ever_blocked)) action = deferred_default;
    if (sigaction(number, &action, &earlier) != 0) return -errno;
    if (!(changed & bit_of(number))) found[number - 1] = earlier;
    changed |= bit_of(number);
    handled = disposition == HANDLE ? handled | bit_of(number) : handled & ~bit_of(number);
    return 0;
}

void smelt_signal_restore(void) {
    for (int number = 1; number <= 64; number++)
        if (changed & bit_of(number)) sigaction(number, &found[number - 1], NULL);
}

/* 1 if the signal is ignored, as it may be from the start. */
int32_t smelt_signal_is_ignored(int32_t number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 ? action.sa_handler == SIG_IGN : -errno;
}

static sigset_t to_set(uint64_t signals) {
    sigset_t set;
    sigemptyset(&set);
    for (int number = 1; number <= 64; number++)
        if (signals & bit_of(number) && number != SIGSEGV) sigaddset(&set, number);
    return set;
}

static void change_mask(int how, uint64_t signals) {
    sigset_t set = to_set(signals);
    if (IS_PARALLEL && how != SIG_UNBLOCK) defer_default_actions(signals);
    sigprocmask(how, &set, NULL);
}

void smelt_signal_block(uint64_t signals) { change_mask(SIG_BLOCK, signals); }
void smelt_signal_unblock(uint64_t signals) { change_mask(SIG_UNBLOCK, signals); }
void smelt_signal_set_blocked(uint64_t signals) { change_mask(SIG_SETMASK, signals); }

void smelt_signal_suspend(uint64_t signals) {
    sigset_t set = to_set(signals);
    (void)AWAY(sigsuspend(&set));
}

/* The handled signals are let in only within ppoll, so none can slip between the test for one and the wait. */
int64_t smelt_wait(struct pollfd *requests, nfds_t count, int64_t *timeout_ns) {
    sigset_t held, usual;
    bool holds = handled && *timeout_ns != 0;
    if (holds) {
        held = to_set(handled);
        sigprocmask(SIG_BLOCK, &held, &usual);
    }
    uint64_t arrivals_before = arrivals;
    bool is_due = holds && arrived && runs_handlers(this_worker());
    int64_t result;
    do {
        uint64_t start = *timeout_ns > 0 ? monotonic_ns() : 0;
        struct timespec timeout = timespec_from_ns(is_due ? 0 : *timeout_ns);
        result = AWAY(or_errno(ppoll(requests, count, *timeout_ns < 0 && !is_due ? NULL : &timeout, holds ? &usual : NULL)));
        if (*timeout_ns > 0) *timeout_ns = (int64_t)excess((size_t)*timeout_ns, monotonic_ns() - start);
    } while (result == -EINTR && arrivals == arrivals_before);
    if (holds) sigprocmask(SIG_SETMASK, &usual, NULL);
    return result == 0 && is_due ? -EINTR : result;
}

/* Any handler ends a pause, one in C too. */
void smelt_signal_pause(void) {
    sigset_t held = to_set(handled), usual;
    sigprocmask(SIG_BLOCK, &held, &usual);
    if (!arrived || !runs_handlers(this_worker())) (void)AWAY(sigsuspend(&usual));
    sigprocmask(SIG_SETMASK, &usual, NULL);
}

/* The signals that have arrived are the parent's. One that is sent to the child waits until those are forgotten.
 * The other workers stop first, or the child could get a store without its write barrier. */
int64_t smelt_fork(void) {
    while (IS_PARALLEL && !smelt_stop_others(this_worker())) {}
    sigset_t held = to_set(handled), usual;
    sigprocmask(SIG_BLOCK, &held, &usual);
    int64_t child = or_errno(fork());
    if (child == 0) arrived = 0;
    if (IS_PARALLEL) smelt_resume_others(this_worker());
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return child;
}
