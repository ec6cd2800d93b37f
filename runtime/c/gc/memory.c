/* Finds the memory limit, from the machine, its control groups, resource limits and options; and maps memory. */

#include "gc/memory.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

/* Below this, the collector's own fixed needs would not fit. */
#define LEAST_LIMIT (4 * MB)
/* What code, libraries and the system stack are assumed to take of a limit on the whole process. */
#define PROCESS_OVERHEAD (8 * MB)
/* Between the sanitizers' shadow memory and the executable. */
#define FIRST_ZONE ((uintptr_t)1 << 45)

size_t smelt_memory_limit;
size_t smelt_memory_target;
static char *zones;

static bool read_text(const char *path, char *text, size_t capacity) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    ssize_t length = read(file, text, capacity - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    return length > 0;
}

/* The least limit in `file` of a control group and its ancestors. `group` ends at a newline. */
static size_t group_limit(const char *root, const char *group, const char *file) {
    size_t limit = SIZE_MAX;
    for (size_t length = strcspn(group, "\n");; length--) {
        if (length == 0 || (length > 1 && (group[length] == '/' || group[length] == '\n'))) {
            char path[PATH_MAX], text[32];
            strcpy(mempcpy(stpcpy(path, root), group, length), file);
            if (read_text(path, text, sizeof text) && *text >= '1' && *text <= '9')
                limit = min_size(limit, strtoull(text, NULL, 10));
        }
        if (length == 0) return limit;
    }
}

static size_t container_limit(void) {
    char groups[PATH_MAX / 2];
    if (!read_text("/proc/self/cgroup", groups, sizeof groups)) return SIZE_MAX;
    const char *line = strstr(groups, ":memory:");
    if (line) return group_limit("/sys/fs/cgroup/memory", line + strlen(":memory:"), "/memory.limit_in_bytes");
    line = strstr(groups, "0::");
    return line ? group_limit("/sys/fs/cgroup", line + strlen("0::"), "/memory.max") : SIZE_MAX;
}

static size_t resource_limit(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

void smelt_memory_init(void) {
    struct sysinfo machine;
    size_t ram = sysinfo(&machine) == 0 ? (size_t)machine.totalram * machine.mem_unit : ZONE_BYTES;
    ram = min_size(ram, container_limit());
    size_t process = min_size(ram, min_size(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA)));
    /* An eighth is left for the collector's tables and for the rest of the system. */
    size_t limit = process - min_size(process, process / 8 + PROCESS_OVERHEAD);
    if (smelt_options.max_heap) limit = min_size(limit, smelt_options.max_heap);
    smelt_memory_limit = min_size(max_size(limit, LEAST_LIMIT), ZONE_BYTES / 2);

    double target = (double)ram * smelt_options.ram_slop;
    smelt_memory_target = target < (double)smelt_memory_limit ? (size_t)target : smelt_memory_limit;

    /* The system stack's address lends the zones its randomness. */
    uintptr_t random = (uintptr_t)__builtin_frame_address(0) >> 12 & 0x3ffff;
    zones = (char *)(FIRST_ZONE + random * HUGE_PAGE);
}

char *smelt_zone(enum zone zone) { return zones + zone * ZONE_BYTES; }

bool smelt_map(char *start, size_t bytes) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    return mmap(start, bytes, PROT_READ | PROT_WRITE, flags, -1, 0) == start;
}

void smelt_prefer_huge_pages(char *start, size_t bytes) { madvise(start, bytes, MADV_HUGEPAGE); }

void smelt_discard(char *start, size_t bytes) { madvise(start, bytes, MADV_DONTNEED); }

void smelt_out_of_memory(const char *what) {
    bool by_option = smelt_options.max_heap && smelt_options.max_heap <= smelt_memory_limit;
    smelt_fail("Out of memory: no room for %s within the %zu MB that %s allows.", what, smelt_memory_limit / MB,
               by_option ? "max-heap" : "the system");
}

void *smelt_grow(void *items, size_t *capacity, size_t item_bytes) {
    *capacity = max_size(2 * *capacity, 256);
    items = realloc(items, *capacity * item_bytes);
    if (!items) smelt_out_of_memory("the heap's tables");
    return items;
}
