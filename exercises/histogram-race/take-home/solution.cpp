#include <Kokkos_Core.hpp>
#include <cstdio>

// Counts the samples in each bin, and finds the largest in each.
void histogram(Kokkos::View<const double*> x, Kokkos::View<int*> counts, Kokkos::View<double*> largest) {
  const int bins = counts.size();
  Kokkos::deep_copy(counts, 0);
  Kokkos::deep_copy(largest, 0.0);
  Kokkos::parallel_for("histogram", x.size(), KOKKOS_LAMBDA(int i) {
    const int bin = x(i) * bins;
    Kokkos::atomic_add(&counts(bin), 1);
    Kokkos::atomic_max(&largest(bin), x(i));
  });
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  const int n = 400000;
  Kokkos::View<double*> x("x", n), largest("largest", 4);
  Kokkos::View<int*> counts("counts", 4);
  Kokkos::parallel_for("samples", n, KOKKOS_LAMBDA(int i) { x(i) = (i % 100) / 100.0; });

  histogram(x, counts, largest);
  int count;
  double top;
  Kokkos::deep_copy(count, Kokkos::subview(counts, 0));
  Kokkos::deep_copy(top, Kokkos::subview(largest, 0));
  std::printf("got %d and %g, want %d and 0.24\n", count, top, n / 4);
  return count == n / 4 && top == 0.24 ? 0 : 1;
}
