/* Address space, and how much memory the program may use.
 *
 * The nursery, the old generation and the stack each own a zone of addresses far from everything else, and map
 * only what they use. So each grows in place without a reservation, which `ulimit -v` would count. */

#pragma once

#include "runtime.h"

#pragma GCC visibility push(hidden)

#define HUGE_PAGE (2 * MB)
#define ZONE_BYTES ((size_t)1 << 42)

enum zone { ZONE_NURSERY, ZONE_OLD, ZONE_STACK, ZONE_COUNT };

/* The most that heap and stack may take together. */
extern size_t smelt_memory_limit;
/* Above this, the collector trades time for space. */
extern size_t smelt_memory_target;

void smelt_memory_init(void);
char *smelt_zone(enum zone zone);
/* Maps zeroed memory at exactly this place in a zone. */
bool smelt_map(char *start, size_t bytes);
/* Asks for huge pages, which spare faults and TLB misses but make memory use coarser. */
void smelt_prefer_huge_pages(char *start, size_t bytes);
/* Gives the pages back, and leaves the range mapped. */
void smelt_discard(char *start, size_t bytes);
_Noreturn void smelt_out_of_memory(const char *what);

#pragma GCC visibility pop
