#include "server/uploads.hpp"

#include <utility>

namespace oriel::server {

MissingResources Uploads::hold(const std::vector<Hash>& hashes) {
  MissingResources missing;
  for (const Hash& hash : hashes) {
    if (const std::optional<Resource> resource = hosted_.scene.resources().find(hash)) {
      held_.emplace(hash, Held{*resource});
    } else {
      missing.hashes.push_back(hash);
    }
  }
  return missing;
}

void Uploads::add(const Resource& resource) {
  if (held_.contains(hash_of(resource))) return;
  const std::uint64_t bytes = size_bytes(resource);
  hosted_.quota->check_fits(uploaded_bytes_ + bytes, "one step's meshes and textures");
  Budget::Charge charge = hosted_.quota->charge(bytes);
  held_.emplace(hash_of(resource),
                Held{hosted_.scene.resources().add(resource), std::move(charge)});
  uploaded_bytes_ += bytes;
}

void Uploads::release() {
  held_.clear();
  uploaded_bytes_ = 0;
  refusal_.reset();
}

std::vector<Resource> Uploads::take(const Step& step) {
  std::vector<Resource> found;
  for (const Resource& named : resources_of(step)) {
    if (auto whole = hosted_.scene.resources().find(hash_of(named)))
      found.push_back(std::move(*whole));
  }
  release();
  return found;
}

void Uploads::hand_over(const Patch& settings) {
  for (const auto& entry : settings) {
    const auto* texture = entry.second.get<TexturePtr>();
    if (texture == nullptr) continue;
    const auto held = held_.extract((*texture)->hash);
    if (held && held.mapped().charge) uploaded_bytes_ -= size_bytes(*texture);
  }
}

void Uploads::throw_refusal() {
  if (!refusal_) return;
  const Error cause = *refusal_;
  release();
  throw Error(cause);
}

}  // namespace oriel::server
