/* Each work-item leaves one word; test_kernels.py has the answers. */
typedef struct { int at[4]; } __attribute__((aligned(16))) Four;
#define KERNEL(name) kernel void name(global int *out, constant int *table, Four four)
#define ID ((int)__builtin_r600_read_tidig_x())
#define KEEP __attribute__((noinline))
void wait_for_group(void) __asm("llvm.r600.group.barrier");
int groups(void) __asm("llvm.r600.read.ngroups.x");
int items(void) __asm("llvm.r600.read.global.size.x");
int group_size(void) __asm("llvm.r600.read.local.size.x");

KERNEL(private_array) {
  volatile int cells[12];
  for (int n = 0; n < 12; n++) cells[(n + ID) % 12] = 3 * ((n + ID) % 12);
  cells[(ID + 5) % 12] += 100;
  out[ID] = cells[(ID + 5) % 12];
}

KERNEL(private_bytes) {
  volatile char bytes[10];
  int sum = 0;
  for (int n = 0; n < 10; n++) bytes[n] = n;
  bytes[ID] = -1;
  for (int n = 0; n < 10; n++) sum += bytes[n];
  out[ID] = sum;
}

KEEP void bump(int *cell, int by) { *cell += by; }

KERNEL(private_escaping) {
  int one = 7, other = 20;
  bump(ID % 2 ? &one : &other, ID);
  out[ID] = ID % 2 ? one : other;
}

KERNEL(private_large) {
  volatile int cells[150];
  for (int n = 0; n < 150; n++) cells[n] = 2 * n + 1;
  out[ID] = cells[37 * ID % 150];
}

constant int squares[8] = {0, 1, 4, 9, 16, 25, 36, 49};
constant char word[] = "constant";
constant int *constant inside[2] = {&squares[2], &squares[5]};

KERNEL(constant_table) { out[ID] = squares[7 - ID] + word[ID]; }
KERNEL(constant_either) { out[ID] = (ID % 2 ? squares : table)[ID]; }
KERNEL(constant_pointers) { out[ID] = *inside[ID % 2]; }

KERNEL(local_reverse) {
  local char bytes[8];
  local ushort halves[8];
  local long wides[8];
  bytes[ID] = ID - 2, halves[ID] = ID * 256, wides[ID] = (long)ID << 48;
  wait_for_group();
  out[ID] = bytes[7 - ID] + halves[7 - ID] + (wides[7 - ID] >> 32);
}

#define ATOMIC(name, cell, x) __atomic_fetch_##name(cell, x, __ATOMIC_SEQ_CST)

KERNEL(local_atomics) {
  local int cells[4];
  __atomic_exchange_n(&cells[ID % 4], 0, __ATOMIC_RELAXED);
  wait_for_group();
  ATOMIC(max, &cells[1], ID), ATOMIC(or, &cells[2], 1 << ID);
  int before = ATOMIC(add, &cells[0], ID), seen = 0;
  while (!__atomic_compare_exchange_n(&cells[3], &seen, seen + 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {}
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  wait_for_group();
  out[ID] = cells[0] + cells[1] * 100 + cells[2] * 1000 + cells[3] * 1000000 + (before > 28);
}

KERNEL(global_atomics) {
  ATOMIC(add, &out[0], ID), ATOMIC(sub, &out[1], ID), ATOMIC(or, &out[2], 1 << ID), ATOMIC(xor, &out[3], ID);
  ATOMIC(max, &out[4], ID), __atomic_exchange_n(&out[5], 5, __ATOMIC_RELAXED), ATOMIC(add, &out[6], 1);
  __sync_val_compare_and_swap(&out[7], 0, 3);
}

KERNEL(copies) {
  int cells[20], ones[80], sum = 0;
  for (int n = 0; n < 20; n++) cells[n] = n;
  __builtin_memmove(cells, cells + ID + 1, 4 * ID);
  __builtin_memset(ones, 1, sizeof ones);
  ones[ID] = 0;
  for (int n = 0; n < ID; n++) sum += cells[n];
  out[ID] = sum + ones[70 + ID];
}

KEEP int doubled(Four copy, int at) {
  copy.at[at] = 2 * (copy.at[0] + ID);
  return copy.at[at];
}

KERNEL(by_value) { out[ID] = doubled(four, ID % 4) + four.at[1]; }

KERNEL(grid) {
  int group = __builtin_r600_read_tgid_x(), dimensions = *(int __attribute__((address_space(7))) *)__builtin_r600_implicitarg_ptr();
  out[group * 4 + ID] = ID + 10 * group + 100 * group_size() + 1000 * groups() + 10000 * items() + 100000 * dimensions;
}

KERNEL(natives) {
  float power = __builtin_exp2f(ID), one = __builtin_sinf(ID) * __builtin_sinf(ID) + __builtin_cosf(ID) * __builtin_cosf(ID);
  float sum = power + __builtin_log2f(power) + __builtin_ldexpf(one, 2) + __builtin_logf(__builtin_expf(3 * one));
  out[ID] = __builtin_roundf(sum);
}
