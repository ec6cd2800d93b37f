/* sysconf and pathconf, whose variables the Basis names by strings. Each fills in the value, or -1 for no limit. */
#include "system.h"

#include <unistd.h>

/* The name is stored in place, so that the tables need no relocation at start-up. */
struct variable {
    char name[28];
    int code;
};

#define SYSTEM(name) \
    { #name, _SC_##name }
#define PATH(name) \
    { #name, _PC_##name }

static const struct variable system_variables[] = {
    SYSTEM(2_CHAR_TERM),
    SYSTEM(2_C_BIND),
    SYSTEM(2_C_DEV),
    SYSTEM(2_FORT_DEV),
    SYSTEM(2_FORT_RUN),
    SYSTEM(2_LOCALEDEF),
    SYSTEM(2_SW_DEV),
    SYSTEM(2_UPE),
    SYSTEM(2_VERSION),
    SYSTEM(ADVISORY_INFO),
    SYSTEM(AIO_LISTIO_MAX),
    SYSTEM(AIO_MAX),
    SYSTEM(AIO_PRIO_DELTA_MAX),
    SYSTEM(ARG_MAX),
    SYSTEM(ASYNCHRONOUS_IO),
    SYSTEM(ATEXIT_MAX),
    SYSTEM(AVPHYS_PAGES),
    SYSTEM(BARRIERS),
    SYSTEM(BC_BASE_MAX),
    SYSTEM(BC_DIM_MAX),
    SYSTEM(BC_SCALE_MAX),
    SYSTEM(BC_STRING_MAX),
    SYSTEM(CHILD_MAX),
    SYSTEM(CLK_TCK),
    SYSTEM(CLOCK_SELECTION),
    SYSTEM(COLL_WEIGHTS_MAX),
    SYSTEM(CPUTIME),
    SYSTEM(DELAYTIMER_MAX),
    SYSTEM(EXPR_NEST_MAX),
    SYSTEM(FSYNC),
    SYSTEM(GETGR_R_SIZE_MAX),
    SYSTEM(GETPW_R_SIZE_MAX),
    SYSTEM(HOST_NAME_MAX),
    SYSTEM(IOV_MAX),
    SYSTEM(IPV6),
    SYSTEM(JOB_CONTROL),
    SYSTEM(LINE_MAX),
    SYSTEM(LOGIN_NAME_MAX),
    SYSTEM(MAPPED_FILES),
    SYSTEM(MEMLOCK),
    SYSTEM(MEMLOCK_RANGE),
    SYSTEM(MEMORY_PROTECTION),
    SYSTEM(MESSAGE_PASSING),
    SYSTEM(MONOTONIC_CLOCK),
    SYSTEM(MQ_OPEN_MAX),
    SYSTEM(MQ_PRIO_MAX),
    SYSTEM(NGROUPS_MAX),
    SYSTEM(NPROCESSORS_CONF),
    SYSTEM(NPROCESSORS_ONLN),
    SYSTEM(OPEN_MAX),
    SYSTEM(PAGESIZE),
    SYSTEM(PAGE_SIZE),
    SYSTEM(PHYS_PAGES),
    SYSTEM(PRIORITIZED_IO),
    SYSTEM(PRIORITY_SCHEDULING),
    SYSTEM(RAW_SOCKETS),
    SYSTEM(REALTIME_SIGNALS),
    SYSTEM(REGEXP),
    SYSTEM(RE_DUP_MAX),
    SYSTEM(RTSIG_MAX),
    SYSTEM(SAVED_IDS),
    SYSTEM(SEMAPHORES),
    SYSTEM(SEM_NSEMS_MAX),
    SYSTEM(SEM_VALUE_MAX),
    SYSTEM(SHARED_MEMORY_OBJECTS),
    SYSTEM(SHELL),
    SYSTEM(SIGQUEUE_MAX),
    SYSTEM(SPAWN),
    SYSTEM(STREAM_MAX),
    SYSTEM(SYMLOOP_MAX),
    SYSTEM(SYNCHRONIZED_IO),
    SYSTEM(THREADS),
    SYSTEM(TIMEOUTS),
    SYSTEM(TIMERS),
    SYSTEM(TIMER_MAX),
    SYSTEM(TTY_NAME_MAX),
    SYSTEM(TZNAME_MAX),
    SYSTEM(VERSION),
    SYSTEM(XOPEN_VERSION),
    {"", -1},
};

static const struct variable path_variables[] = {
    PATH(2_SYMLINKS),        PATH(ALLOC_SIZE_MIN),     PATH(ASYNC_IO),
    PATH(CHOWN_RESTRICTED),  PATH(FILESIZEBITS),       PATH(LINK_MAX),
    PATH(MAX_CANON),         PATH(MAX_INPUT),          PATH(NAME_MAX),
    PATH(NO_TRUNC),          PATH(PATH_MAX),           PATH(PIPE_BUF),
    PATH(PRIO_IO),           PATH(REC_INCR_XFER_SIZE), PATH(REC_MAX_XFER_SIZE),
    PATH(REC_MIN_XFER_SIZE), PATH(REC_XFER_ALIGN),     PATH(SYMLINK_MAX),
    PATH(SYNC_IO),           PATH(VDISABLE),           {"", -1},
};

/* An unknown name gets the code -1, which the C library refuses. Clears errno for return_value. */
static int code_of(const struct variable *table, const char *name) {
    while (table->code >= 0 && strcmp(table->name, name) != 0) table++;
    errno = 0;
    return table->code;
}

static int64_t return_value(long result, int64_t *value) {
    *value = result;
    return result < 0 ? -errno : 0;
}

int64_t smelt_sysconf(const char *name, int64_t *value) {
    return return_value(sysconf(code_of(system_variables, name)), value);
}

int64_t smelt_pathconf(const char *path, const char *name, int64_t *value) {
    return return_value(pathconf(path, code_of(path_variables, name)), value);
}

int64_t smelt_fpathconf(int32_t fd, const char *name, int64_t *value) {
    return return_value(fpathconf(fd, code_of(path_variables, name)), value);
}
