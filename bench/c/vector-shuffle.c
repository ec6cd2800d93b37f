/* The loops of vector-shuffle.sml, for comparison with a C compiler. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 2048 };

static void reverse(uint32_t *dst, const uint32_t *src) {
    for (int i = 0; i < SIZE; i++) dst[i] = src[SIZE - 1 - i];
}

static void swap_pairs(uint32_t *dst, const uint32_t *src, uint32_t salt) {
    for (int i = 0; i < SIZE / 2; i++) {
        uint32_t left = src[2 * i], right = src[2 * i + 1];
        dst[2 * i] = right + salt;
        dst[2 * i + 1] = left + salt;
    }
}

int main(int count, char **arguments) {
    static uint32_t a[SIZE], b[SIZE];
    int rounds = count > 1 ? atoi(arguments[1]) : 1;
    for (int i = 0; i < SIZE; i++) a[i] = (uint32_t)i;
    for (int k = 0; k < rounds; k++) {
        reverse(b, a);
        swap_pairs(a, b, (uint32_t)k);
    }
    uint32_t hash = 0;
    for (int i = 0; i < SIZE; i++) hash = hash * 31 + a[i];
    printf("%X\n", hash);
}
