/* A frame of each shape, for unwinding from every instruction. */
#define APART __attribute__((noinline))
volatile int sink;

APART void use(void *address) { __asm__ volatile("" ::"r"(address) : "memory"); }
APART int leaf(int x) { return x * 3 + 1; }
APART int tail(int x) { return leaf(x + sink); }

APART int early(int x) {
  if (x < 0) return -x;
  return leaf(x) + leaf(x + 1);
}

APART int crowded(int a, int b, int c, int d, int e, int f, int g, int h, int i, double real) {
  int first = leaf(a), second = leaf(b), third = leaf(c);
  return first + second * d + third * e + leaf(f) + g + h + i + (real > leaf(1));
}

#define FRAME_OF(size)                  \
  APART int frame_##size(int x) {       \
    char room[size];                    \
    room[size - 1] = x;                 \
    use(room);                          \
    return room[size - 1] + leaf(x);    \
  }
FRAME_OF(100) FRAME_OF(700) FRAME_OF(5000) FRAME_OF(40000) FRAME_OF(100000)

APART int leaf_with_room(int x) {
  volatile char room[3000];
  room[x] = 1;
  return room[x];
}

APART int dynamic(int a, int b, int c, int d, int e, int count) {
  int sized[count];
  _Alignas(64) int fixed[2] = {a + b, c + d + e};
  use(sized), use(fixed);
  return fixed[1] + count;
}

APART int chosen(int x) {
  switch (x) {
  case 0: return leaf(7) + 1;
  case 1: return 4;
  case 2: sink = 3; return tail(x);
  case 3: return early(x) * leaf(x);
  case 4: sink = 9; break;
  case 5: return sink + 2;
  }
  return 0;
}

int main(void) {
  int total = early(-1) + early(1) + crowded(1, 2, 3, 4, 5, 6, 7, 8, 9, sink) + dynamic(1, 2, 3, 4, 5, 6 + sink);
  total += frame_100(1) + frame_700(2) + frame_5000(3) + frame_40000(4) + frame_100000(5) + leaf_with_room(6);
  for (int x = sink; x < 7; x++) total += chosen(x);
  return total == 0;
}
