#include "protocol/landings.hpp"

#include <map>
#include <mutex>
#include <ranges>
#include <utility>
#include <vector>

#include "protocol/transforms.hpp"

namespace oriel {

struct Landings::Known {
  std::mutex mutex;
  std::map<std::pair<const SceneNode*, std::uint32_t>, Landing> by_instance;
};

Landings::Landings() : known_(std::make_unique<Known>()) {}
Landings::~Landings() = default;

Landings& Landings::operator=(const Landings& other) {
  if (this != &other) known_->by_instance.clear();
  return *this;
}

const Landing& landing_of(const SceneVersion& version, const Rider& instance) {
  Landings::Known& known = version.landings.known();
  const Landing* last = nullptr;
  std::vector<Rider> missing;
  for (Rider at = instance; at.node != nullptr && last == nullptr; at = at.up(version)) {
    if (!is_landing(*at.node)) continue;
    const std::lock_guard lock(known.mutex);
    const auto found = known.by_instance.find({at.node, at.index});
    if (found != known.by_instance.end()) {
      last = &found->second;
    } else {
      missing.push_back(at);
    }
  }
  // From the top down, so that each finds the one above it and the stack stays shallow.
  for (const auto& [node, index] : missing | std::views::reverse) {
    const Landing landing{world_transform(version, *node, index), world_of(version, *node, index)};
    const std::lock_guard lock(known.mutex);
    last = &known.by_instance.try_emplace({node, index}, landing).first->second;
  }
  return *last;
}

}  // namespace oriel
