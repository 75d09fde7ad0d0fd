#include "renderer/geometry/mesh_cache.hpp"

#include <unistd.h>

#include <fstream>

#include "tests/renderer/support.hpp"

namespace oriel::test {

TEST_CASE("a large mesh comes back from the cache, unless its file is damaged") {
  namespace fs = std::filesystem;
  const fs::path folder =
      fs::temp_directory_path() / ("oriel-meshes-" + std::to_string(::getpid()));
  const MeshData ring = torus(1, 0.3, 500, 100);
  const PreparedMesh first = prepare_through_cache(folder, ring, {});
  const fs::path file = fs::directory_iterator(folder)->path();

  // Both have the same hash, so only the cache can make this one a ring.
  const MeshData sheet = grid(1, 224);
  const PreparedMesh again = prepare_through_cache(folder, sheet, {});
  CHECK(again.outline.solid);
  CHECK(again.outline.lods != 0);
  CHECK(again.faces == first.faces);

  SUBCASE("cut short") { fs::resize_file(file, fs::file_size(file) - 1); }
  SUBCASE("overwritten") {
    std::fstream(file, std::ios::in | std::ios::out).seekp(5000) << "damage";
  }
  CHECK_FALSE(prepare_through_cache(folder, sheet, {}).outline.solid);
  fs::remove_all(folder);
}

}  // namespace oriel::test
