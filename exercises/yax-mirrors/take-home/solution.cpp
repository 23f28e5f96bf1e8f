#include <Kokkos_Core.hpp>
#include <cstdio>
#include <string>
#include <vector>

using Matrix = Kokkos::View<double**>;
using Vector = Kokkos::View<double*>;

Vector load_vector(const std::string& label, const std::vector<double>& values) {
  Vector v(label, values.size());
  auto mirror = Kokkos::create_mirror_view(v);
  for (size_t i = 0; i < values.size(); ++i) mirror(i) = values[i];
  Kokkos::deep_copy(v, mirror);
  return v;
}

Matrix load_matrix(const std::vector<std::vector<double>>& rows, size_t columns) {
  Matrix A("A", rows.size(), columns);
  auto mirror = Kokkos::create_mirror_view(A);
  for (size_t j = 0; j < rows.size(); ++j)
    for (size_t i = 0; i < columns; ++i) mirror(j, i) = rows[j][i];
  Kokkos::deep_copy(A, mirror);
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

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  Vector x = load_vector("x", {1, 10, 100}), y = load_vector("y", {1, 1000});
  Matrix A = load_matrix({{1, 2, 3}, {4, 5, 6}}, x.size());

  double got = yAx(A, x, y);
  std::printf("got %g, want %g\n", got, 654321.0);
  return got == 654321.0 ? 0 : 1;
}
