/* Pipes, duplicates, flags, locks and polling of file descriptors. */
#include "blocking.h"
#include "start/signals.h"
#include "system.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

/* Fills in the end to read from, then the end to write to. */
int64_t smelt_pipe(ml_bool close_on_exec, int64_t *ends) {
    int fds[2];
    if (pipe2(fds, close_on_exec ? O_CLOEXEC : 0) < 0) return -errno;
    ends[0] = fds[0];
    ends[1] = fds[1];
    return 0;
}

int64_t smelt_dup2(int32_t from, int32_t to) { return or_errno(dup2(from, to)); }
int64_t smelt_fcntl(int32_t fd, int32_t command, int32_t argument) { return or_errno(fcntl(fd, command, argument)); }
int64_t smelt_fsync(int32_t fd) { return AWAY(or_errno(fsync(fd))); }

/* Reads and updates a lock's type, whence, start, length and owner. */
int64_t smelt_lock(int32_t fd, int32_t command, int64_t *fields) {
    struct flock lock = {.l_type = (short)fields[0],
                         .l_whence = (short)fields[1],
                         .l_start = fields[2],
                         .l_len = fields[3],
                         .l_pid = (pid_t)fields[4]};
    struct parcel room = room_for(fields, 0, 5 * sizeof *fields);
    int64_t result = AWAY(or_errno(fcntl(fd, command, &lock)));
    const int64_t values[] = {lock.l_type, lock.l_whence, lock.l_start, lock.l_len, lock.l_pid};
    if (result >= 0) memcpy(room.bytes, values, sizeof values);
    unpack_parcel(room, result >= 0 ? (int64_t)sizeof values : 0);
    return result;
}

/* After a hang-up or an error, neither reading nor writing blocks. */
static uint32_t conditions_met(struct pollfd request) {
    int met = request.revents | (request.revents & (POLLHUP | POLLERR) ? POLLIN | POLLOUT : 0);
    return (uint32_t)(met & request.events);
}

static int by_descriptor(const void *a, const void *b) {
    int first = ((const struct pollfd *)a)->fd, second = ((const struct pollfd *)b)->fd;
    return (first > second) - (first < second);
}

/* Sorts the requests and leaves one for each descriptor, as the kernel takes no more than a process may have open. */
static size_t merge_requests(struct pollfd *requests, size_t count) {
    qsort(requests, count, sizeof *requests, by_descriptor);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && requests[kept - 1].fd == requests[i].fd) requests[kept - 1].events |= requests[i].events;
        else requests[kept++] = requests[i];
    }
    return kept;
}

/* The kernel reports a hang-up even to one who waits only for urgent data. That wait goes on, without the descriptor. */
static int64_t wait_until_met(struct pollfd *requests, size_t *count, int64_t timeout_ns) {
    for (;;) {
        int64_t result = smelt_wait(requests, *count, &timeout_ns);
        if (result <= 0) return result;
        bool is_met = false;
        for (size_t i = 0; i < *count; i++) {
            if (requests[i].revents & POLLNVAL) return -EBADF;
            if (conditions_met(requests[i])) is_met = true;
        }
        if (is_met) return result;
        size_t kept = 0;
        for (size_t i = 0; i < *count; i++) {
            if (requests[i].revents == 0) requests[kept++] = requests[i];
        }
        *count = kept;
    }
}

/* Replaces the conditions wanted with those met, unless it fails. A negative time is no limit. */
int64_t smelt_poll(const int32_t *fds, uint32_t *conditions, int32_t count, int64_t timeout_ns) {
    /* The second half stays in the caller's order, since `fds` may move during the wait. */
    struct pollfd *requests = calloc(2 * (size_t)count + 1, sizeof *requests);
    if (requests == NULL) return -ENOMEM;
    struct pollfd *asked = requests + count;
    for (int32_t i = 0; i < count; i++) requests[i] = asked[i] = (struct pollfd){.fd = fds[i], .events = (short)conditions[i]};
    size_t distinct = merge_requests(requests, (size_t)count);

    struct parcel answers = pack(conditions, 0, (size_t)count * sizeof *conditions);
    int64_t result = wait_until_met(requests, &distinct, timeout_ns);
    for (int32_t i = 0; i < count && result >= 0; i++) {
        const struct pollfd *answer = bsearch(&asked[i], requests, distinct, sizeof *requests, by_descriptor);
        if (answer != NULL) asked[i].revents = answer->revents;
        ((uint32_t *)answers.bytes)[i] = conditions_met(asked[i]);
    }
    unpack_parcel(answers, count * (int64_t)sizeof *conditions);
    free(requests);
    return result;
}
