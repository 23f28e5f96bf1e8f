#include <Kokkos_Core.hpp>
#include <cstdio>

using Team = Kokkos::TeamPolicy<>::member_type;
using Matrices = Kokkos::View<double***, Kokkos::LayoutRight>;
using Vectors = Kokkos::View<double**, Kokkos::LayoutRight>;

// Sets y(e, :) to A(e, :, :) times x(e, :), and returns the sum of the squares of y.
double batch_Ax(Matrices A, Vectors x, Vectors y) {
  const int rows = A.extent(1), columns = A.extent(2);
  double result;
  Kokkos::parallel_reduce("batch", Kokkos::TeamPolicy<>(A.extent(0), Kokkos::AUTO, 32), KOKKOS_LAMBDA(const Team& team, double& total) {
    const int e = team.league_rank();
    double squares;
    Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, rows), [&](int j, double& update) {
      double row;
      Kokkos::parallel_reduce(Kokkos::ThreadVectorRange(team, columns), [&](int i, double& sum) {
        sum += A(e, j, i) * x(e, i);
      }, row);
      Kokkos::single(Kokkos::PerThread(team), [&] { y(e, j) = row; });
      update += row * row;
    }, squares);
    Kokkos::single(Kokkos::PerTeam(team), [&] { total += squares; });
  }, result);
  return result;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  Matrices A("A", 3, 8, 64);
  Vectors x("x", 3, 64), y("y", 3, 8);
  Kokkos::deep_copy(A, 0.25);
  Kokkos::deep_copy(x, 0.125);

  const double squares = batch_Ax(A, x, y);
  double last;
  Kokkos::deep_copy(last, Kokkos::subview(y, 2, 7));
  std::printf("got %g and %g, want 96 and 2\n", squares, last);
  return squares == 96 && last == 2 ? 0 : 1;
}
