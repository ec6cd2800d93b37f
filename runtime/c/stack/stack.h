/* The ML stack, which grows down. From the newest frame to the oldest:
 *
 *     ml_sp .. barrier   frames that may have changed since the last collection
 *     barrier .. floor   frames that have not, and so point only to old objects
 *     floor .. base      frames that are not here, but in the chain of chunks `captured`
 *
 * Unless `barrier` is `base`, its slot holds smelt_barrier_return, so the runtime learns when a return passes it. A
 * raise compares the handler's address with it. */

#pragma once

#include "gc/object.h"

#pragma GCC visibility push(hidden)

/* How far the barrier retreats at a time, and so about the most that a minor collection scans again. */
#define BARRIER_STRIDE (1 * KB)

struct smelt_stack {
    char *base, *floor;
    value captured;
    /* The frames between barrier and floor that the barrier will retreat to, the nearest last. */
    VECTOR(char *) stops;
};
extern struct smelt_stack smelt_stack;
/* The return address that the barrier replaced; null at the floor, where a debugger must stop. */
extern const char *smelt_displaced_return;

static inline size_t smelt_stack_bytes(void) { return (size_t)(smelt_stack.floor - smelt_state.ml_sp); }

/* guard.c */
void smelt_stack_init(void);
/* Gives back the pages beyond the newest frame. */
void smelt_stack_trim(void);

/* barrier.c */
void smelt_barrier_place(char *frame);
/* Puts the true return address back, so that the frames can be walked down to the floor. */
void smelt_barrier_lift(void);
/* After a minor collection has scanned up to the barrier, and pushed stops after the first `older_stops`. */
void smelt_barrier_advance(size_t older_stops);
/* Makes `chunk`, whose frames are on the stack, the last of them. */
void smelt_stack_end_with(const struct chunk *chunk);
void smelt_stack_restore(const struct chunk *chunk);

#pragma GCC visibility pop
