/* What the Basis's system calls share.
 *
 * A wrapper returns a result that is not negative, or else the negated errno; SysCall in
 * basis/sml/system/sys-call.sml raises the error or restarts the call. A string argument ends in NUL unless
 * it comes with a length. A record is returned by filling an array of int64_t.
 */
#pragma once

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

/* An SML bool. */
typedef int32_t ml_bool;

enum { NANOSECONDS_PER_SECOND = 1000000000 };

/* The result of a C function that fails by returning -1 and setting errno. */
static inline int64_t or_errno(int64_t result) { return result < 0 ? -errno : result; }

/* Copies text without its NUL and gives its length. NULL is a failure that errno describes. */
static inline int64_t return_text(const char *text, char *buffer, int32_t size) {
    if (text == NULL) return -errno;
    size_t length = strlen(text);
    if (length > (size_t)size) return -ENAMETOOLONG;
    memmove(buffer, text, length);
    return (int64_t)length;
}

static inline struct timespec timespec_from_ns(int64_t ns) {
    return (struct timespec){.tv_sec = ns / NANOSECONDS_PER_SECOND, .tv_nsec = ns % NANOSECONDS_PER_SECOND};
}

static inline int64_t timespec_to_ns(struct timespec time) {
    return (int64_t)time.tv_sec * NANOSECONDS_PER_SECOND + time.tv_nsec;
}
