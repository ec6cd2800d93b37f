// IntInf bit operations on magnitudes. They do without GMP, so that converting between reals and
// IntInf does not load it. Flags are ML booleans.

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef uint64_t limb;
enum { LIMB_BITS = 64 };
enum bitwise { AND, OR, XOR };

// Passes limbs through, lowest first, negating the number that they make if `mask` is all ones.
struct negation {
    limb mask;
    limb carry;
};

static struct negation negation_if(bool negative) {
    return (struct negation){.mask = -(limb)negative, .carry = negative};
}

static limb next_limb(struct negation *negation, limb in) {
    limb out = (in ^ negation->mask) + negation->carry;
    negation->carry &= out == 0;
    return out;
}

static limb apply(enum bitwise operation, limb x, limb y) {
    return operation == AND ? x & y : operation == OR ? x | y : x ^ y;
}

// Writes the magnitude of the result in `size` limbs, more than either operand has, and returns its sign.
int32_t smelt_limbs_bitwise(int32_t operation, limb *out, int32_t size, const limb *a, int32_t m, int32_t a_negative,
                            const limb *b, int32_t n, int32_t b_negative) {
    bool negative = apply(operation, a_negative != 0, b_negative != 0);
    struct negation x = negation_if(a_negative), y = negation_if(b_negative), result = negation_if(negative);
    for (int32_t i = 0; i < size; i++)
        out[i] = next_limb(&result, apply(operation, next_limb(&x, i < m ? a[i] : 0), next_limb(&y, i < n ? b[i] : 0)));
    return negative;
}

// The 64 bits of high:low from bit `from`, which is at most 64.
static limb window(limb high, limb low, unsigned from) {
    return (limb)(((unsigned __int128)high << LIMB_BITS | low) >> from);
}

// Writes n + count / 64 + 1 limbs.
void smelt_limbs_shift_left(limb *out, const limb *a, int32_t n, uint64_t count) {
    memset(out, 0, count / LIMB_BITS * sizeof(limb));
    out += count / LIMB_BITS;
    for (int32_t i = 0; i <= n; i++)
        out[i] = window(i < n ? a[i] : 0, i > 0 ? a[i - 1] : 0, LIMB_BITS - count % LIMB_BITS);
}

// Writes n - count / 64 + 1 limbs, at least two. The magnitude of a negative number rounds up.
void smelt_limbs_shift_right(limb *out, const limb *a, int32_t n, uint64_t count, int32_t negative) {
    int32_t dropped = (int32_t)(count / LIMB_BITS);
    unsigned bits = count % LIMB_BITS;
    bool carry = negative && window(a[dropped], 0, bits) != 0;
    for (int32_t i = 0; negative && !carry && i < dropped; i++)
        carry = a[i] != 0;
    for (int32_t i = dropped; i < n; i++)
        carry = __builtin_add_overflow(window(i + 1 < n ? a[i + 1] : 0, a[i], bits), carry, out++);
    *out = carry;
}
