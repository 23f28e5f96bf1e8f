#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

using Vector = Kokkos::View<double*>;

// Kokkos Kernels has this as KokkosSparse::CrsMatrix, with spmv for the product.
struct Matrix {
  Kokkos::View<int*> starts, columns;
  Vector values;
};

void multiply(Matrix A, Vector x, Vector y) {
  Kokkos::parallel_for("multiply", y.size(), KOKKOS_LAMBDA(int i) {
    double sum = 0;
    for (int k = A.starts(i), end = A.starts(i + 1); k < end; k++) sum += A.values(k) * x(A.columns(k));
    y(i) = sum;
  });
}

double dot(Vector x, Vector y) {
  double result = 0;
  Kokkos::parallel_reduce("dot", x.size(), KOKKOS_LAMBDA(int i, double& sum) { sum += x(i) * y(i); }, result);
  return result;
}

int solve(Matrix A, Vector b, Vector x, double tolerance, int max_iterations) {
  const int n = x.size();
  Vector r("r", n), p("p", n), q("q", n);
  multiply(A, x, q);
  Kokkos::parallel_for("first residual", n, KOKKOS_LAMBDA(int i) { r(i) = b(i) - q(i); });
  Kokkos::deep_copy(p, r);

  const double goal = tolerance * tolerance * dot(b, b);
  double rr = dot(r, r);
  int iterations = 0;
  for (; rr > goal && iterations < max_iterations; iterations++) {
    multiply(A, p, q);
    const double alpha = rr / dot(p, q);
    double next = 0;  // the new r.r comes free with the pass that changes r
    Kokkos::parallel_reduce("advance", n, KOKKOS_LAMBDA(int i, double& sum) {
      x(i) += alpha * p(i);
      r(i) -= alpha * q(i);
      sum += r(i) * r(i);
    }, next);
    const double beta = next / rr;
    Kokkos::parallel_for("turn", n, KOKKOS_LAMBDA(int i) { p(i) = r(i) + beta * p(i); });
    rr = next;
  }
  return iterations;
}

template <class T>
Kokkos::View<T*> view_of(const std::string& label, std::vector<T> elements) {
  Kokkos::View<T*> v(label, elements.size());
  Kokkos::deep_copy(v, Kokkos::View<T*, Kokkos::HostSpace>(elements.data(), elements.size()));
  return v;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard guard(argc, argv);
  Matrix A{view_of<int>("starts", {0, 2, 5, 7}), view_of<int>("columns", {0, 1, 0, 1, 2, 1, 2}),
           view_of<double>("values", {4, -1, -1, 4, -1, -1, 4})};
  Vector b = view_of<double>("b", {2, 4, 10}), x("x", 3);
  int iterations = solve(A, b, x, 1e-10, 100);
  auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), x);
  std::printf("got %g %g %g in %d iterations, want 1 2 3 in 3\n", host(0), host(1), host(2), iterations);
  return std::abs(host(0) - 1) + std::abs(host(1) - 2) + std::abs(host(2) - 3) < 1e-9 ? 0 : 1;
}
