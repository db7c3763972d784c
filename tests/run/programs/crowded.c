/* Many values that outlive calls and blocks, words at odd addresses, and sequences that repeat.
   FLAGS: -O2
   FLAGS: -Oz
   FLAGS: -Oz -g
*/
#include "common.h"

#define EIGHT(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7)
#define ALL(f) EIGHT(f) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15) f(16) f(17) f(18) f(19) f(20) f(21) f(22) \
  f(23) f(24) f(25) f(26) f(27) f(28) f(29) f(30) f(31) f(32) f(33) f(34) f(35) f(36) f(37) f(38) f(39)

static uint32_t trail;
static uint8_t bytes[256];

__attribute__((noinline)) static void note(uint32_t a, uint32_t b, uint32_t c) { trail = (trail * 31 + a) ^ (b + 7 * c); }

static uint32_t word_at(const uint8_t *p) { return p[0] | p[1] << 8 | p[2] << 16 | (uint32_t)p[3] << 24; }

/* Each value is live through more than a hundred blocks, and round the loop. */
__attribute__((noinline)) static uint32_t far_reaching(const uint8_t *p, int rounds) {
#define LOAD(n) uint32_t v##n = word_at(p + 5 * n);
#define STEP(n) if (__builtin_expect((v##n ^ trail) % 5 == 0, n % 2)) { note(v##n, 3, 4); v##n += trail; }
#define SUM(n) sum = sum * 3 + v##n;
  ALL(LOAD)
  while (rounds--) { ALL(STEP) }
  uint32_t sum = 0;
  ALL(SUM)
  return sum;
}

#define ALIKE(n)                                                       \
  __attribute__((noinline)) static uint32_t alike##n(uint32_t *p) {    \
    note(11, 22, 33);                                                  \
    p[1] = (p[0] >> 3) * p[2] + (p[3] ^ 0x1234567);                    \
    p[3] = p[1] < p[2] ? p[0] + 9 : p[2] - p[0];                       \
    note(p[1], p[3], n);                                               \
    return p[n % 4] + trail;                                           \
  }
EIGHT(ALIKE)

int main(void) {
  uint32_t results[16], state[4] = {1, 2, 3, 4};
  for (int i = 0; i < 256; i++) bytes[i] = random_next();
#define BOTH(n) results[n] = far_reaching(bytes + n, n + 1), results[8 + n] = alike##n(state);
  EIGHT(BOTH)
  report("results", results, sizeof results);
  return 0;
}
