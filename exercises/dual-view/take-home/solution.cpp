#include <Kokkos_Core.hpp>
#include <Kokkos_DualView.hpp>
#include <cstdio>

using Field = Kokkos::DualView<double*>;

// Moves each element of u towards target, on the device.
void relax(Field u, double target, double rate) {
  u.sync_device();
  auto field = u.view_device();
  Kokkos::parallel_for("relax", field.size(), KOKKOS_LAMBDA(int i) { field(i) += rate * (target - field(i)); });
  u.modify_device();
}

// Returns the newest value of u(i).
double probe(Field u, int i) {
  u.sync_host();
  return u.view_host()(i);
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  Field u("u", 8);
  u.view_host()(3) = 2;
  u.modify_host();

  relax(u, 10, 0.5);
  const double got = probe(u, 3);
  std::printf("got %g, want 6\n", got);
  return got == 6 ? 0 : 1;
}
