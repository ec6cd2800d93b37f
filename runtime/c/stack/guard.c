/* The ML stack's memory. All of its zone below the mapped part is the guard: a fault there maps more, if the
 * stack and the heap then still fit in memory, and otherwise ends the program with a message. */

#include "gc/heap.h"
#include "stack/stack.h"

#include <errno.h>
#include <signal.h>

/* The stack is mapped in steps of a sixteenth of memory, up to this, so few programs ever fault. */
#define MAX_STEP (1024 * MB)

static char *mapped_from, *top;

static bool map_down_to(char *address) {
    size_t step = min_size(smelt_memory_limit / 16, MAX_STEP);
    size_t bytes = round_up(max_size(step, (size_t)(mapped_from - address)), 64 * KB);
    if (!smelt_map(mapped_from - bytes, bytes)) return false;
    /* A shallow stack keeps to small pages. */
    char *huge_end = mapped_from < top - HUGE_PAGE ? mapped_from : top - HUGE_PAGE;
    mapped_from -= bytes;
    if (mapped_from < huge_end) smelt_prefer_huge_pages(mapped_from, (size_t)(huge_end - mapped_from));
    return true;
}

static void on_fault(int number, siginfo_t *info, void *context) {
    (void)context;
    char *address = info->si_addr;
    if (info->si_code <= 0 || address < smelt_zone(ZONE_STACK) || address >= mapped_from) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    int saved_errno = errno;
    size_t in_use = (size_t)(top - address) + smelt_tenured_bytes() + smelt_heap.nursery_bytes;
    if (in_use + smelt_memory_limit / 32 > smelt_memory_limit || !map_down_to(address)) smelt_out_of_memory("the stack");
    errno = saved_errno;
}

void smelt_stack_init(void) {
    mapped_from = top = smelt_zone(ZONE_STACK) + ZONE_BYTES;
    if (!map_down_to(top)) smelt_out_of_memory("the stack");
    smelt_state.ml_sp = smelt_state.barrier = smelt_stack.floor = smelt_stack.base = top - 16;

    /* No signal handler may run on the ML stack, which can be full, and whose dead frames make backtraces. */
    static char handler_stack[128 * KB];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, NULL);
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    sigprocmask(SIG_UNBLOCK, &faults, NULL);
}

void smelt_stack_trim(void) {
    char *in_use = (char *)((uintptr_t)smelt_state.ml_sp & ~(HUGE_PAGE - 1));
    if (in_use > mapped_from) smelt_discard(mapped_from, (size_t)(in_use - mapped_from));
}
