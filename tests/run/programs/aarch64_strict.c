/* Constrained floating point: each line has a result and the exceptions raised, in each of the rounding modes.
   FLAGS: -ffp-model=strict -fno-math-errno */
#include <fenv.h>
#include <math.h>
#include <stdio.h>

typedef float Three __attribute__((ext_vector_type(3)));

#define SHOW(value) { \
  printf("%s:", #value); \
  for (int mode = 0; mode < 4; mode++) { \
    __builtin_set_flt_rounds(mode), feclearexcept(FE_ALL_EXCEPT); \
    long double result = (value); \
    int raised = fetestexcept(FE_ALL_EXCEPT); \
    printf(" %La/%d", result, raised + 1000 * (__builtin_flt_rounds() != mode)); \
  } \
  puts(""); }

int main(void) {
  double one = 1, zero = 0, none = NAN, huge = 1e308;
  SHOW(one / 3) SHOW(-1.0f / 3) SHOW(one / 3.0L) SHOW((_Float16)one / (_Float16)3) SHOW(one - one) SHOW(huge * huge)
  SHOW(sqrt(one + one)) SHOW(fma(0.1, 10, -one)) SHOW(fmod(7.5, one)) SHOW(ldexp(one, 3)) SHOW(((void)(one / zero), 0))
  SHOW(none < one) SHOW(none == one) SHOW(isless(none, one)) SHOW(zero < one) SHOW((long double)none > one)
  SHOW((float)(one / 10)) SHOW((float)16777217) SHOW((double)-1ull) SHOW((float)((__int128)1 << 100 | 1))
  SHOW((int)2.5) SHOW((unsigned char)2.0f) SHOW(rint(2.5)) SHOW(nearbyint(2.5)) SHOW(lrint(-2.5)) SHOW(lround(-one))
  SHOW(floor(2.5)) SHOW(fmax(none, one)) SHOW(((Three){1, 2, 3} / (Three){2, 4, 8}).z)
  return 0;
}
