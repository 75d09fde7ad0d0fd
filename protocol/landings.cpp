#include "protocol/landings.hpp"

#include <map>
#include <mutex>
#include <utility>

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
  const std::pair key(instance.node, instance.index);
  {
    const std::lock_guard lock(known.mutex);
    if (const auto found = known.by_instance.find(key); found != known.by_instance.end())
      return found->second;
  }
  const Landing landing{world_transform(version, *instance.node, instance.index),
                        world_of(version, *instance.node, instance.index)};
  const std::lock_guard lock(known.mutex);
  return known.by_instance.emplace(key, landing).first->second;
}

}  // namespace oriel
