/* The return barrier. It spares minor collections the old part of a deep stack, and brings captured frames back
 * a chunk at a time. Each of its steps is paid for by the frames that were scanned or copied to make it. */

#include "stack/stack.h"

#include <string.h>

struct smelt_stack smelt_stack;
const char *smelt_displaced_return;

void smelt_barrier_place(char *frame) {
    smelt_state.barrier = frame;
    if (frame == smelt_stack.base) return;
    smelt_displaced_return = frame == smelt_stack.floor ? NULL : *return_slot(frame);
    *return_slot(frame) = smelt_barrier_return;
}

void smelt_barrier_lift(void) {
    if (smelt_state.barrier != smelt_stack.floor) *return_slot(smelt_state.barrier) = smelt_displaced_return;
}

void smelt_barrier_advance(size_t older_stops) {
    if (smelt_stack.stops.count == older_stops) return;
    smelt_barrier_lift();
    if (smelt_state.barrier != smelt_stack.floor) PUSH(smelt_stack.stops, smelt_state.barrier);
    /* The scan found the new stops nearest first. */
    char **stops = smelt_stack.stops.items;
    for (size_t i = older_stops, j = smelt_stack.stops.count - 1; i < j; i++, j--) {
        char *nearer = stops[i];
        stops[i] = stops[j];
        stops[j] = nearer;
    }
    smelt_barrier_place(stops[--smelt_stack.stops.count]);
}

void smelt_stack_end_with(const struct chunk *chunk) {
    smelt_stack.floor = chunk->home + chunk->length;
    smelt_stack.captured = chunk->older;
    smelt_stack.stops.count = 0;
    smelt_barrier_place(smelt_stack.floor);
}

void smelt_stack_restore(const struct chunk *chunk) {
    memcpy(chunk->home, chunk->frames, chunk->length);
    smelt_stack_end_with(chunk);
}

/* For smelt_barrier_return: leaves the true return address in the barrier's slot, and moves the barrier on. */
void smelt_barrier_retreat(void) {
    if (smelt_state.barrier == smelt_stack.floor) {
        smelt_stack_restore((struct chunk *)object_of(smelt_stack.captured));
    } else {
        smelt_barrier_lift();
        size_t *count = &smelt_stack.stops.count;
        smelt_barrier_place(*count > 0 ? smelt_stack.stops.items[--*count] : smelt_stack.floor);
    }
}

/* For smelt_raise, when the handler is beyond the barrier. */
void smelt_barrier_pass_handler(void) {
    while (smelt_state.barrier < smelt_state.handler) smelt_barrier_retreat();
}
