#include <unistd.h>

#include "duration.h"

class Line {
 public:
  explicit Line(int seconds) { write_duration(seconds, text_); }
  bool print() const { return write(STDOUT_FILENO, text_, sizeof text_) == sizeof text_; }

 private:
  char text_[9] = {0, 0, 0, 0, 0, 0, 0, 0, '\n'};
};

int main() {
  const int times[] = {59, 3661, 86399};
  for (int seconds : times) {
    if (!Line(seconds).print()) return 1;
  }
  return 0;
}
