/* The `__atomic` library and the `__sync` routines, for a program of one thread. */
#include <stdint.h>

#define DEFINE(result, name, size, ...) \
  result name##_##size(__VA_ARGS__) __asm__("__atomic_" #name "_" #size); \
  result name##_##size(__VA_ARGS__)
#define UPDATE(T, size, name, value) \
  DEFINE(T, name, size, T *cell, T x, int order) { T old = *cell; *cell = value; return old; }
#define LIBRARY(T, size) \
  DEFINE(T, load, size, T *cell, int order) { return *cell; } \
  DEFINE(void, store, size, T *cell, T x, int order) { *cell = x; } \
  DEFINE(_Bool, compare_exchange, size, T *cell, T *expected, T x, int success, int failure) { \
    if (*cell == *expected) return *cell = x, 1; \
    return *expected = *cell, 0; \
  } \
  UPDATE(T, size, exchange, x) UPDATE(T, size, fetch_add, old + x) UPDATE(T, size, fetch_sub, old - x) \
  UPDATE(T, size, fetch_and, old & x) UPDATE(T, size, fetch_or, old | x) UPDATE(T, size, fetch_xor, old ^ x) \
  UPDATE(T, size, fetch_nand, ~(old & x))

#define SYNC(T, size, name, value, ...) \
  T sync_##name##_##size(T *cell, __VA_ARGS__) __asm__("__sync_" #name "_" #size); \
  T sync_##name##_##size(T *cell, __VA_ARGS__) { T old = *cell; *cell = value; return old; }
#define SYNCS(T, size) \
  SYNC(T, size, val_compare_and_swap, old == expected ? x : old, T expected, T x) \
  SYNC(T, size, lock_test_and_set, x, T x) SYNC(T, size, fetch_and_nand, ~(old & x), T x) \
  SYNC(T, size, fetch_and_add, old + x, T x) SYNC(T, size, fetch_and_sub, old - x, T x) \
  SYNC(T, size, fetch_and_and, old & x, T x) SYNC(T, size, fetch_and_or, old | x, T x) \
  SYNC(T, size, fetch_and_xor, old ^ x, T x)

SYNCS(uint8_t, 1) SYNCS(uint16_t, 2) SYNCS(uint32_t, 4)
LIBRARY(uint8_t, 1) LIBRARY(uint16_t, 2) LIBRARY(uint32_t, 4) LIBRARY(uint64_t, 8)
