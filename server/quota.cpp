#include "server/quota.hpp"

#include <fmt/format.h>

#include "protocol/error.hpp"

namespace oriel::server {
namespace {

/// The renderer's tables, from `oriel bench memory`. It is paid even where instances share one row.
constexpr std::uint64_t kBytesAnInstance = 128;
/// A node, a material or a light, with its names and its entries in the indices.
constexpr std::uint64_t kBytesAnItem = 2048;

std::string in_mebibytes(std::uint64_t bytes) {
  return fmt::format("{:.1f} MiB", static_cast<double>(bytes) / (1 << 20));
}

std::uint64_t bytes_in(const auto&... arrays) { return (arrays.span().size_bytes() + ...); }

}  // namespace

std::uint64_t Quota::measure(const SceneVersion& version) {
  const std::uint64_t before = content_;
  const auto count_changes = [](const auto& now, const auto& counted, auto count_item) {
    now.for_each_change(counted, [&](Slot, const auto* old, const auto* fresh) {
      if (fresh != nullptr) count_item(*fresh, 1);
      if (old != nullptr) count_item(*old, -1);
    });
  };
  const auto count_layered = [this](const auto& item, int sign) {
    content_ += sign * kBytesAnItem;
    count(item.layer, sign);
  };
  version.nodes.for_each_change(counted_.nodes, [this](Slot, const auto* old, const auto* fresh) {
    // Most changes keep the mesh, whose uses would take two look-ups.
    const bool same_mesh =
        old != nullptr && fresh != nullptr && old->geometry.mesh == fresh->geometry.mesh;
    for (const auto& [node, sign] : {std::pair(fresh, 1), std::pair(old, -1)}) {
      if (node == nullptr) continue;
      count(*node, sign);
      if (node->geometry.mesh && !same_mesh) count(node->geometry.mesh, sign);
    }
  });
  count_changes(version.materials, counted_.materials, count_layered);
  count_changes(version.lights, counted_.lights, count_layered);
  if (version.settings != counted_.settings) {
    count(version.settings->layer, 1);
    count(counted_.settings->layer, -1);
  }
  counted_ = version;
  ledger_->total += content_ - before;
  return content_;
}

void Quota::admit(const SceneVersion& now, const SceneVersion& next) {
  const std::uint64_t before = measure(now);
  const std::uint64_t after = measure(next);
  if (after <= before) return;
  try {
    check_fits(after, "with this step, the scene");
    // Its own uploads are about to become part of it.
    check_total(ledger_->total - *waiting_);
  } catch (const Error&) {
    measure(now);
    throw;
  }
}

void Quota::check_fits(std::uint64_t bytes, const char* what) const {
  const Limits& limits = ledger_->limits;
  const Limit limit = limits.tighter(Limit::scene_memory, Limit::total_memory);
  if (bytes <= limits[limit]) return;
  throw Error(ErrorCode::limit_exceeded, "",
              fmt::format("{} would take {}, which is over a scene's memory quota of {}{}", what,
                          in_mebibytes(bytes), in_mebibytes(limits[limit]), limits.advice(limit)));
}

void Quota::check_total(std::uint64_t bytes) const {
  const Limits& limits = ledger_->limits;
  if (bytes <= limits[Limit::total_memory]) return;
  throw Error(ErrorCode::busy, "",
              fmt::format("the daemon's scenes would take {} of its {} until one is deleted{}",
                          in_mebibytes(bytes), in_mebibytes(limits[Limit::total_memory]),
                          limits.advice(Limit::total_memory)));
}

Budget::Charge Quota::charge(std::uint64_t bytes) {
  const Limits& limits = ledger_->limits;
  if (*waiting_ > 0 && *waiting_ + bytes > limits[Limit::scene_memory]) {
    throw Error(
        ErrorCode::busy, "",
        fmt::format("the scene has its memory quota of {} in pictures and uploads that "
                    "wait, until some are done{}",
                    in_mebibytes(limits[Limit::scene_memory]), limits.advice(Limit::scene_memory)));
  }
  // A full daemon still draws one picture at a time for each scene.
  if (*waiting_ > 0) check_total(ledger_->total + bytes);
  *waiting_ += bytes;
  ledger_->total += bytes;
  return {waiting_.get(), [waiting = waiting_, ledger = ledger_, bytes](const void*) {
            *waiting -= bytes;
            ledger->total -= bytes;
          }};
}

void Quota::count(const SceneNode& node, int sign) {
  const Instances& rows = node.instances;
  content_ +=
      sign * (kBytesAnItem + kBytesAnInstance * node.count +
              bytes_in(rows.xyz, rows.xyz64, rows.xyzw, rows.scales, rows.colors, rows.worlds,
                       rows.scalars, node.vertices, node.vertex_scalars, node.texts));
  if (node.own_style) count(*node.own_style, sign);
}

void Quota::count(const Patch& layer, int sign) {
  for (const auto& [path, value] : layer) {
    if (const auto* texture = value.get<TexturePtr>()) count(*texture, sign);
    if (const auto* text = value.get<std::string>()) content_ += sign * text->size();
  }
}

void Quota::count(const Resource& resource, int sign) {
  const void* key =
      std::visit([](const auto& data) -> const void* { return data.get(); }, resource);
  const std::int64_t uses = uses_[key] += sign;
  if (uses == (sign > 0 ? 1 : 0)) content_ += sign * size_bytes(resource);
  if (uses == 0) uses_.erase(key);
}

}  // namespace oriel::server
