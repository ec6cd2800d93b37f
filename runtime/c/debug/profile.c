/* The profiler. It samples the stack on a timer, or every few kilobytes allocated, and adds each sample to a tree of
 * calls. A sample's cost belongs to its innermost function outside the Basis. */

#include "debug/calls.h"
#include "debug/profile.h"
#include "gc/heap.h"
#include "context.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#define SAMPLE_MICROSECONDS 1000
#define MEAN_SAMPLE_BYTES (16 * KB)
/* Deeper frames are left out, which bounds the time that a sample takes. */
#define MAX_FRAMES 512

struct profile smelt_profile;
/* A forked child does not report its parent's samples again. */
static pid_t profiled_process;
static atomic_bool is_recording, is_finished;

/* Finds or adds a child. With the tree full, the cost stays with the parent. */
static uint32_t child_of(uint32_t parent, uint32_t place) {
    struct node *nodes = smelt_profile.nodes;
    for (uint32_t child = nodes[parent].first_child; child != ROOT; child = nodes[child].next_sibling)
        if (nodes[child].place == place) return child;
    if (smelt_profile.count == MAX_NODES) return parent;
    uint32_t child = smelt_profile.count++;
    nodes[child] = (struct node){.place = place, .parent = parent, .next_sibling = nodes[parent].first_child};
    return nodes[parent].first_child = child;
}

static void record(const struct calls *calls, bool in_collector, uint64_t cost) {
    /* A worker never waits for itself: a program is profiled either by the timer or at collections. */
    for (size_t rounds = 0; IS_PARALLEL && atomic_exchange(&is_recording, true);) smelt_back_off(&rounds);
    if (!IS_PARALLEL || !is_finished) {
        uint32_t node = ROOT;
        for (size_t i = calls->count; i-- > 0;) node = child_of(node, calls->items[i].place);
        if (in_collector) node = child_of(node, COLLECTOR);
        smelt_profile.nodes[node].cost += cost;
    }
    if (IS_PARALLEL) is_recording = false;
}

static bool is_compiled_code(const char *address) {
    return address >= smelt_program.code && address < smelt_program.code_end;
}

/* Says whether it found the callers too, which it cannot if the return address is in a register. */
static bool add_running_function(struct calls *calls, const struct worker *worker, const char *address, char *sp) {
    smelt_add_calls_at(calls, address);
    uint32_t depth = smelt_look_up_code(smelt_program.depths, smelt_program.depth_count, address, 0);
    if (depth > 0) smelt_add_frames(calls, worker, sp + depth - 8, MAX_FRAMES);
    return depth > 0;
}

/* Where calls leave their return address in a register, and the ML stack pointer is one that C may use as it likes. */
static void add_by_link(struct calls *calls, const struct worker *worker, const char *address, char *sp, const char *link) {
    bool is_inside = is_compiled_code(address);
    if (link == smelt_barrier_return) link = worker->displaced_return;
    if (is_on_stack(worker, sp) && (is_inside || is_compiled_code(link))) {
        if (is_inside && add_running_function(calls, worker, address, sp)) return;
        /* A stub may have pushed it. */
        if (!is_inside && *return_slot(sp) == link) sp += 8;
        add_running_function(calls, worker, link - 1, sp);
    } else if (is_on_stack(worker, worker->ml_sp) && is_compiled_code(*return_slot(worker->ml_sp))) {
        add_running_function(calls, worker, *return_slot(worker->ml_sp) - 1, worker->ml_sp + 8);
    } else if (worker->c_sp) {
        smelt_add_frames(calls, worker, worker->ml_sp, MAX_FRAMES);
    }
}

static void on_tick(int number, siginfo_t *info, void *context) {
    (void)number, (void)info;
    const struct worker *worker = this_worker();
    struct calls calls;
    calls.count = 0;
    calls.is_cut_short = false;
    const char *address = interrupted_address(context);
    char *sp = interrupted_stack_pointer(context);
    bool on_ml_stack = is_on_stack(worker, sp);
    if (HAS_LINK_REGISTER) {
        add_by_link(&calls, worker, address, sp, interrupted_link(context));
    } else if (on_ml_stack && is_compiled_code(address)) {
        add_running_function(&calls, worker, address, sp);
    } else if (on_ml_stack) {
        /* In a stub, which has pushed an unknown amount. */
        char *end = sp + SAVED_BYTES + 64 < worker->stack.floor ? sp + SAVED_BYTES + 64 : worker->stack.floor;
        while (sp < end && !is_compiled_code(*return_slot(sp))) sp += 8;
        if (sp < end) add_running_function(&calls, worker, *return_slot(sp) - 1, sp + 8);
    } else if (worker->c_sp) {
        /* In C. Compiled code called it either directly, or through a stub and so with a frame to start from. */
        const char *caller = is_compiled_code(address) ? address : *return_slot(worker->c_sp - 8) - 1;
        if (is_compiled_code(caller)) {
            add_running_function(&calls, worker, caller, worker->ml_sp);
        } else {
            smelt_add_frames(&calls, worker, worker->ml_sp, MAX_FRAMES);
        }
    }
    record(&calls, worker->heap->statistics.is_collecting, 1);
}

/* The gaps vary, so that samples do not fall in step with a loop. */
static size_t on_allocation(struct worker *worker, size_t bytes) {
    static uint32_t random = 1;
    struct calls calls = {0};
    smelt_add_frames(&calls, worker, worker->ml_sp, MAX_FRAMES);
    record(&calls, false, bytes);
    random = random * 1664525 + 1013904223;
    return MEAN_SAMPLE_BYTES / 2 + (random >> 8) % MEAN_SAMPLE_BYTES;
}

static void finish(void) {
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    if (getpid() != profiled_process) return;
    /* After an exit within a task the other workers run on, and must not add to the tree under the report. */
    if (IS_PARALLEL) is_finished = true;
    for (size_t rounds = 0; IS_PARALLEL && is_recording;) smelt_back_off(&rounds);
    smelt_report_profile();
}

static void start(void) {
    /* Untouched pages cost nothing, and a signal handler cannot allocate. */
    smelt_profile.nodes = calloc(MAX_NODES, sizeof *smelt_profile.nodes);
    if (!smelt_profile.nodes) smelt_out_of_memory("the profile");
    smelt_profile.count = 1;
    profiled_process = getpid();
    atexit(finish);
}

void smelt_profile_time(void) {
    start();
    sigaction(SIGPROF, &(struct sigaction){.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART}, NULL);
    struct timeval period = {.tv_usec = SAMPLE_MICROSECONDS};
    setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);
}

void smelt_profile_alloc(void) {
    start();
    smelt_profile.counts_bytes = true;
    smelt_heap.sample = on_allocation;
    smelt_heap.until_sample = MEAN_SAMPLE_BYTES;
    smelt_reset_limit(this_worker(), 0);
}
