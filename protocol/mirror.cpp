#include "protocol/mirror.hpp"

#include <utility>

#include "protocol/scene.hpp"
#include "protocol/scene_editor.hpp"

namespace oriel {

struct Mirror::State {
  SceneEditor editor{0, BadPoses::keep_last};
  /// The changes to materials, lights and settings since the last commit.
  Delta pending;
  bool has_edits = false;
  std::optional<double> time;
};

Mirror::Mirror() : state_(std::make_unique<State>()) {
  state_->editor.start_producer(kMainOwner, std::string(kMainProducer));
}

Mirror::~Mirror() = default;
Mirror::Mirror(Mirror&&) noexcept = default;
Mirror& Mirror::operator=(Mirror&&) noexcept = default;

void Mirror::set_limits(const Limits& limits) { state_->editor.set_limits(limits); }

void Mirror::edit(const Edit& edit) {
  std::vector<std::string> carried_lights;
  if (const auto* remove = std::get_if<RemoveNode>(&edit)) {
    carried_lights = state_->editor.lights_under(remove->name);
  }
  state_->editor.apply(kMainOwner, edit);
  for (const std::string& light : carried_lights) state_->pending.record(RemoveLight{light});
  state_->pending.record(edit);
  state_->has_edits = true;
}

bool Mirror::has_edits() const { return state_->has_edits; }

Delta Mirror::commit(std::optional<double> time, bool cut) {
  VersionPtr before = version();
  state_->editor.publish(kMainOwner, before->step + 1, time, cut);
  if (time) state_->time = time;
  state_->has_edits = false;

  Delta delta = std::exchange(state_->pending, {});
  delta.header_ = {.number = version()->step, .time = state_->time};
  delta.before_ = std::move(before);
  delta.after_ = version();
  return delta;
}

const VersionPtr& Mirror::version() const { return state_->editor.version(); }

const SceneMaterial* Mirror::find_material(const std::string& name) const {
  return state_->editor.find_material(kMainOwner, name);
}

const Patch& Mirror::settings() const { return state_->editor.settings(); }

const SceneNode* Mirror::find_node(std::string_view name) const {
  return state_->editor.find_node(name);
}

}  // namespace oriel
