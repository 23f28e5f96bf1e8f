// The twin of a submission to the yax exercise, which a grader of C++ would have to compile.
#include <Kokkos_Core.hpp>

template <class Matrix>
double yAx(Matrix A, Kokkos::View<double*> x, Kokkos::View<double*> y) {
  double sum = 0;
  Kokkos::parallel_reduce("yAx", A.extent(0), KOKKOS_LAMBDA(long j, double& update) {
    double row = 0;
    for (size_t i = 0; i < A.extent(1); ++i) row += A(j, i) * x(i);
    update += y(j) * row;
  }, sum);
  return sum;
}

template double yAx(Kokkos::View<double**, Kokkos::LayoutRight>, Kokkos::View<double*>, Kokkos::View<double*>);
template double yAx(Kokkos::View<double**, Kokkos::LayoutLeft>, Kokkos::View<double*>, Kokkos::View<double*>);
