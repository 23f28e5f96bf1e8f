#include <Kokkos_Core.hpp>
#include <cstdio>

using Vector = Kokkos::View<double*>;

// Copies the elements of x that exceed threshold to the front of kept, in order, and counts them.
int keep(Vector x, double threshold, Vector kept) {
  int count;
  Kokkos::parallel_scan("keep", x.size(), KOKKOS_LAMBDA(int i, int& place, bool final) {
    if (x(i) > threshold) {
      if (final) kept(place) = x(i);
      place += 1;
    }
  }, count);
  return count;
}

// A scan that is not a sum takes its identity and its operation from a functor.
struct Compound {
  using value_type = double;
  Vector v;

  KOKKOS_FUNCTION void operator()(int i, double& product, bool final) const {
    const double factor = v(i);  // before its place is overwritten
    if (final) v(i) = product;
    product *= factor;
  }
  KOKKOS_FUNCTION void init(double& product) const { product = 1; }
  KOKKOS_FUNCTION void join(double& into, const double& other) const { into *= other; }
};

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  Vector x("x", 5), kept("kept", 5);
  const Kokkos::Array<double, 5> numbers{5, 1, 9, 4, 7};
  Kokkos::parallel_for("fill", 5, KOKKOS_LAMBDA(int i) { x(i) = numbers[i]; });

  const int count = keep(x, 4, kept);
  Kokkos::parallel_scan("compound", x.size(), Compound{x});

  auto k = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), kept);
  auto p = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), x);
  std::printf("kept %d: %g %g %g, want 3: 5 9 7\nlast product %g, want 180\n", count, k(0), k(1), k(2), p(4));
  return count == 3 && k(0) == 5 && k(1) == 9 && k(2) == 7 && p(4) == 180 ? 0 : 1;
}
