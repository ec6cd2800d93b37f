/* The loops of vector-axpy.sml, for comparison with a C compiler. */
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 1024 };

static void axpy(double a, const double *x, double *y) {
    for (int i = 0; i < SIZE; i++) y[i] = a * x[i] + y[i];
}

int main(int count, char **arguments) {
    static double x[SIZE], y[SIZE];
    int rounds = count > 1 ? atoi(arguments[1]) : 1;
    for (int i = 0; i < SIZE; i++) x[i] = i % 17, y[i] = 1;
    for (int k = 0; k < rounds; k++) axpy(k % 3 - 1, x, y);
    double sum = 0;
    for (int i = 0; i < SIZE; i++) sum += y[i];
    printf("%g\n", sum);
}
