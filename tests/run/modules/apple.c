/* What a file for Apple's systems may hold: each kind of symbol and section, thread-local variables, and assembly. */
int printf(const char *, ...);

__attribute__((weak)) int replaceable = 3;
__attribute__((weak, noinline)) int through_table(int n) {
  switch (n) {
  case 0: return printf("a");
  case 1: return n + replaceable + 3;
  case 2: return printf("b%d", n);
  case 3: return printf("c%f", 1.2345678);
  case 4: return printf("d") + 1;
  default: return 0;
  }
}

#ifndef ONLY_SHARED
extern int missing __attribute__((weak));
int filled = 5, zeros[100];
__attribute__((common)) long tentative;
__attribute__((visibility("hidden"))) int hidden = 11;
__attribute__((used)) static int kept = 1;
__attribute__((section("__DATA,__mine"))) int placed = 12;
__attribute__((section("__TEXT,__moved,regular,pure_instructions"), noinline)) int moved(void) { return placed; }
struct {} empty;
static int hidden_zeros[50];
const char *const names[] = {"one", "two"};
int *const inside = &zeros[7];
_Thread_local int own = 40;
_Thread_local long own_zero;

__attribute__((constructor(200))) static void second(void) { printf("ly "); }
__attribute__((constructor(101))) static void first(void) { printf("ear"); }
__attribute__((destructor)) static void last(void) { printf(" late\n"); }

__attribute__((noinline)) int pick(int choice) {
  static const void *const labels[] = {&&left, &&right};
  hidden_zeros[choice]++;
  goto *labels[choice & 1];
left:
  return hidden_zeros[1];
right:
  return printf("%s", "") + hidden_zeros[1] + 1;
}

#ifdef NO_RESOLVER
int chosen(int a, double b) { return a + b; }
#else
static int add(int a, double b) { return a + b; }
static void *resolver(void) { return printf("%.0s", "it overwrites the arguments") ? 0 : add; }
int chosen(int, double) __attribute__((ifunc("resolver")));
#endif

__asm__(".text\n.p2align 2\n.globl _by_hand\n_by_hand: ; a comment\n"
        "adrp x0, Lnumber@PAGE %% ldr w0, [x0, Lnumber@PAGEOFF]\nret\n"
        ".pushsection __DATA,__data\n_before: .long 1\nLnumber: .long 77\n.popsection\n"
        ".zerofill __DATA,__bss,_room,16,3");
int by_hand(void);

typedef int words __attribute__((vector_size(16)));

int main(int count, char **arguments) {
  words v = {count, 2, 3, 4};
  __asm__("add.4s %0, %0, %0" : "+w"(v));
  own += 2, own_zero += own, tentative = filled;
  printf("%d %d %d %ld %d %d ", replaceable, through_table(count), &missing != 0, tentative + *inside, hidden, moved());
  printf("%d %d %ld %d %d %d", pick(count), own, own_zero, chosen(4, 2.0) + chosen(1, 2.0), by_hand(), v[2]);
}
#endif
