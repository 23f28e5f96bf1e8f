// The twin of yax.go.
#include <Kokkos_Core.hpp>
#include <cstdio>

constexpr int repeats = 10;

template <class Layout>
void measure(long n, long m, const char* layout) {
  Kokkos::View<double**, Layout> A("A", n, m);
  Kokkos::View<double*> x("x", m), y("y", n);
  Kokkos::parallel_for("A", n, KOKKOS_LAMBDA(long j) {
    for (long i = 0; i < m; ++i) A(j, i) = i + j;
  });
  Kokkos::deep_copy(x, 1);
  Kokkos::deep_copy(y, 1);

  Kokkos::Timer timer;
  for (int repeat = 0; repeat < 1 + repeats; ++repeat) {
    if (repeat == 1) timer.reset();
    double sum = 0;
    Kokkos::parallel_reduce("yAx", n, KOKKOS_LAMBDA(long j, double& update) {
      double row = 0;
      for (long i = 0; i < m; ++i) row += A(j, i) * x(i);
      update += y(j) * row;
    }, sum);
    if (sum != n * m * (n + m - 2) / 2) Kokkos::abort("wrong result");
  }
  const double bytes = repeats * 8.0 * (n * m + m + n);
  std::printf("%ld × %ld, %s\t%g\tGB/s\n", n, m, layout, bytes / timer.seconds() / 1e9);
}

int main(int argc, char** argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  for (long n : {4096, 16384}) {
    measure<Kokkos::LayoutRight>(n, 1024, "LayoutRight");
    measure<Kokkos::LayoutLeft>(n, 1024, "LayoutLeft");
  }
}
