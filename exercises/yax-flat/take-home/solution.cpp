#include <Kokkos_Core.hpp>
#include <cstdio>

// The arrays are raw memory in the space where kernels run. A holds the matrix row after row.
double yAx(int n, int m, const double* A, const double* x, const double* y) {
  double total;
  Kokkos::parallel_reduce("yAx", n, KOKKOS_LAMBDA(int j, double& update) {
    double row = 0;
    for (int i = 0; i < m; ++i) row += A[j * m + i] * x[i];
    update += y[j] * row;
  }, total);
  return total;
}

double* filled(const char* label, int size, double value) {
  auto* array = static_cast<double*>(Kokkos::kokkos_malloc(label, size * sizeof(double)));
  Kokkos::parallel_for(label, size, KOKKOS_LAMBDA(int i) { array[i] = value; });
  return array;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 64, m = 16;
  double *A = filled("A", n * m, 1), *x = filled("x", m, 2), *y = filled("y", n, 3);
  double got = yAx(n, m, A, x, y);
  for (double* array : {A, x, y}) Kokkos::kokkos_free(array);

  std::printf("got %g, want %g\n", got, 6.0 * n * m);
  return got == 6.0 * n * m ? 0 : 1;
}
