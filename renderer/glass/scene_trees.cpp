#include "renderer/glass/scene_trees.hpp"

#include <cstring>

#include "protocol/parallel.hpp"

namespace oriel {
namespace {

constexpr std::size_t kMostCasts = 4;

/// From `cell`, with room for rounding.
FloatBounds placed_box(const PlacedBody& body, const glsl::Instance& instance,
                       const glm::vec3& cell) {
  const glm::mat3 axes(instance.axis_x, instance.axis_y, instance.axis_z);
  glm::vec3 center =
      glm::vec3(instance.origin_x, instance.origin_y, instance.origin_z) + axes * body.box.centre();
  glm::vec3 half =
      glm::mat3(glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2])) * body.box.half();
  if ((instance.flags >> glsl::kBillboardShift & 3) != 0) {
    center = instance.center;
    half = glm::vec3(instance.radius);
  }
  center += instance.cell - cell;
  half += 2e-6F * (glm::abs(center) + half + 1.0F);
  return {center - half, center + half};
}

}  // namespace

bool SceneTrees::TopTree::fit(const Work& work, std::span<const PlacedBody> bodies,
                              const glm::vec3& cell) {
  std::vector<FloatBounds> boxes(bodies.size());
  std::vector<std::uint32_t> now(bodies.size());
  run_shares(bodies.size(), kThreadShare, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      now[i] = bodies[i].body.record;
      boxes[i] = placed_box(bodies[i], work.table.instances()[now[i]], cell);
    }
  });
  const bool same = now == records;
  if (same) tree.refit(boxes);
  const bool anew = !same || tree.is_worn();
  if (anew) tree = Tree(boxes, 1, glsl::kBodyTexels);
  records = std::move(now);
  std::vector<glm::uvec4> written;
  tree.append_to(written, [&](std::size_t index, void* item) {
    std::memcpy(item, &bodies[index].body, sizeof(glsl::Body));
  });
  texels.assign(work.meshes, written);
  return anew;
}

void SceneTrees::note_change() {
  std::erase_if(meshes_, [](const auto& entry) { return entry.first.expired(); });
  for (Cast& cast : casts_) cast.current = false;
}

SceneTrees::Cast& SceneTrees::cast_of(const Work& work) {
  const RenderJob& job = work.job;
  const auto found = std::ranges::find_if(casts_, [&](const Cast& cast) {
    return cast.whole == work.whole && cast.layers == job.layers && cast.hidden == job.hidden;
  });
  if (found != casts_.end()) {
    casts_.splice(casts_.begin(), casts_, found);
  } else {
    casts_.push_front({job.layers, job.hidden, work.whole});
    if (casts_.size() > kMostCasts) casts_.pop_back();
  }
  Cast& cast = casts_.front();
  if (std::exchange(cast.current, true)) return cast;

  cast.bodies.reset();
  cast.nodes.clear();
  std::erase_if(cast.worlds, [](const auto& entry) { return !entry.second.current; });
  for (auto& [number, world] : cast.worlds) world.current = false;
  const std::vector<bool> hidden = work.table.subtrees(*job.version, job.hidden);
  job.version->nodes.for_each([&](Slot slot, const SceneNode& node) {
    if (work.table.run_of(slot).count == 0) return;
    if (!work.whole && !work.table.features_of(slot).has(Features::kTransmission)) return;
    if (job.layers.shows(node.layer) && (hidden.empty() || !hidden[slot]))
      cast.nodes.push_back(slot);
  });
  return cast;
}

MeshTree* SceneTrees::tree_of(const Work& work, Slot slot) {
  const DeviceMesh* mesh = work.table.mesh_of(slot);
  if (mesh == nullptr) return nullptr;
  const SceneNode& node = *work.job.version->nodes.get(slot);
  return &meshes_.try_emplace(mesh->leases.back(), *mesh, node, work.meshes, work.workshop)
              .first->second;
}

bool SceneTrees::request(const Work& work) {
  const Cast& cast = cast_of(work);
  if (cast.bodies) return true;
  bool ready = true;
  for (const Slot slot : cast.nodes) {
    const MeshTree* tree = tree_of(work, slot);
    // A node's own copy of a mesh may not outlast the wait, if others draw other versions.
    ready &= tree == nullptr || tree->is_ready() || work.table.mesh_of(slot)->rest != nullptr;
  }
  return ready;
}

void SceneTrees::list_bodies(const Work& work, Cast& cast) {
  const SceneVersion& version = *work.job.version;
  PlacedBodies bodies;
  std::set<const MeshTree*> counted;
  cast.mesh_nodes = 0;
  for (const Slot slot : cast.nodes) {
    MeshTree* tree = tree_of(work, slot);
    if (tree != nullptr && counted.insert(tree).second) {
      tree->update(*work.table.mesh_of(slot), *version.nodes.get(slot), work.meshes);
      cast.mesh_nodes += tree->node_count();
    }
    add_bodies(version, slot, work.table, tree, work.whole, bodies);
  }
  cast.bodies = std::move(bodies);
}

void SceneTrees::fit_world(const Work& work, const Cast& cast, std::int32_t number, World& world) {
  std::vector<PlacedBody> all;
  for (const std::int32_t key : {kEveryWorld, number}) {
    const auto found = cast.bodies->find(key);
    if (found != cast.bodies->end())
      all.insert(all.end(), found->second.begin(), found->second.end());
  }
  std::vector<PlacedBody> glass;
  std::ranges::copy_if(all, std::back_inserter(glass), &PlacedBody::glass);
  if (glass.empty()) {
    world = {.current = true};
    return;
  }
  if (work.whole) world.solids = check_solids(*work.job.version, work.table, glass);
  world.triangles = 0;
  for (const PlacedBody& body : all) world.triangles += body.triangles;
  // The first by id, since the order of slots depends on the scene's history.
  const auto first = std::ranges::min(glass, {}, [](const auto& each) { return each.body.record; });
  world.cell = work.table.instances()[first.body.record].cell;
  bool anew = world.glass.fit(work, glass, world.cell);
  if (work.whole) anew |= world.whole.fit(work, all, world.cell);
  ++(anew ? rebuilds_ : refits_);
  world.current = true;
}

GlassStatus SceneTrees::update(const Work& work, const std::set<std::int32_t>& worlds,
                               glsl::GlassInputs& inputs) {
  request(work);
  Cast& cast = casts_.front();
  if (!cast.bodies) list_bodies(work, cast);
  GlassStatus status{.tree_nodes = cast.mesh_nodes};
  std::vector<glm::uvec4> list;
  for (const std::int32_t number : worlds) {
    World& world = cast.worlds[number];
    if (!world.current) fit_world(work, cast, number, world);
    if (world.glass.records.empty()) continue;
    list.emplace_back(glm::floatBitsToUint(world.cell), number);
    list.emplace_back(world.glass.texels.first(), work.whole ? world.whole.texels.first() : 0, 0,
                      0);
    status.triangles += world.triangles;
    status.volumes += world.solids;
    status.tree_nodes += world.glass.tree.node_count() + world.whole.tree.node_count();
  }
  inputs.world_count = static_cast<int>(list.size()) / glsl::kWorldTexels;
  if (!list.empty()) {
    if (list != world_list_) world_texels_.assign(work.meshes, world_list_ = std::move(list));
    inputs.first_world = static_cast<int>(world_texels_.first());
  }
  status.rebuilds = rebuilds_;
  status.refits = refits_;
  return status;
}

}  // namespace oriel
