#include <Kokkos_Core.hpp>
#include <cstdio>

using Matrix = Kokkos::View<double**>;
using Vector = Kokkos::View<double*>;

// In C++ the layout is part of a View's type, so this is a template.
template <class Input>
Matrix place(Input input) {
  Matrix A("A", input.extent(0), input.extent(1));
  auto staging = Kokkos::create_mirror_view(A);
  Kokkos::deep_copy(staging, input);  // changes the layout
  Kokkos::deep_copy(A, staging);      // changes the space
  return A;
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

template <class Layout>
double try_layout() {
  Kokkos::View<double**, Layout, Kokkos::HostSpace> input("input", 2, 3);
  for (int j = 0; j < 2; ++j)
    for (int i = 0; i < 3; ++i) input(j, i) = 10 * j + i;
  Vector x("x", 3), y("y", 2);
  Kokkos::parallel_for("x", 3, KOKKOS_LAMBDA(int i) { x(i) = i; });
  Kokkos::deep_copy(y, 1.0);
  return yAx(place(input), x, y);
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  double right = try_layout<Kokkos::LayoutRight>(), left = try_layout<Kokkos::LayoutLeft>();
  std::printf("got %g and %g, want 40\n", right, left);
  return right == 40 && left == 40 ? 0 : 1;
}
