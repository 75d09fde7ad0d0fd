#include "client_cpp/visuals/visual.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "protocol/glyphs.hpp"
#include "protocol/limits.hpp"
#include "protocol/mirror.hpp"

namespace oriel::inline client {

std::span<const NamedArray> named_arrays() {
  using A = NodeArrays;
  static constexpr NamedArray kArrays[]{// NOLINT(modernize-avoid-c-arrays)
                                        {"xyz", &A::xyz},
                                        {"wxyz", &A::wxyz},
                                        {"xyzw", &A::xyzw},
                                        {"scales", &A::scales},
                                        {"radius", &A::radius, true},
                                        {"starts", &A::starts},
                                        {"ends", &A::ends},
                                        {"origins", &A::origins},
                                        {"vectors", &A::vectors},
                                        {"forces", &A::forces},
                                        {"depth", &A::depth, true},
                                        {"size", &A::size, true},
                                        {"width", &A::width, true},
                                        {"vertices", &A::vertices},
                                        {"heights", &A::heights},
                                        {"colors", &A::colors},
                                        {"scalars", &A::scalars, true},
                                        {"world", &A::world, true}};
  return kArrays;
}

Instances Visual::placed(Instances others) const {
  others.xyz = instances.xyz;
  others.xyz64 = instances.xyz64;
  others.xyzw = instances.xyzw;
  others.scales = instances.scales;
  if (has_colors) others.colors = instances.colors;
  return others;
}

VisualPtr VisualTable::find(const std::string& node, std::uint64_t serial) const {
  const auto found = entries_.find(node);
  return found != entries_.end() && found->second.serial == serial ? found->second.visual : nullptr;
}

void VisualTable::set(const std::string& node, std::uint64_t serial, VisualPtr visual) {
  entries_[node] = {serial, std::move(visual), step_};
}

void VisualTable::end_step(Mirror& mirror, bool cut) {
  if (std::exchange(any_removed_, false)) {
    std::erase_if(entries_, [&](const auto& entry) {
      const SceneNode* node = mirror.find_node(entry.first);
      return node == nullptr || node->serial != entry.second.serial;
    });
  }
  const std::uint64_t ending = step_++;
  if (!cut) return;
  for (auto& [name, entry] : entries_) {
    const VisualPtr next = entry.visual->after_cut(entry.step == ending);
    if (next == nullptr) continue;
    mirror.edit(UpdateNode{.name = name,
                           .instances = next->placed(mirror.find_node(name)->instances),
                           .count = next->count()});
    entry.visual = next;
  }
}

void Lengths::read(const ArrayView& view, std::string_view argument, std::string_view node,
                   std::size_t items) {
  const Expected expected{argument, node, items, true};
  const Array<float> given = read_floats(view, expected);
  // Minus infinity is left to hide its row, as NaN does.
  const auto negative =
      std::ranges::find_if(given, [](float x) { return x < 0 && x > -kMaxCoordinate; });
  if (negative != given.end()) {
    throw array_error(ErrorCode::out_of_range, expected,
                      fmt::format("must be 0 or more, but is {}", *negative));
  }
  if (!given.empty()) lengths_ = given;
}

Shape glyph_shape(Form form, const Visual& first, const NodeArrays& arrays) {
  return {.geometry = glyph_geometry(form),
          .layer = std::string(kDebugLayer),
          .style = {{"shadows", "off"}},
          .visual = first.with(arrays, "")};
}

void check_instances(std::size_t count, std::string_view argument, std::string_view node) {
  if (count < kIdBlockSize) return;
  throw array_error(
      ErrorCode::limit_exceeded, {argument, node},
      fmt::format("{} instances are more than the limit of {}", count, kIdBlockSize - 1));
}

}  // namespace oriel::inline client
