#include <stdint.h>

int8_t negate8(int8_t n) { return (int8_t)-n; }
uint16_t swap16(uint16_t n) { return (uint16_t)(n << 8 | n >> 8); }
int64_t widen(int8_t a, uint8_t b, int16_t c, uint16_t d) { return (int64_t)a * 1000000 + b + c + d; }
int32_t nonzero(int32_t n) { return n != 0; }
int32_t choose(int32_t first, int32_t a, int32_t b) { return first ? a : b; }
char next_char(char c) { return (char)(c + 1); }
float halve(float x) { return x / 2; }

/* More arguments of each class than there are registers for. */
double weigh(int32_t a, double b, int64_t c, float d, int8_t e, double f, uint8_t g, double h, int32_t i, double j,
             int32_t k, double l, int16_t m, double n, int64_t o, double p, float q, int32_t r, double s) {
    double all[] = {a, b, (double)c, d, e, f, g, h, i, j, k, l, m, n, (double)o, p, q, r, s}, sum = 0;
    for (int at = 0; at < 19; at++) sum = sum * 2 + all[at];
    return sum;
}

void scale(double *reals, int32_t count, const int32_t *factors) {
    for (int32_t i = 0; i < count; i++) reals[i] *= factors[i];
}

void step(int32_t *counter, double *total, char *letter, int32_t *flag) {
    *counter += 1;
    *total += 0.5;
    *letter += 1;
    *flag = !*flag;
}

int32_t count_true(const int32_t *flags, int32_t count) {
    int32_t found = 0;
    while (count-- > 0) found += flags[count];
    return found;
}

void *same_object(void *object) { return object; }

int32_t level = 3;
double ratio = 0.25;
int16_t table[] = {10, -20, 30};
int32_t twice_level(void) { return 2 * level; }

extern int64_t from_sml;
int64_t read_from_sml(void) { return from_sml; }

static int32_t add(int32_t a, int32_t b) { return a + b; }
int32_t (*get_adder(void))(int32_t, int32_t) { return add; }
