#include <stdint.h>

double descend(int32_t n, int32_t b, int32_t c, int32_t d, int32_t e, int32_t f, int32_t seventh, double x);

double bounce(int32_t n, double x) { return descend(n, 2, 3, 4, 5, 6, 7, x) + n; }
