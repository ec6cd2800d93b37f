/* A profile: the tree of the call stacks that were sampled. */

#pragma once

#include "runtime.h"

#pragma GCC visibility push(hidden)

#define MAX_NODES (1u << 20)
/* The root's index, which as a link means that there is no such node. */
#define ROOT 0
/* The place of time spent collecting. */
#define COLLECTOR SMELT_NO_PLACE

struct node {
    uint32_t place, parent, first_child, next_sibling;
    /* Of the samples whose stack ends here. */
    uint64_t cost;
};

extern struct profile {
    struct node *nodes;
    uint32_t count;
    bool counts_bytes;
} smelt_profile;

/* Prints the costliest functions on standard error, and writes folded stacks if an option asks for them. */
void smelt_report_profile(void);

#pragma GCC visibility pop
