// Exceptions, inline functions and thread-local objects, as clang has them for Apple's systems.
extern "C" int printf(const char *, ...);
extern "C" int pthread_create(unsigned long *, void *, void *(*)(void *), void *);
extern "C" int pthread_join(unsigned long, void **);

struct Guard {
  const char *text;
  ~Guard() { printf("%s", text); }
};
struct Failure {
  virtual ~Failure() {}
  int code = 4;
};

[[gnu::noinline]] inline int count_up() {
  static int count = 10;
  return ++count;
}
[[gnu::noinline]] inline void fail_inside(int really) {
  Guard guard{"unwound "};
  if (really) throw Failure();
}

#ifdef ONLY_SHARED
[[gnu::used]] static void use(int n) { fail_inside(n + count_up()); }
#else
[[gnu::noinline]] int start() { return printf("%s", "") + 5; }
thread_local int counter = start();
thread_local Guard farewell{""};
Guard last{" gone\n"};

int main(int count, char **) {
  unsigned long thread;
  printf("%d ", counter++);
  printf("%d ", counter);
  pthread_create(&thread, nullptr, [](void *) { return printf("%d%s ", counter, farewell.text), (void *)nullptr; }, nullptr);
  pthread_join(thread, nullptr);
  int kept = count_up() + count;
  try {
    fail_inside(count);
  } catch (int) {
    printf("wrong");
  } catch (const Failure &failure) {
    printf("%d caught %d", kept, failure.code);
  }
}
#endif
