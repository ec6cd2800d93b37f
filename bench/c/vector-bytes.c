/* The loops of vector-bytes.sml, for comparison with a C compiler. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 8192 };

static uint8_t upper(uint8_t b) { return 97 <= b && b <= 122 ? b - 32 : b; }

int main(int count, char **arguments) {
    static uint8_t text[SIZE];
    int rounds = count > 1 ? atoi(arguments[1]) : 1;
    uint32_t found = 0;
    for (int i = 0; i < SIZE; i++) text[i] = (uint8_t)(i * 37);
    for (int k = 0; k < rounds; k++) {
        for (int i = 0; i < SIZE; i++) text[i] = upper(text[i]) ^ (uint8_t)k;
        for (int i = 0; i < SIZE; i++) found += text[i] == 10;
    }
    printf("%X\n", found);
}
