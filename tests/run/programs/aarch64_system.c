/* Atomics, thread-locals of every model, inline assembly, musttail, setjmp and the extensions' intrinsics.
   FLAGS: -fPIC -march=armv8-a+crc+crypto -mno-outline-atomics
   FLAGS: -march=armv8.4-a+crypto -fstack-protector-all -mbranch-protection=standard -fno-omit-frame-pointer */
#pragma GCC target("arch=armv8.4-a+crypto")
#include "common.h"
#include <arm_acle.h>
#include <arm_neon.h>
#include <setjmp.h>

#define KEEP __attribute__((noinline))
#define UPDATES(T, ORDER, OTHER) { \
  static T cell; T seen[10], expected = 5; \
  __atomic_store_n(&cell, (T)-77, OTHER); \
  seen[0] = __atomic_fetch_add(&cell, 100, ORDER), seen[1] = __atomic_fetch_sub(&cell, 3, ORDER); \
  seen[2] = __atomic_fetch_or(&cell, 0x48, ORDER), seen[3] = __atomic_fetch_and(&cell, -5, ORDER); \
  seen[4] = __atomic_fetch_xor(&cell, -2, ORDER), seen[5] = __atomic_fetch_nand(&cell, 0x71, ORDER); \
  seen[6] = __atomic_exchange_n(&cell, 9, ORDER); \
  seen[7] = __atomic_compare_exchange_n(&cell, &expected, 1, 0, ORDER, __ATOMIC_RELAXED); \
  seen[8] = __atomic_compare_exchange_n(&cell, &expected, -1, 0, ORDER, __ATOMIC_RELAXED); \
  __atomic_thread_fence(ORDER), __atomic_signal_fence(ORDER); \
  seen[9] = __atomic_load_n(&cell, OTHER); \
  report(#T, seen, sizeof seen); }
#define ORDERS(T) UPDATES(T, __ATOMIC_RELAXED, __ATOMIC_RELAXED) UPDATES(T, __ATOMIC_ACQUIRE, __ATOMIC_SEQ_CST) \
  UPDATES(T, __ATOMIC_RELEASE, __ATOMIC_RELAXED) UPDATES(T, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)

#ifdef __clang__
#define EXTREME(name, cell, x) __atomic_fetch_##name(cell, x, __ATOMIC_SEQ_CST)
#define TAIL __attribute__((musttail))
#else
#define min <
#define max >
#define EXTREME(name, cell, x) (*cell = x name *cell ? x : *cell)
#define TAIL
#endif
#define EXTREMES(T) { static T cell = 7; EXTREME(min, &cell, (T)-3); long a = cell; EXTREME(max, &cell, (T)20); \
  printf("%ld %ld\n", a, (long)cell); }

__thread int dynamic __attribute__((tls_model("global-dynamic"))) = 1;
static __thread int local __attribute__((tls_model("local-dynamic"))) = 2;
__thread int initial __attribute__((tls_model("initial-exec"))) = 3;
__thread long exec[3] __attribute__((tls_model("local-exec")));
KEEP int step(int by) { return (dynamic += by) + (local *= by) + (initial -= by) + (exec[by & 1] += 5); }

KEEP long odd(long n, long a, long b, long c, long d, long e, long f, long g, long h, long sum);
KEEP long even(long n, long a, long b, long c, long d, long e, long f, long g, long h, long sum) {
  if (!n) return sum + h;
  TAIL return odd(n - 1, b, c, d, e, f, g, sum, a, sum + h);
}
long (*volatile again)(long, long, long, long, long, long, long, long, long, long) = even;
KEEP long odd(long n, long a, long b, long c, long d, long e, long f, long g, long h, long sum) {
  TAIL return again(n, a, b, c, d, e, f, g, sum, h + 1);
}

KEEP int with_asm(long x, double y) {
  long sum; int cell = 4;
  __asm__("add %0, %1, %2\n\tlsl %w0, %w0, %3" : "=&r"(sum) : "r"(x), "I"(12), "n"(2) : "cc", "x19");
  __asm__("fadd %d0, %d0, %d0" : "+w"(y));
  __asm__ volatile("str %w1, %0" : "=m"(cell) : "rZ"(x) : "memory");
  __asm__ goto("tbz %w0, #0, %l1" : : "r"(x) : : is_even);
  return sum + y + cell;
is_even:
  return -1;
}

static jmp_buf back;
KEEP void leave(int n) { if (n > 2) longjmp(back, n); }

KEEP void extensions(const uint8_t *in) {
  uint8x16_t a = vld1q_u8(in), b = vld1q_u8(in + 16);
  uint32x4_t x = vreinterpretq_u32_u8(a), y = vreinterpretq_u32_u8(b), z = vaddq_u32(x, y);
  uint32x4_t out[] = {
    vreinterpretq_u32_u8(vaesmcq_u8(vaeseq_u8(a, b))), vreinterpretq_u32_u8(vaesimcq_u8(vaesdq_u8(a, b))),
    vsha1cq_u32(x, vsha1h_u32(in[0]), y), vsha1pq_u32(x, 1, y), vsha1mq_u32(x, 2, y), vsha1su0q_u32(x, y, z),
    vsha1su1q_u32(x, y), vsha256hq_u32(x, y, z), vsha256h2q_u32(x, y, z), vsha256su0q_u32(x, y),
    vsha256su1q_u32(x, y, z), vreinterpretq_u32_p128(vmull_p64(in[1] * 0x123456789, in[2])),
  };
  uint32_t crc = __crc32b(__crc32h(__crc32w(__crc32d(1, in[3]), 2), 3), 4);
  printf("%x\n", __crc32cb(__crc32ch(__crc32cw(__crc32cd(crc, 5), 6), 7), 8));
  report("crypto", out, sizeof out);
#ifdef __ARM_FEATURE_DOTPROD
  uint32_t dot = vaddvq_u32(vdotq_u32(vdupq_n_u32(0), a, b));
#else
  uint32_t dot = 0;
  for (int i = 0; i < 16; i++) dot += in[i] * in[i + 16];
#endif
  printf("%u\n", dot);
}

int main(void) {
  ORDERS(int8_t) ORDERS(uint16_t) ORDERS(int32_t) ORDERS(uint64_t) ORDERS(__int128)
  EXTREMES(int8_t) EXTREMES(uint16_t) EXTREMES(int32_t) EXTREMES(uint64_t)
  for (int by = 2; by < 5; by++) printf("%d\n", step(by));
  printf("%ld %d %d\n", even(1000, 1, 2, 3, 4, 5, 6, 7, 8, 0), with_asm(3, 1.25), with_asm(4, 0));
  volatile int rounds = 0;
  if (!setjmp(back)) for (;;) leave(++rounds);
  printf("%d\n", rounds);
  extensions(picture(8, 4, 1));
  return 0;
}
