#include <Kokkos_Core.hpp>
#include <cstdio>

using Matrix = Kokkos::View<double**>;

// Sorts v, whose length is odd, and returns its middle element.
template <class Row>
KOKKOS_FUNCTION double median(const Row& v) {
  for (int i = 1; i < v.extent_int(0); ++i) {
    const double x = v(i);
    int j = i;
    for (; j > 0 && v(j - 1) > x; --j) v(j) = v(j - 1);
    v(j) = x;
  }
  return v(v.extent(0) / 2);
}

// Sets result(i) to the median of row i of A. Kokkos promises no wait for a free id,
// so the token is left to choose its size, and the working memory is made to match.
void medians(Matrix A, Kokkos::View<double*> result) {
  Kokkos::Experimental::UniqueToken<Kokkos::DefaultExecutionSpace> token;
  Matrix work("work", token.size(), A.extent(1));
  Kokkos::parallel_for("medians", A.extent(0), KOKKOS_LAMBDA(int i) {
    const int id = token.acquire();
    auto mine = Kokkos::subview(work, id, Kokkos::ALL);
    for (int j = 0; j < A.extent_int(1); ++j) mine(j) = A(i, j);
    result(i) = median(mine);
    token.release(id);
  });
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  Matrix A("A", 100, 5);
  Kokkos::View<double*> result("medians", 100);
  Kokkos::parallel_for("fill", 100, KOKKOS_LAMBDA(int i) {
    for (int j = 0; j < 5; ++j) A(i, j) = i + 3 * j % 5;
  });

  medians(A, result);
  double got;
  Kokkos::deep_copy(got, Kokkos::subview(result, 40));
  std::printf("got %g, want 42\n", got);
  return got == 42 ? 0 : 1;
}
