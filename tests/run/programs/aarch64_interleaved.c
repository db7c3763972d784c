/* Loops that clang vectorizes into interleaved accesses, some with a gap at their end. */
#include "common.h"

#define CONVERT(T, from, to, ...) \
  __attribute__((noinline)) void convert_##T##from##to(const T *restrict s, T *restrict d, int count) { \
    for (int i = 0; i < count; i++, s += from, d += to) __VA_ARGS__; }
#define CONVERSIONS(T) \
  CONVERT(T, 2, 1, d[0] = s[0] - s[1]) CONVERT(T, 2, 3, d[0] = d[1] = d[2] = s[0]) \
  CONVERT(T, 3, 4, d[0] = s[2], d[1] = s[1], d[2] = s[0], d[3] = 9) CONVERT(T, 4, 2, d[0] = s[0] + s[3], d[1] = s[1] ^ s[2]) \
  CONVERT(T, 4, 1, d[0] = s[0] + 2 * s[1] + s[2])
CONVERSIONS(uint8_t) CONVERSIONS(uint16_t) CONVERSIONS(uint32_t)

#define RUN(T, from, to) convert_##T##from##to((T *)in, (T *)out, 77), report(#T, out, 77 * to * sizeof(T));
#define RUNS(T) RUN(T, 2, 1) RUN(T, 2, 3) RUN(T, 3, 4) RUN(T, 4, 2) RUN(T, 4, 1)

int main(void) {
  uint8_t *in = picture(40, 10, 4), *out = picture(40, 10, 4);
  RUNS(uint8_t) RUNS(uint16_t) RUNS(uint32_t)
  return 0;
}
