#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "protocol/status.hpp"
#include "renderer/glass/bodies.hpp"
#include "renderer/renderer.hpp"

namespace oriel {

/// One scene's trees: one for each mesh, and over those one for each world that is seen, which is
/// refitted as bodies move. The scene's instances are up to date with the job that is given.
class SceneTrees {
 public:
  struct Work {
    const RenderJob& job;
    const InstanceTable& table;
    MeshStore& meshes;
    Workshop& workshop;
    /// Of all bodies, with solids checked, and not of glass alone.
    bool whole;
  };

  /// Some instances have moved, or are not as they were.
  void note_change();

  /// Starts on the meshes' trees. True if `update` will not wait long.
  bool request(const Work& work);

  /// Brings the trees of these worlds up to date, and lists them in `inputs`. Throws if a solid is
  /// none. Gives their part of the diagnostics.
  GlassStatus update(const Work& work, const std::set<std::int32_t>& worlds,
                     glsl::GlassInputs& inputs);

 private:
  struct TopTree {
    /// True if it was built anew.
    bool fit(const Work& work, std::span<const PlacedBody> bodies, const glm::vec3& cell);

    std::vector<std::uint32_t> records;
    Tree tree;
    TreeTexels texels;
  };

  struct World {
    bool current = false;
    glm::vec3 cell{0};
    TopTree glass;
    TopTree whole;
    std::size_t triangles = 0;
    std::size_t solids = 0;
  };

  /// What pictures with the same layers show.
  struct Cast {
    LayerFilter layers;
    std::vector<std::string> hidden;
    bool whole = false;
    bool current = false;
    std::vector<Slot> nodes;
    /// Listed once the meshes are ready.
    std::optional<PlacedBodies> bodies;
    std::map<std::int32_t, World> worlds;
    std::size_t mesh_nodes = 0;
  };

  Cast& cast_of(const Work& work);
  MeshTree* tree_of(const Work& work, Slot slot);
  void list_bodies(const Work& work, Cast& cast);
  void fit_world(const Work& work, const Cast& cast, std::int32_t number, World& world);

  /// By the lease of a mesh's vertices, which is its own and ends with it.
  std::map<std::weak_ptr<RangeAllocator::Lease>, MeshTree, std::owner_less<>> meshes_;
  /// The last used first.
  std::list<Cast> casts_;
  std::vector<glm::uvec4> world_list_;
  TreeTexels world_texels_;
  std::uint64_t rebuilds_ = 0;
  std::uint64_t refits_ = 0;
};

}  // namespace oriel
