/* Stack probes, frame addresses, system registers, flag outputs, naked functions and other conventions.
   FLAGS: -fstack-clash-protection -fexceptions */
#include <arm_acle.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unwind.h>

#define KEEP __attribute__((noinline))
enum { PAGE = 65536 };

static char *guard;
static sigjmp_buf back;
static volatile int amount = 3 * PAGE;
static void on_fault(int number, siginfo_t *info, void *context) {
  siglongjmp(back, 1 + ((unsigned long)((char *)info->si_addr - guard) < PAGE));
}

static _Unwind_Reason_Code count(struct _Unwind_Context *context, void *frames) { return ++*(int *)frames, _URC_NO_REASON; }
static int frames;
KEEP void touch(volatile char *bytes) { *bytes = 1, frames = 0, _Unwind_Backtrace(count, &frames); }
KEEP void small(void) { char bytes[8]; touch(bytes); }
KEEP void fixed(void) { char bytes[3 * PAGE + 40]; touch(bytes); }
KEEP void aligned(void) { _Alignas(256) char bytes[3 * PAGE]; touch(bytes); }
KEEP void dynamic(void) { char bytes[amount]; touch(bytes); }

/* Below its stack of one page lies the guard, and below that memory that it could write to. */
KEEP int hits_guard(void (*function)(void)) {
  static ucontext_t here, there;
  getcontext(&there);
  there.uc_stack = (stack_t){.ss_sp = guard + PAGE, .ss_size = PAGE}, there.uc_link = &here;
  makecontext(&there, function, 0);
  switch (sigsetjmp(back, 1)) {
  case 0: return swapcontext(&here, &there);
  case 2: return 1;
  default: return -1;
  }
}

KEEP int frames_agree(int a, int b, int c, int d, int e, int f, int g, int h, int on_stack) {
  char *entry = __builtin_sponentry();
  return *(int *)entry == on_stack && entry == __builtin_dwarf_cfa() && (char *)__builtin_stack_address() <= entry;
}

/* As a conservative collector does. */
KEEP int on_the_stack(long inverse) {
  __builtin_unwind_init();
  for (volatile long *at = __builtin_stack_address(); at < (long *)__builtin_dwarf_cfa(); at++)
    if (~*at == inverse) return 1;
  return 0;
}

KEEP int below(unsigned long a, unsigned long b) {
  int lower, equal;
  __asm__("cmp %2, %3" : "=@cclo"(lower), "=@cceq"(equal) : "r"(a), "r"(b));
  return 10 * lower + equal;
}

__attribute__((naked)) int doubled(int x) { __asm__("lsl w0, w0, #1\n\tret"); }
__asm__(".text\nkept: b doubled");
__attribute__((preserve_most)) int kept(int);

int main(void) {
  static char other_stack[PAGE];
  guard = (char *)mmap(0, 6 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + 4 * PAGE;
  mprotect(guard, PAGE, PROT_NONE);
  sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = PAGE}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0);
  void (*functions[])(void) = {small, fixed, aligned, dynamic};
  for (int i = 0, usual = 0; i < 4; i++) {
    functions[i](), usual = i ? usual : frames;
    int unwinds = frames == usual;
    printf("unwinds %d, hits the guard %d\n", unwinds, hits_guard(functions[i]));
  }
  printf("frames %d\n", frames_agree(1, 2, 3, 4, 5, 6, 7, 8, amount));
  register long held __asm__("x25") = 0x123456789;
  __asm__ volatile("" : "+r"(held));
  int found = on_the_stack(~0x123456789);
  __asm__ volatile("" : : "r"(held));
  printf("found %d\n", found);
  printf("flags %d %d %d\n", below(amount, -1), below(amount, amount), below(amount, 0));
  printf("doubled %d %d\n", doubled(4), kept(21));
  unsigned long before = __builtin_readcyclecounter();
  printf("thread %d %d\n", __arm_rsrp("tpidr_el0") == __builtin_thread_pointer(), __arm_rsrp("3:3:13:0:2") != 0);
  printf("time %d\n", __builtin_readsteadycounter() >= before);
  printf("sign bits %d %d %d\n", __cls(amount), __cls(-amount), __clsll(amount - amount));
  __pld(guard), __pldx(1, 2, 1, guard), __builtin_prefetch(guard, 1, 1), __builtin___clear_cache(other_stack, other_stack + 64);
  return 0;
}
