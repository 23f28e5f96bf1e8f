#include <Kokkos_Core.hpp>
#include <cstdio>

using Matrix = Kokkos::View<double**>;
using Vector = Kokkos::View<double*>;

void fill(Matrix A, Vector x, Vector y) {
  const int n = A.extent_int(0), m = A.extent_int(1);
  Kokkos::parallel_for("A", n, KOKKOS_LAMBDA(int j) {
    for (int i = 0; i < m; ++i) A(j, i) = 1.0 / (1 + j + 2 * i);
  });
  Kokkos::parallel_for("x", m, KOKKOS_LAMBDA(int i) { x(i) = i + 1; });
  Kokkos::parallel_for("y", n, KOKKOS_LAMBDA(int j) { y(j) = n - j; });
}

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
  const int n = 2, m = 3;
  Matrix A("A", n, m);
  Vector x("x", m), y("y", n);
  fill(A, x, y);

  double got = yAx(A, x, y), want = 181.0 / 30;
  std::printf("got %g, want %g\n", got, want);
  return Kokkos::abs(got - want) < 1e-12 ? 0 : 1;
}
