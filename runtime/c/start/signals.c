/* Signals. The C handler only records one and makes the next limit check fail; ML code does the rest from there.
 * A set of signals is a word with bit n - 1 for signal n. Functions return 0 or a negated error number. */

#include "gc/heap.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>

enum disposition { DEFAULT, IGNORE, HANDLE };

static _Atomic uint64_t arrived;

static uint64_t bit_of(int number) { return (uint64_t)1 << (number - 1); }

static void on_signal(int number) {
    arrived |= bit_of(number);
    smelt_signal_pending = 1;
    smelt_state.limit = NULL;
}

/* The signals that arrived since the last call. */
uint64_t smelt_signal_take(void) {
    smelt_signal_pending = 0;
    return atomic_exchange(&arrived, 0);
}

/* For the end of a critical section that held a signal back. */
void smelt_signal_rearm(void) { smelt_arm_limit(); }

/* From now on, a collection that clears a weak pointer counts as a signal. Tells whether one has since the last call. */
int32_t smelt_signal_take_cleared_weak(void) {
    bool cleared = smelt_heap.cleared_weak;
    smelt_heap.has_finalizers = true;
    smelt_heap.cleared_weak = false;
    return cleared;
}

int32_t smelt_signal_set_disposition(int32_t number, int32_t disposition) {
    /* The stack's guard needs this one. */
    if (number == SIGSEGV) return disposition == DEFAULT ? 0 : -EINVAL;
    struct sigaction action = {.sa_flags = SA_ONSTACK};
    action.sa_handler = disposition == HANDLE ? on_signal : disposition == IGNORE ? SIG_IGN : SIG_DFL;
    return sigaction(number, &action, NULL) == 0 ? 0 : -errno;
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

uint64_t smelt_signal_get_blocked(void) {
    sigset_t set;
    uint64_t signals = 0;
    sigprocmask(SIG_BLOCK, NULL, &set);
    for (int number = 1; number <= 64; number++)
        if (sigismember(&set, number) == 1) signals |= bit_of(number);
    return signals;
}

static void change_mask(int how, uint64_t signals) {
    sigset_t set = to_set(signals);
    sigprocmask(how, &set, NULL);
}

void smelt_signal_block(uint64_t signals) { change_mask(SIG_BLOCK, signals); }
void smelt_signal_unblock(uint64_t signals) { change_mask(SIG_UNBLOCK, signals); }
void smelt_signal_set_blocked(uint64_t signals) { change_mask(SIG_SETMASK, signals); }

void smelt_signal_suspend(uint64_t signals) {
    sigset_t set = to_set(signals);
    sigsuspend(&set);
}
