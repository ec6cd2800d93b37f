/* The system's log. */
#include "system.h"

#include <stdlib.h>
#include <syslog.h>

/* The C library keeps the pointer to the name, and the collector may move the string. */
void smelt_openlog(const char *name, int32_t options, int32_t facility) {
    static char *kept;
    char *previous = kept;
    kept = strdup(name);
    openlog(kept, options, facility);
    free(previous);
}

void smelt_syslog(int32_t level, const char *message, int32_t length) { syslog(level, "%.*s", length, message); }
