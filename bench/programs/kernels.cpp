// The twin of kernels.go.
#include <Kokkos_Core.hpp>
#include <cstdio>

template <class Launch>
double seconds(int repeats, Launch launch) {
  launch();
  Kokkos::fence();
  Kokkos::Timer timer;
  for (int repeat = 0; repeat < repeats; ++repeat) launch();
  Kokkos::fence();
  return timer.seconds() / repeats;
}

void check(bool right) {
  if (!right) Kokkos::abort("wrong result");
}

void vectors(long n) {
  Kokkos::View<double*> a("a", n), b("b", n), c("c", n);
  Kokkos::deep_copy(b, 1);
  Kokkos::deep_copy(c, 2);
  const double triad = seconds(10, [&] {
    Kokkos::parallel_for("triad", n, KOKKOS_LAMBDA(long i) { a(i) = b(i) + 3 * c(i); });
  });
  std::printf("triad\t%g\tGB/s\n", 24 * n / triad / 1e9);

  const double dot = seconds(10, [&] {
    double sum = 0;
    Kokkos::parallel_reduce("dot", n, KOKKOS_LAMBDA(long i, double& update) { update += a(i) * c(i); }, sum);
    check(sum == 14 * n);
  });
  std::printf("dot\t%g\tGB/s\n", 16 * n / dot / 1e9);
}

void stencil(long n) {
  Kokkos::View<double**> u("u", n, n), v("v", n, n);
  Kokkos::deep_copy(u, 2);
  const double sweep = seconds(20, [&] {
    Kokkos::parallel_for("stencil", Kokkos::RangePolicy<>(1, n - 1), KOKKOS_LAMBDA(long j) {
      for (long i = 1; i < n - 1; ++i) v(j, i) = 0.25 * (u(j - 1, i) + u(j + 1, i) + u(j, i - 1) + u(j, i + 1));
    });
  });
  check(v(n - 2, n - 2) == 2);
  std::printf("five-point stencil\t%g\tGB/s\n", 16 * n * n / sweep / 1e9);
}

void launches(long n) {
  constexpr int repeats = 20000;
  Kokkos::View<double*> a("a", n);
  const double launch = seconds(repeats, [&] {
    Kokkos::parallel_for("tiny", n, KOKKOS_LAMBDA(long i) { a(i) += 1; });
  });
  check(a(n - 1) == repeats + 1);
  std::printf("launch of %ld iterations\t%g\tµs\n", n, launch * 1e6);
}

int main(int argc, char** argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  vectors(1 << 24);
  stencil(2000);
  launches(64);
}
