/* The C side of sort.sml. */

#include <stdlib.h>

#include "ml-types.h"

/* Exported by the SML program; `-export-header` would write this line. */
Bool goes_before(Int32, Int32);

void digit_sums(Int32 *numbers, Int32 count) {
  for (Int32 i = 0; i < count; i++) {
    Int32 sum = 0;
    for (Int32 n = numbers[i]; n > 0; n /= 10)
      sum += n % 10;
    numbers[i] = sum;
  }
}

static int compare(const void *left, const void *right) {
  Int32 a = *(const Int32 *)left, b = *(const Int32 *)right;
  return goes_before(b, a) - goes_before(a, b);
}

/* The digits are in C's memory: an SML array could move while SML runs. */
Int32 sorted_digits(Int32 n) {
  Int32 digits[10], sorted = 0;
  size_t count = 0;
  for (; n > 0; n /= 10)
    digits[count++] = n % 10;
  qsort(digits, count, sizeof digits[0], compare);
  for (size_t i = 0; i < count; i++)
    sorted = 10 * sorted + digits[i];
  return sorted;
}
