/* Loops for which the vectorizer has intrinsics: early exits, and sums of bytes.
   FLAGS: -O2
   FLAGS: -O3 -march=armv8.2-a+dotprod */
#include "common.h"

#define KEEP __attribute__((noinline))
uint8_t bytes[1024];
int32_t words[512];

#define FIND(name, array) KEEP int name(int wanted) { \
  for (unsigned i = 0; i < sizeof array / sizeof *array; i++) if (array[i] == (__typeof__(*array))wanted) return i; \
  return -1; }
FIND(find_byte, bytes) FIND(find_word, words)

#define SUM(name, T, U, term) KEEP int name(const T *x, const U *y, int count) { \
  int sum = 0; \
  for (int i = 0; i < count; i++) sum += term; \
  return sum; }
SUM(unsigned_dot, uint8_t, uint8_t, x[i] * y[i]) SUM(signed_dot, int8_t, int8_t, x[i] * y[i])
SUM(mixed_dot, uint8_t, int8_t, x[i] * y[i]) SUM(total, int8_t, int8_t, x[i]) SUM(against, uint8_t, uint8_t, -x[i] * y[i])

int main(void) {
  for (int i = 0; i < 1024; i++) bytes[i] = random_next() | 1, words[i / 2] = i / 2 * 3;
  for (int n = 0; n < 40; n++) printf("%d %d ", find_byte(n * 5), find_word(n * 37));
  void *x = bytes, *y = bytes + 501;
  for (int n = 0; n < 500; n += 99)
    printf("%d %d %d %d %d\n", unsigned_dot(x, y, n), signed_dot(x, y, n), mixed_dot(x, y, n), total(x, y, n), against(x, y, n));
  return 0;
}
