#include <Kokkos_Core.hpp>
#include <cstdio>

using Matrix = Kokkos::View<double**>;
using Vector = Kokkos::View<double*>;

double yAx(Matrix A, Vector x, Vector y) {
  double total;
  Kokkos::parallel_reduce("yAx", A.extent(0), KOKKOS_LAMBDA(int j, double& update) {
    double row = 0;
    for (int i = 0; i < A.extent_int(1); ++i) row += A(j, i) * x(i);
    update += y(j) * row;
  }, total);
  return total;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 4096, m = 1024, repeats = 10;
  Matrix A("A", n, m);
  Vector x("x", m), y("y", n);
  Kokkos::deep_copy(A, 1.0);
  Kokkos::parallel_for("x", m, KOKKOS_LAMBDA(int i) { x(i) = i + 1; });
  Kokkos::deep_copy(y, 2.0);

  double got = yAx(A, x, y);  // also the warm-up
  Kokkos::Timer timer;
  for (int repeat = 0; repeat < repeats; ++repeat) yAx(A, x, y);
  std::printf("%.1f GB/s\n", 8e-9 * (n * m + m + n) * repeats / timer.seconds());

  std::printf("got %g, want %g\n", got, n * m * (m + 1.0));
  return got == n * m * (m + 1.0) ? 0 : 1;
}
