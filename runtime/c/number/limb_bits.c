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

// For two operands that are not negative, with m >= n: no carries, so a plain loop for each operation.
static void bitwise_unsigned(enum bitwise operation, limb *restrict out, const limb *a, int32_t m, const limb *b,
                             int32_t n) {
    switch (operation) {
    case AND:
        for (int32_t i = 0; i < n; i++)
            out[i] = a[i] & b[i];
        memset(out + n, 0, (size_t)(m - n) * sizeof(limb));
        return;
    case OR:
        for (int32_t i = 0; i < n; i++)
            out[i] = a[i] | b[i];
        break;
    case XOR:
        for (int32_t i = 0; i < n; i++)
            out[i] = a[i] ^ b[i];
        break;
    }
    memcpy(out + n, a + n, (size_t)(m - n) * sizeof(limb));
}

// m >= n. Writes the magnitude of the result in m + 1 limbs, and returns its sign.
int32_t smelt_limbs_bitwise(int32_t operation, limb *out, const limb *a, int32_t m, int32_t a_negative, const limb *b,
                            int32_t n, int32_t b_negative) {
    if (!a_negative && !b_negative) {
        bitwise_unsigned(operation, out, a, m, b, n);
        out[m] = 0;
        return false;
    }
    bool negative = apply(operation, a_negative != 0, b_negative != 0);
    struct negation x = negation_if(a_negative), y = negation_if(b_negative), result = negation_if(negative);
    for (int32_t i = 0; i <= m; i++)
        out[i] = next_limb(&result, apply(operation, next_limb(&x, i < m ? a[i] : 0), next_limb(&y, i < n ? b[i] : 0)));
    return negative;
}

// Sets out[i] to the 64 bits of a[i + 1]:a[i] from bit `from`, for i < n. `from` is between 1 and 63.
static void slide(limb *restrict out, const limb *a, int32_t n, unsigned from) {
    typedef limb pair __attribute__((vector_size(2 * sizeof(limb)), aligned(sizeof(limb)), may_alias));
    int32_t i = 0;
    for (; i + 2 <= n; i += 2)
        *(pair *)(out + i) = *(const pair *)(a + i) >> from | *(const pair *)(a + i + 1) << (LIMB_BITS - from);
    if (i < n)
        out[i] = a[i] >> from | a[i + 1] << (LIMB_BITS - from);
}

// n >= 1. Writes n + count / 64 + 1 limbs.
void smelt_limbs_shift_left(limb *out, const limb *a, int32_t n, uint64_t count) {
    unsigned bits = count % LIMB_BITS;
    memset(out, 0, count / LIMB_BITS * sizeof(limb));
    out += count / LIMB_BITS;
    if (bits == 0) {
        memcpy(out, a, (size_t)n * sizeof(limb));
        out[n] = 0;
    } else {
        out[0] = a[0] << bits;
        slide(out + 1, a, n - 1, LIMB_BITS - bits);
        out[n] = a[n - 1] >> (LIMB_BITS - bits);
    }
}

// Writes n - count / 64 + 1 limbs, at least two. The magnitude of a negative number rounds up.
void smelt_limbs_shift_right(limb *out, const limb *a, int32_t n, uint64_t count, int32_t negative) {
    int32_t dropped = (int32_t)(count / LIMB_BITS), kept = n - dropped;
    unsigned bits = count % LIMB_BITS;
    if (bits == 0)
        memcpy(out, a + dropped, (size_t)kept * sizeof(limb));
    else
        slide(out, a + dropped, kept - 1, bits);
    out[kept - 1] = a[n - 1] >> bits;
    out[kept] = 0;

    bool carry = negative && (a[dropped] & (((limb)1 << bits) - 1)) != 0;
    for (int32_t i = 0; negative && !carry && i < dropped; i++)
        carry = a[i] != 0;
    for (; carry; out++)
        carry = ++*out == 0;
}
