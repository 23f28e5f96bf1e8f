#include <Kokkos_Core.hpp>
#include <cstdio>

using Team = Kokkos::TeamPolicy<>::member_type;
using Vector = Kokkos::View<double*>;
// A team's threads go along a row, so on a GPU too the row should lie in one piece.
using Matrix = Kokkos::View<double**, Kokkos::LayoutRight>;

double yAx(Matrix A, Vector x, Vector y) {
  double result;
  Kokkos::parallel_reduce("yAx", Kokkos::TeamPolicy<>(A.extent(0), Kokkos::AUTO), KOKKOS_LAMBDA(const Team& team, double& total) {
    const int j = team.league_rank();
    double row;
    Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, A.extent(1)), [&](int i, double& sum) {
      sum += A(j, i) * x(i);
    }, row);
    // Every thread has the row's sum, and only one may add it.
    Kokkos::single(Kokkos::PerTeam(team), [&] { total += y(j) * row; });
  }, result);
  return result;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  Matrix A("A", 4, 256);
  Vector x("x", 256), y("y", 4);
  Kokkos::deep_copy(A, 1.0);
  Kokkos::deep_copy(x, 2.0);
  Kokkos::parallel_for("y", 4, KOKKOS_LAMBDA(int j) { y(j) = j + 1; });

  const double got = yAx(A, x, y);
  std::printf("got %g, want 5120\n", got);
  return got == 5120 ? 0 : 1;
}
