// The twin of edit.go.
#include <Kokkos_Core.hpp>
#include <cstdio>

int main(int argc, char** argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const long n = 4096, m = 1024;
  Kokkos::View<double**> A("A", n, m);
  Kokkos::View<double*> x("x", m), y("y", n);

  auto hA = Kokkos::create_mirror_view(A);
  for (long j = 0; j < n; ++j)
    for (long i = 0; i < m; ++i) hA(j, i) = i + j;
  Kokkos::deep_copy(A, hA);
  Kokkos::parallel_for("x", m, KOKKOS_LAMBDA(long i) { x(i) = 1; });
  Kokkos::parallel_for("y", n, KOKKOS_LAMBDA(long j) { y(j) = 1; });

  double sum = 0;
  Kokkos::parallel_reduce("yAx", n, KOKKOS_LAMBDA(long j, double& update) {
    double row = 0;
    for (long i = 0; i < m; ++i) row += A(j, i) * x(i);
    update += y(j) * row;
  }, sum);
  if (sum != n * m * (n + m - 2) / 2) Kokkos::abort("wrong result");
  std::printf("%g\n", sum);
}
