/* The program's arguments, for CommandLine. */

#include "runtime.h"

/* Ends with a null pointer. */
char **smelt_command_line(void) { return smelt_argv; }
