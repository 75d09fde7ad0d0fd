#include "protocol/recording/transitions.hpp"

#include <algorithm>
#include <set>

#include "protocol/error.hpp"
#include "protocol/recording/change_reader.hpp"
#include "protocol/recording/change_writer.hpp"
#include "protocol/recording/stored_resources.hpp"
#include "protocol/resource_store.hpp"

namespace oriel {
namespace {

std::set<Hash> hashes_in(const VersionPtr& version) {
  std::set<Hash> hashes;
  if (!version) return hashes;
  const auto add_textures = [&](const Patch& layer) {
    for (const auto& [path, value] : layer) {
      if (const auto* texture = value.get<TexturePtr>()) hashes.insert((*texture)->hash);
    }
  };
  version->nodes.for_each([&](Slot, const SceneNode& node) {
    if (node.geometry.mesh) hashes.insert(node.geometry.mesh->hash);
    if (node.own_style) add_textures(*node.own_style);
  });
  version->materials.for_each([&](Slot, const auto& material) { add_textures(material.layer); });
  version->lights.for_each([&](Slot, const auto& light) { add_textures(light.layer); });
  add_textures(version->settings->layer);
  return hashes;
}

}  // namespace

Bytes TransitionEncoder::encode(const Snapshot& snapshot) {
  using stored::Earlier;
  recording::UnitWriter unit;
  std::vector<Resource> carried;
  std::optional<std::set<Hash>> known;
  const recording::Refer refer = [&](const Resource& resource) {
    if (store_) return stored::Reference(store_(resource), Hash{});
    if (!known) known = hashes_in(last_.version);
    if (known->insert(hash_of(resource)).second) carried.push_back(resource);
    return stored::Reference(0, hash_of(resource));
  };

  Earlier earlier = snapshot.earlier ? Earlier::previous : Earlier::none;
  if (snapshot.earlier && snapshot.earlier == last_.earlier) earlier = Earlier::kept;
  const SceneVersion* from = last_.version.get();
  flatbuffers::Offset<stored::Change> detour;
  if (earlier == Earlier::previous && snapshot.earlier != last_.version) {
    detour = recording::write_change(unit, from, *snapshot.earlier, refer);
    from = snapshot.earlier.get();
  }
  const auto change = recording::write_change(unit, from, *snapshot.version, refer);
  std::vector<flatbuffers::Offset<stored::Resource>> resources;
  for (const Resource& resource : carried) {
    resources.push_back(recording::write_resource(unit, resource));
  }
  last_ = snapshot;
  return unit.finish(stored::CreateTransition(unit, change, earlier, detour, unit.list(resources)));
}

struct TransitionDecoder::State {
  explicit State(Source given)
      : source(std::move(given)),
        changes([this](const stored::Reference& reference) { return resolve(reference); },
                source.warn, source.defaults) {}

  std::optional<Resource> resolve(const stored::Reference& reference) const {
    if (source.fetch) return source.fetch(reference.offset());
    Hash hash{};
    std::copy_n(reference.hash()->data(), hash.size(), hash.begin());
    std::optional<Resource> found = carried.find(hash);
    recording::require(found.has_value(), "a mesh or a texture has not been sent");
    return found;
  }

  const Source source;
  ResourceStore carried{0};
  recording::ChangeReader changes;
  Snapshot snapshot;
};

TransitionDecoder::TransitionDecoder()
    : TransitionDecoder(Source{.warn = [](const std::string& warning) {
        throw Error(ErrorCode::unsupported_version, "", warning);
      }}) {}

TransitionDecoder::TransitionDecoder(Source source)
    : state_(std::make_unique<State>(std::move(source))) {}

TransitionDecoder::~TransitionDecoder() = default;
TransitionDecoder::TransitionDecoder(TransitionDecoder&&) noexcept = default;
TransitionDecoder& TransitionDecoder::operator=(TransitionDecoder&&) noexcept = default;

const Snapshot& TransitionDecoder::decode(const Bytes& bytes) {
  using stored::Earlier;
  recording::UnitReader unit(bytes);
  const auto& transition = unit.root<stored::Transition>();
  recording::require(transition.change() != nullptr, "a transition has no change");
  std::vector<Resource> held;
  unit.each(transition.resources(), [&](const stored::Resource& resource) {
    held.push_back(state_->carried.add(recording::read_resource(unit, resource)));
  });

  const Snapshot& last = state_->snapshot;
  VersionPtr earlier = last.version;
  if (const auto* detour = transition.detour()) earlier = state_->changes.apply(unit, *detour);
  if (transition.earlier() != Earlier::previous) {
    earlier = transition.earlier() == Earlier::kept ? last.earlier : nullptr;
  }
  state_->snapshot = {state_->changes.apply(unit, *transition.change()), std::move(earlier)};
  return state_->snapshot;
}

}  // namespace oriel
