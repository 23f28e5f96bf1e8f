#include <Kokkos_Core.hpp>
#include <Kokkos_UnorderedMap.hpp>
#include <cstdint>
#include <cstdio>

using Map = Kokkos::UnorderedMap<std::int64_t, int>;

// Maps each different id to the number of times that it occurs.
Map tally(Kokkos::View<const std::int64_t*> ids) {
  Map map(100);
  // Inserting a key twice does no harm, so this launch can be repeated. Counting could not be.
  while (true) {
    Kokkos::parallel_for("insert", ids.size(), KOKKOS_LAMBDA(int i) { map.insert(ids(i), 0); });
    if (!map.failed_insert()) break;
    map.rehash(2 * map.capacity());
  }
  Kokkos::parallel_for("count", ids.size(), KOKKOS_LAMBDA(int i) {
    Kokkos::atomic_add(&map.value_at(map.find(ids(i))), 1);
  });
  return map;
}

int main(int argc, char* argv[]) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  Kokkos::View<std::int64_t*> ids("ids", 900);
  Kokkos::parallel_for("hits", 900, KOKKOS_LAMBDA(std::int64_t i) { ids(i) = i % 300 * 1000000007; });

  const Map map = tally(ids);
  int total;
  Kokkos::parallel_reduce("total", map.capacity(), KOKKOS_LAMBDA(int index, int& sum) {
    if (map.valid_at(index)) sum += map.value_at(index);
  }, total);
  std::printf("got %u entries and %d hits, want 300 and 900\n", map.size(), total);
  return map.size() == 300 && total == 900 ? 0 : 1;
}
