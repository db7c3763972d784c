/* Atomics through s32c1i, inline assembly, zero-overhead loops and the FPU's multiply-add.
   FLAGS: -O2 -ffp-contract=fast */
#include <stdint.h>
#include <stdio.h>

#define KEEP __attribute__((noinline))
#define UPDATES(T) { \
  static T cells[4] = {1, 2, 3, 4}; T *cell = &cells[1], expected = 0; \
  __atomic_store_n(cell, 100, __ATOMIC_SEQ_CST); \
  printf("%d", __atomic_fetch_add(cell, 20, __ATOMIC_SEQ_CST)); \
  printf(" %d", __atomic_fetch_min(cell, -3, __ATOMIC_ACQUIRE)); \
  printf(" %d", __atomic_exchange_n(cell, 9, __ATOMIC_RELAXED)); \
  printf(" %d", __atomic_compare_exchange_n(cell, &expected, 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)); \
  printf(" %d", __atomic_compare_exchange_n(cell, &expected, -7, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)); \
  __atomic_thread_fence(__ATOMIC_SEQ_CST), __atomic_signal_fence(__ATOMIC_SEQ_CST); \
  printf(" %d %d %d\n", cells[0], __atomic_load_n(cell, __ATOMIC_ACQUIRE), cells[2]); }

KEEP int with_asm(int x) {
  int sum;
  __asm__("addi %0, %1, %2" : "=r"(sum) : "r"(x), "i"(12) : "a9");
  return sum;
}

KEEP int dot(const float *x, const float *y, int count) {
  float sum = 0, difference = 0;
  for (int i = 0; i < count; i++) sum += x[i] * y[i], difference -= x[i] * x[i];
  return sum * 1000 + difference;
}

int main(void) {
  UPDATES(int8_t) UPDATES(int16_t) UPDATES(int)
  static float x[] = {1, 2, 3}, y[] = {4, 5, 6};
  static volatile int count = 3;
  printf("%d %d\n", with_asm(count), dot(x, y, count));
  return 0;
}
