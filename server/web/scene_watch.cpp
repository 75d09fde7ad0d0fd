#include "server/web/scene_watch.hpp"

#include <algorithm>

#include "protocol/json_writer.hpp"

namespace oriel::server::web {
namespace {

/// Counts and ids are left out: those of contacts and particles change with every step.
bool listed_alike(const SceneNode* before, const SceneNode* now) {
  if (before == nullptr || now == nullptr) return false;
  const auto& [old_worlds, worlds] = std::tie(before->instances.worlds, now->instances.worlds);
  return before->serial == now->serial && before->layer == now->layer &&
         (before->count != now->count || old_worlds.same_as(worlds) ||
          std::ranges::equal(old_worlds, worlds));
}

}  // namespace

void SceneWatch::catch_up(VersionPtr version) {
  const VersionPtr before = std::exchange(seen_, std::move(version));
  bool same_tree = true;
  seen_->nodes.for_each_change(before->nodes, [&](Slot, const auto* old, const auto* now) {
    same_tree = same_tree && listed_alike(old, now);
  });
  const auto count_changes = [&](const auto& items, const auto& earlier, std::uint64_t& revision) {
    items.for_each_change(earlier, [&](Slot, const auto* old, const auto* now) {
      ++revision;
      same_tree = same_tree && old != nullptr && now != nullptr && old->name == now->name;
    });
  };
  count_changes(seen_->materials, before->materials, materials_revision_);
  count_changes(seen_->lights, before->lights, lights_revision_);
  if (!same_tree) tree_ = std::make_shared<NodeTree>(tree_->revision() + 1);
  if (seen_->settings != before->settings) ++settings_revision_;
}

Json SceneWatch::event(const std::vector<ProducerStatus>& producers) const {
  Json::List listed;
  for (const ProducerStatus& producer : producers) {
    listed.push_back(json_object({{"name", producer.name}, {"connected", producer.connected}}));
  }
  return json_object({{"type", "scene"},
                      {"step", seen_->step},
                      {"time", seen_->time},
                      {"episode", seen_->episode},
                      {"nodes", seen_->node_count},
                      {"instances", seen_->instance_count},
                      {"producers", listed},
                      {"tree", tree_->revision()},
                      {"settings", settings_revision_},
                      {"materials", materials_revision_},
                      {"lights", lights_revision_}});
}

}  // namespace oriel::server::web
