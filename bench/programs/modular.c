/* 64-bit arithmetic: modular powers, a Montgomery product, and hashes that multiply and shift. */
#include "common.h"

static uint64_t times(uint64_t a, uint64_t b, uint64_t modulus) { return a * b % modulus; }

__attribute__((noinline)) uint64_t power(uint64_t base, uint64_t exponent, uint64_t modulus) {
  uint64_t result = 1;
  for (; exponent; exponent >>= 1, base = times(base, base, modulus))
    if (exponent & 1) result = times(result, base, modulus);
  return result;
}

__attribute__((noinline)) void montgomery(uint32_t *sum, const uint32_t *a, const uint32_t *b, const uint32_t *m, int n) {
  for (int i = 0; i < n; i++) {
    uint32_t q = (sum[0] + a[i] * b[0]) * m[n];
    uint64_t carry = 0, other = 0;
    for (int j = 0; j < n; j++) {
      carry += (uint64_t)a[i] * b[j] + sum[j];
      other += (uint64_t)q * m[j] + (uint32_t)carry;
      if (j) sum[j - 1] = other;
      carry >>= 32, other >>= 32;
    }
    sum[n - 1] = carry + other;
  }
}

__attribute__((noinline)) uint64_t mixed(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

__attribute__((noinline)) uint64_t hashed(const uint8_t *data, size_t size) {
  uint64_t hash = 0xcbf29ce484222325;
  while (size--) hash = (hash ^ *data++) * 0x100000001b3;
  return hash;
}

__attribute__((noinline)) uint64_t gathered(uint64_t bits, int low, int width) {
  return (bits >> low & (1ull << width) - 1) | bits << (63 - width) | (uint64_t)((int64_t)bits >> width);
}

int main(void) {
  static uint32_t sum[8], a[8], b[8], m[9];
  static uint64_t results[200];
  uint8_t *data = picture(64, 4, 1);
  for (int i = 0; i < 8; i++) a[i] = random_next() * 259, b[i] = random_next() * 263, m[i + 1] = random_next() * 269;
  for (int i = 0; i < 200; i++) {
    montgomery(sum, a, b, m, 8);
    results[i] = power(sum[0], mixed(i), 4294967291u) + hashed(data, i) + gathered(mixed(sum[1]), i % 64, i % 61);
  }
  report("modular", results, sizeof results);
  return 0;
}
