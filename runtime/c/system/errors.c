/* The Basis's names for errors: ENOENT is "noent". */
#include "system.h"

#include <stdio.h>

/* Writes the name, without a NUL, and gives its length. */
int32_t smelt_error_name(int32_t error, char *name, int32_t size) {
    const char *macro = error == E2BIG ? "ETOOBIG" : error == ENOTSUP ? "ENOTSUP" : strerrorname_np(error);
    if (macro == NULL || macro[0] != 'E') return snprintf(name, (size_t)size, "error%d", error);
    int32_t length = 0;
    for (const char *letter = macro + 1; *letter != 0 && length < size; letter++) {
        name[length++] = (char)(*letter >= 'A' && *letter <= 'Z' ? *letter - 'A' + 'a' : *letter);
    }
    return length;
}
