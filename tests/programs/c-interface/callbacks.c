#include <stdint.h>

int32_t sml_depth(int32_t);
double sml_mix(int8_t, double, uint16_t, float, int64_t, int32_t, char, int32_t, int32_t, double);
void sml_tick(void);

int32_t c_depth(int32_t n) { return n == 0 ? 0 : 1 + sml_depth(n - 1); }
double c_mix(void) { return sml_mix(-2, 0.5, 65535, 0.25f, 10000000000, 1, 'a', 7, -8, 9.0); }

void c_repeat(int32_t times) {
    while (times-- > 0) sml_tick();
}
