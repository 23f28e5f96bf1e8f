// The twin of memory.go. It reads its own peak, as Stride's tool does, so that Kokkos Tools is not needed.
#include <Kokkos_Core.hpp>
#include <cstdio>
#include <fstream>
#include <string>

int main(int argc, char** argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const long n = 100000000;
  Kokkos::View<double*> total("total", n);
  for (int round = 0; round < 5; ++round) {
    Kokkos::View<double*> a("a", n), b("b", n);
    Kokkos::parallel_for("fill", n, KOKKOS_LAMBDA(long i) {
      a(i) = i;
      b(i) = 1;
    });
    Kokkos::parallel_for("add", n, KOKKOS_LAMBDA(long i) { total(i) = total(i) + a(i) + b(i); });
  }
  Kokkos::fence();
  if (total(n - 1) != 5 * n) Kokkos::abort("wrong result");

  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;)
    if (word == "VmHWM:" && status >> word) std::printf("High water mark memory consumption: %s kB\n", word.c_str());
}
