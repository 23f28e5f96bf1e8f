#include <Kokkos_Core.hpp>
#include <cstdio>

using Vector = Kokkos::View<const double*>;

// A functor is its own reducer if it has init and join, and perhaps final.
struct GeometricMean {
  using value_type = double;
  Vector x;

  KOKKOS_FUNCTION void operator()(int i, double& logs) const { logs += Kokkos::log(x(i)); }
  KOKKOS_FUNCTION void init(double& logs) const { logs = 0; }
  KOKKOS_FUNCTION void join(double& into, const double& other) const { into += other; }
  KOKKOS_FUNCTION void final(double& logs) const { logs = Kokkos::exp(logs / x.size()); }
};

struct Podium {
  double first, second;
};

struct TopTwo {
  using value_type = Podium;
  static constexpr double nobody = -Kokkos::Experimental::infinity_v<double>;
  Vector x;

  KOKKOS_FUNCTION void operator()(int i, Podium& best) const { join(best, {x(i), nobody}); }
  KOKKOS_FUNCTION void init(Podium& best) const { best = {nobody, nobody}; }
  KOKKOS_FUNCTION void join(Podium& a, const Podium& b) const {
    a = {Kokkos::max(a.first, b.first), Kokkos::max({Kokkos::min(a.first, b.first), a.second, b.second})};
  }
};

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  Kokkos::View<double*> x("x", 5);
  Kokkos::parallel_for("powers of two", 5, KOKKOS_LAMBDA(int i) { x(i) = 1 << i; });

  double mean;
  Podium best;
  Kokkos::parallel_reduce("geometric mean", x.size(), GeometricMean{x}, mean);
  Kokkos::parallel_reduce("top two", x.size(), TopTwo{x}, best);
  std::printf("got %g, %g and %g, want 4, 16 and 8\n", mean, best.first, best.second);
  return Kokkos::abs(mean - 4) < 1e-12 && best.first == 16 && best.second == 8 ? 0 : 1;
}
