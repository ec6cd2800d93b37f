// The floating-point environment: the rounding mode and the exception flags.

#include <fenv.h>
#include <stdint.h>

static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
static const int flags[] = {FE_INEXACT, FE_OVERFLOW, FE_UNDERFLOW, FE_INVALID, FE_DIVBYZERO};

void smelt_fenv_set_mode(int32_t mode) {
    fesetround(modes[mode]);
}

int32_t smelt_fenv_get_mode(void) {
    int32_t mode = 0;
    while (modes[mode] != fegetround())
        mode++;
    return mode;
}

int32_t smelt_fenv_test_flags(int32_t flag) {
    return fetestexcept(flags[flag]) != 0;
}

void smelt_fenv_clear_flags(int32_t flag) {
    feclearexcept(flags[flag]);
}

float smelt_real_narrow(double x, int32_t mode) {
    int current = fegetround();
    if (current == modes[mode])
        return (float)x;
    // Volatile, so that the conversion stays between the changes of mode.
    volatile double wide = x;
    fesetround(modes[mode]);
    volatile float narrow = (float)wide;
    fesetround(current);
    return narrow;
}
