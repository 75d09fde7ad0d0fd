#include "tools/video/tracker.hpp"

#include <fmt/format.h>

#include "protocol/bodies.hpp"
#include "protocol/error.hpp"
#include "protocol/motion.hpp"
#include "protocol/parsing.hpp"
#include "protocol/text.hpp"

namespace oriel::video {
namespace {

Slot slot_called(const SceneVersion& version, const std::string& name) {
  const std::string ending = "/" + name;
  Slot exact = kNoSlot;
  std::vector<Slot> alike;
  version.nodes.for_each([&](Slot slot, const SceneNode& node) {
    if (node.name == name) exact = slot;
    if (node.name.ends_with(ending)) alike.push_back(slot);
  });
  if (exact != kNoSlot || alike.empty()) return exact;
  if (alike.size() == 1) return alike[0];
  throw Error(ErrorCode::invalid_argument, "--track",
              fmt::format("{} could be {} or {}", in_quotes(name),
                          in_quotes(version.nodes.get(alike[0])->name),
                          in_quotes(version.nodes.get(alike[1])->name)));
}

/// Between a frame for which `holds` and one for which it does not: the last for which it does.
std::uint64_t edge_between(std::uint64_t inside, std::uint64_t outside, auto holds) {
  while (std::max(inside, outside) - std::min(inside, outside) > 1) {
    const std::uint64_t middle = (inside + outside) / 2;
    (holds(middle) ? inside : outside) = middle;
  }
  return inside;
}

}  // namespace

std::vector<std::uint64_t> sample_frames(const Schedule& schedule) {
  const std::uint64_t gaps = std::min<std::uint64_t>(schedule.size() - 1, 8);
  std::vector<std::uint64_t> frames{0};
  for (std::uint64_t i = 1; i <= gaps; ++i) frames.push_back((schedule.size() - 1) * i / gaps);
  return frames;
}

Tracker::Tracker(std::string name, std::uint32_t world, Footage& footage, const Schedule& schedule)
    : name_(std::move(name)), world_(world) {
  const auto version_of = [&](std::uint64_t frame) { return footage.at(schedule[frame]).version; };
  const auto shows = [&](std::uint64_t frame) { return locate(*version_of(frame)).has_value(); };
  const std::vector<std::uint64_t> samples = sample_frames(schedule);
  const auto first = std::ranges::find_if(samples, shows);
  if (first == samples.end()) {
    const VersionPtr version = version_of(0);
    std::vector<std::string_view> names;
    version->nodes.for_each([&](Slot, const SceneNode& node) {
      if (names.size() < 10000 && node.name != name_) names.push_back(node.name);
    });
    throw Error(ErrorCode::unknown_name, "--track",
                fmt::format("world {} has no body called {}{}", world_, in_quotes(name_),
                            suggestion(name_, names)));
  }
  const auto last = std::find_if(samples.rbegin(), samples.rend(), shows);
  const std::uint64_t last_frame =
      last == samples.rbegin() ? *last : edge_between(*last, last[-1], shows);
  last_position_ = *locate(*version_of(last_frame));

  first_frame_ = first == samples.begin() ? 0 : edge_between(*first, first[-1], shows);
  const VersionPtr version = version_of(first_frame_);
  first_position_ = *locate(*version);
  const Bodies bodies = find(*version);
  bounds_ = body_bounds(*version, *version->nodes.get(bodies.slot), bodies.index, world_);
  // A bare frame has no size to go by.
  if (!std::isnormal(bounds_.radius())) bounds_ = {first_position_ - 0.5, first_position_ + 0.5};
  bounds_ = {bounds_.low - first_position_, bounds_.high - first_position_};
}

Tracker::Bodies Tracker::find(const SceneVersion& version) const {
  Bodies bodies{slot_called(version, name_)};
  if (const std::size_t open = name_.rfind('[');
      bodies.slot == kNoSlot && open != std::string::npos && name_.ends_with(']')) {
    const std::string digits = name_.substr(open + 1, name_.size() - open - 2);
    if (const auto index = parse_number<std::uint32_t>(digits)) {
      bodies = {slot_called(version, name_.substr(0, open)), index};
    }
  }
  const SceneNode* node = version.nodes.get(bodies.slot);
  if (node == nullptr) return bodies;
  if (bodies.index && *bodies.index < node->count) bodies.instances = {*bodies.index};
  for (std::uint32_t i = 0; !bodies.index && i < node->count; ++i) {
    const std::int32_t world = world_of(version, *node, i);
    if (world == kEveryWorld || world == static_cast<std::int32_t>(world_)) {
      bodies.instances.push_back(i);
    }
  }
  return bodies;
}

std::optional<glm::dvec3> Tracker::locate(const SceneVersion& version) const {
  const Bodies bodies = find(version);
  if (bodies.instances.empty()) return {};
  glm::dvec3 sum(0);
  for (const std::uint32_t index : bodies.instances) {
    sum += world_transform(version, *version.nodes.get(bodies.slot), index).position;
  }
  return sum / static_cast<double>(bodies.instances.size());
}

glm::dvec3 Tracker::position(const SceneVersion& version, std::uint64_t frame) const {
  return locate(version).value_or(frame < first_frame_ ? first_position_ : last_position_);
}

glm::dvec3 Tracker::way_back(const Snapshot& snapshot) const {
  const SceneVersion& now = *snapshot.version;
  const Bodies bodies = find(now);
  glm::dvec3 sum(0);
  for (const std::uint32_t index : bodies.instances) {
    const auto back = earlier_from_now(*snapshot.earlier, now, bodies.slot, index);
    const glm::dvec3 here = world_transform(now, *now.nodes.get(bodies.slot), index).position;
    if (back) sum += back->linear * here + back->position - here;
  }
  return sum / static_cast<double>(std::max<std::size_t>(bodies.instances.size(), 1));
}

}  // namespace oriel::video
