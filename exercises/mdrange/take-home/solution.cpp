#include <Kokkos_Core.hpp>
#include <cstdio>
#include <type_traits>

// Sets each interior point of out to the mean of its four neighbours in the View in.
// The layout is part of a View's type, so the order is chosen when this is compiled.
template <class Layout>
void smooth(Kokkos::View<double**, Layout> in, Kokkos::View<double**, Layout> out) {
  constexpr auto order = std::is_same_v<Layout, Kokkos::LayoutLeft> ? Kokkos::Iterate::Left : Kokkos::Iterate::Right;
  Kokkos::MDRangePolicy<Kokkos::Rank<2, order, order>> interior({1, 1}, {in.extent_int(0) - 1, in.extent_int(1) - 1});
  Kokkos::parallel_for("smooth", interior, KOKKOS_LAMBDA(int i, int j) {
    out(i, j) = (in(i - 1, j) + in(i + 1, j) + in(i, j - 1) + in(i, j + 1)) / 4;
  });
}

template <class Layout>
bool works() {
  Kokkos::View<double**, Layout> in("in", 34, 66), out("out", 34, 66);
  auto host = Kokkos::create_mirror_view(in);
  host(1, 2) = 100;
  host(0, 1) = 20;
  Kokkos::deep_copy(in, host);

  smooth(in, out);
  auto got = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), out);
  std::printf("got %g and %g, want 30 and 0\n", got(1, 1), got(0, 2));
  return got(1, 1) == 30 && got(0, 2) == 0;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  return works<Kokkos::LayoutRight>() && works<Kokkos::LayoutLeft>() ? 0 : 1;
}
