// The floating-point environment, and conversions between reals and decimal digits.
//
// The C library's printf and strtod round correctly in the current mode. Whatever needs another mode
// puts the mode and the flags back before it returns, so ML code sees a change only from the
// smelt_fenv_ functions. No text here depends on the locale's decimal point. Flags are ML booleans.

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

// Cheaper than saving the whole environment, since there is seldom anything to put back.
struct status {
    int mode;
    int raised;
};

static struct status save_status(void) {
    return (struct status){.mode = fegetround(), .raised = fetestexcept(FE_ALL_EXCEPT)};
}

static void use_mode(int mode) {
    if (fegetround() != mode)
        fesetround(mode);
}

static void restore_status(struct status saved) {
    use_mode(saved.mode);
    int fresh = fetestexcept(FE_ALL_EXCEPT) & ~saved.raised;
    if (fresh)
        feclearexcept(fresh);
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

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

// Writes finite x with `places` digits after the point, in ML's syntax. Returns the length.
int32_t smelt_real_print(char *text, int32_t size, double x, int32_t places, int32_t fixed) {
    snprintf(text, (size_t)size, fixed ? "%.*f" : "%.*e", places, x);
    char *out = text;
    for (const char *in = text; *in; in++) {
        if (*in == 'e') {
            int exponent = atoi(in + 1);
            out += snprintf(out, (size_t)(text + size - out), "E%s%d", exponent < 0 ? "~" : "", abs(exponent));
            break;
        }
        if (is_digit(*in))
            *out++ = *in;
        else if (*in == '-')
            *out++ = '~';
        else if (out[-1] != '.')
            *out++ = '.';
    }
    return (int32_t)(out - text);
}

// The room that text needs besides its digits.
enum { OVERHEAD = 16 };

// Rounds finite, nonzero x to 0.digits * 10^exponent with at most `most` digits. Returns their number,
// without trailing zeros.
int32_t smelt_real_digits(char *digits, int32_t *exponent, double x, int32_t most) {
    snprintf(digits, (size_t)most + OVERHEAD, "%.*e", most - 1, x);
    int32_t count = 0;
    const char *in = digits;
    for (; *in != 'e'; in++)
        if (is_digit(*in))
            digits[count++] = *in;
    *exponent = atoi(in + 1) + 1;
    while (digits[count - 1] == '0')
        count--;
    return count;
}

// No real, nor any point midway between two, has more significant digits than this.
enum { DECISIVE_DIGITS = 768 };

// Rounds 0.digits * 10^exponent to a float or a double, in the current mode.
static double parse(bool negative, const char *digits, int32_t count, int64_t exponent, bool single) {
    for (; count > 0 && *digits == '0'; digits++, count--)
        exponent--;
    int32_t kept = count < DECISIVE_DIGITS ? count : DECISIVE_DIGITS;
    bool more = false;
    for (int32_t i = kept; i < count; i++)
        more |= digits[i] != '0';

    char text[DECISIVE_DIGITS + 2 * OVERHEAD];
    text[0] = negative ? '-' : '+';
    memcpy(text + 1, digits, (size_t)kept);
    snprintf(text + 1 + kept, 2 * OVERHEAD - 1, "%de%lld", more, (long long)(exponent - kept - 1));
    return single ? strtof(text, NULL) : strtod(text, NULL);
}

static double parse_quietly(bool negative, const char *digits, int32_t count, int32_t exponent, bool to_nearest,
                            bool single) {
    struct status saved = save_status();
    if (to_nearest)
        use_mode(FE_TONEAREST);
    double x = parse(negative, digits, count, exponent, single);
    restore_status(saved);
    return x;
}

double smelt_real64_parse(int32_t negative, const char *digits, int32_t count, int32_t exponent, int32_t to_nearest) {
    return parse_quietly(negative, digits, count, exponent, to_nearest, false);
}

float smelt_real32_parse(int32_t negative, const char *digits, int32_t count, int32_t exponent, int32_t to_nearest) {
    return (float)parse_quietly(negative, digits, count, exponent, to_nearest, true);
}

// As smelt_real_digits, with the fewest digits that read back as x, and of those the nearest to it.
int32_t smelt_real_shortest(char *digits, int32_t *exponent, double x, int32_t single) {
    struct status saved = save_status();
    x = fabs(x);
    // Any decimal of up to *_DIG digits survives the trip through a normal real, so if there is one that
    // short, rounding to *_DIG digits finds it.
    int32_t most = x < (single ? FLT_MIN : DBL_MIN) ? 1 : single ? FLT_DIG : DBL_DIG;
    // Above a power of two the reals lie twice as far apart, so the decimal above may serve when the
    // nearer one below does not.
    int unused;
    int tries = frexp(x, &unused) == 0.5 ? 2 : 1;
    for (;; most++) {
        for (int try = 0; try < tries; try++) {
            use_mode(try == 0 ? FE_TONEAREST : FE_UPWARD);
            int32_t count = smelt_real_digits(digits, exponent, x, most);
            use_mode(FE_TONEAREST);
            if (parse(false, digits, count, *exponent, single) == x) {
                restore_status(saved);
                return count;
            }
        }
    }
}
