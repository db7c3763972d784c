// Thread-local variables in each model.
int printf(const char *, ...);

__thread int initialised = 1, zeroed;
static __thread int own = 2, own_zeroed;
__thread int hidden __attribute__((visibility("hidden"))) = 3;
__thread int initial __attribute__((tls_model("initial-exec"))) = 4;
static __thread int dynamic __attribute__((tls_model("local-dynamic"))) = 5;
__thread int weak __attribute__((weak, aligned(32))) = 6;
__thread int named __attribute__((section(".tdata.named"))) = 7;

__attribute__((noinline)) int step(void) {
  return initialised++ + zeroed++ + own++ + own_zeroed++ + hidden++ + initial++ + dynamic++ + weak++ + named++;
}

int main(void) {
  step();
  printf("%d\n", step());
}
