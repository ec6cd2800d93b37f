/* The variable that compiled code shares with the runtime. */

#include "abi.h"

struct smelt_state smelt_state;
