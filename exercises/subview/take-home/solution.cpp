#include <Kokkos_Core.hpp>
#include <cstdio>

using Matrix = Kokkos::View<double**>;
using Vector = Kokkos::View<double*>;

// A subview's layout is part of its type, so it is simplest to leave that to auto and to templates.
auto interior(Matrix A) {
  return Kokkos::subview(A, Kokkos::make_pair(1, A.extent_int(0) - 1), Kokkos::make_pair(1, A.extent_int(1) - 1));
}

template <class Row>
KOKKOS_FUNCTION double norm(const Row& v) {
  double squares = 0;
  for (int i = 0; i < v.extent_int(0); ++i) squares += v(i) * v(i);
  return Kokkos::sqrt(squares);
}

void row_norms(Matrix A, Vector norms) {
  Kokkos::parallel_for("row norms", A.extent(0), KOKKOS_LAMBDA(int i) {
    norms(i) = norm(Kokkos::subview(A, i, Kokkos::ALL));
  });
}

// The row may have gaps, so it is packed on its own side first.
auto fetch_row(Matrix A, int i) {
  Vector packed("packed", A.extent(1));
  Kokkos::deep_copy(packed, Kokkos::subview(A, i, Kokkos::ALL));
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), packed);
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  Matrix A("A", 5, 4);
  Vector norms("norms", 5);
  Kokkos::deep_copy(A, 3.0);

  row_norms(A, norms);
  double last;
  Kokkos::deep_copy(last, Kokkos::subview(norms, 4));

  Kokkos::deep_copy(interior(A), 7.0);
  auto row = fetch_row(A, 1);
  std::printf("got %g and %g %g %g %g, want 6 and 3 7 7 3\n", last, row(0), row(1), row(2), row(3));
  return last == 6 && row(0) == 3 && row(1) == 7 && row(2) == 7 && row(3) == 3 ? 0 : 1;
}
