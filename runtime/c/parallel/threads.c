/* How many workers there are, and their system threads. Those start at the first fork that is offered. */

#include "gc/heap.h"
#include "parallel/member.h"
#include "stack/stack.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* For C that a task calls, if the first thread's stack has no limit to copy. */
#define DEFAULT_C_STACK (8 * MB)
#define MOST_C_STACK (256 * MB)
/* So that a limit which suits a small machine is not spent on nurseries on a large one. */
#define HEAP_FOR_EACH_WORKER (4 * MIN_NURSERY)

struct team smelt_team;
PER_WORKER struct worker *smelt_this_worker = &smelt_worker;

static cpu_set_t allowed_processors;
static pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER;

/* The Basis exports it: runs the tasks that this worker steals, for ever. */
void smelt_serve_tasks(void);

void smelt_lock_heap(void) { pthread_mutex_lock(&heap_lock); }
void smelt_unlock_heap(void) { pthread_mutex_unlock(&heap_lock); }

static size_t processor_count(void) {
    bool is_known = sched_getaffinity(0, sizeof allowed_processors, &allowed_processors) == 0;
    return is_known ? (size_t)CPU_COUNT(&allowed_processors) : MAX_WORKERS;
}

size_t smelt_worker_count(void) {
    struct team *team = &smelt_team;
    if (team->wanted) return team->wanted;
    size_t processors = min_size(processor_count(), smelt_container_processors(""));
    size_t affordable = min_size(smelt_memory.limit / HEAP_FOR_EACH_WORKER, MAX_WORKERS);
    team->wanted = smelt_options.workers ? smelt_options.workers : min_size(processors, affordable);
    team->is_crowded = team->wanted > processors;
    return team->wanted;
}

/* To the allowed processors in turn. */
static void pin(const struct member *member) {
    size_t count = (size_t)CPU_COUNT(&allowed_processors);
    if (!smelt_options.pins_workers || count == 0) return;
    size_t skipped = (smelt_options.first_processor + member->number * smelt_options.processor_stride) % count;
    int processor = 0;
    while (!CPU_ISSET(processor, &allowed_processors) || skipped-- > 0) processor++;
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(processor, &only);
    sched_setaffinity(0, sizeof only, &only);
}

/* A call from C may come while the worker is away in that C. */
static void gate(int is_entering) {
    struct worker *worker = this_worker();
    struct member *member = worker->member;
    if (is_entering) {
        bool was_away = !member->is_present;
        PUSH(member->callbacks, was_away);
        if (was_away) smelt_come_back(worker);
    } else if (member->callbacks.items[--member->callbacks.count]) {
        smelt_go_away(worker);
    }
}

static void *zeroed_apart(size_t bytes) {
    void *memory = aligned_alloc(_Alignof(struct member), round_up(bytes, _Alignof(struct member)));
    if (!memory) smelt_out_of_memory("the workers");
    return memset(memory, 0, bytes);
}

static void enrol(struct worker *worker) {
    struct member *member = worker->member = &smelt_team.members[smelt_team.count];
    member->worker = worker;
    member->number = (uint32_t)smelt_team.count++;
    worker->gate = gate;
}

void smelt_team_init(struct worker *first) {
    const char *seed = getenv("SMELT_FORK_STRESS");
    smelt_team.stress = seed && *seed ? 2 * strtoull(seed, NULL, 10) + 1 : 0;
    smelt_team.members = zeroed_apart(worker_count() * sizeof(struct member));
    enrol(first);
    first->member->is_present = true;
    smelt_forks_init();
}

static void *run_worker(void *worker) {
    smelt_this_worker = worker;
    pin(this_worker()->member);
    smelt_guard_stack();
    smelt_serve_tasks();
    smelt_bug("a worker ran out of its loop");
}

/* A child process has only the thread that made it. The others' stacks may be in any state, but their objects stay. */
static void go_on_alone(void) {
    smelt_unlock_heap();
    smelt_is_stopping = false;
    FOR_EACH_WORKER(other) {
        if (other == this_worker()) continue;
        other->member->is_present = other->member->can_help = false;
        other->ml_sp = other->barrier = other->stack.floor = other->stack.base;
        other->stack.stops.count = 0;
        other->frontier = other->nursery.promised;
        smelt_abandon_locks_of(other);
    }
    smelt_stop_forking(this_worker());
}

static size_t c_stack_bytes(void) {
    struct rlimit limit;
    bool is_limited = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    size_t bytes = is_limited ? min_size(limit.rlim_cur, MOST_C_STACK) : DEFAULT_C_STACK;
    return smelt_memory.mapping_costs ? min_size(bytes, max_size(smelt_memory.limit / 16 / worker_count(), 256 * KB)) : bytes;
}

void smelt_start_threads(void) {
    struct worker *last = &smelt_worker;
    while (smelt_team.count < worker_count()) {
        last = last->next = zeroed_apart(smelt_program.worker_bytes);
        last->heap = &smelt_heap;
        enrol(last);
        smelt_nursery_init(last, last->member->number);
        smelt_stack_init(last, last->member->number);
    }
    pthread_atfork(smelt_lock_heap, smelt_unlock_heap, go_on_alone);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, c_stack_bytes());
    /* A worker whose thread the system refuses stays away, and the others do its share. */
    pthread_t thread;
    for (struct worker *each = smelt_worker.next; each; each = each->next) pthread_create(&thread, &attributes, run_worker, each);
    pthread_attr_destroy(&attributes);
    pin(smelt_worker.member);
}

int32_t smelt_workers(void) { return (int32_t)worker_count(); }
int32_t smelt_worker_number(void) { return (int32_t)this_worker()->member->number; }
int32_t *smelt_worker_atomic_depth(void) { return atomic_depth(this_worker()); }
