// Where a node's ids lie in its producer's block.
//
// Ids count up, so that a new node is not taken for a removed one, and wrap at the block's end.
// Nodes whose count is likely to change are spread over the last eighth, so that each can grow
// where it is. The room after them is passed over but not held, so it never makes ids run out.

#include <fmt/core.h>

#include <algorithm>

#include "protocol/error.hpp"
#include "protocol/limits.hpp"
#include "protocol/scene_editor.hpp"

namespace oriel {
namespace {

constexpr std::uint32_t kFirstElasticId = kIdBlockSize / 8 * 7;

bool is_elastic(const SceneNode& node) {
  const Form form = node.geometry.form;
  return node.count == 0 || node.annotation == Annotation::labels ||
         node.annotation == Annotation::decal || (form != Form::plain && form != Form::height_map);
}

}  // namespace

std::uint32_t SceneEditor::choose_ids(const SceneNode& node, std::uint32_t wanted,
                                      Slot slot) const {
  const std::uint64_t base = std::uint64_t{node.owner} * kIdBlockSize;
  const std::uint64_t end = base + kIdBlockSize;
  const auto fits_at = [&](std::uint64_t first) {
    return first < end &&
           (node.count == 0 ||
            nodes_.free_ids(first, node.count, std::min(end, first + node.count), slot));
  };
  if (wanted != 0 && node.owner != kGuestOwner) {
    if (fits_at(base + wanted)) return base + wanted;
    throw Error(
        ErrorCode::out_of_range, "first_id",
        fmt::format("the {} ids from {} are in use or reach {}", node.count, wanted, kIdBlockSize));
  }
  if (slot != kNoSlot && fits_at(node.first_id)) return node.first_id;

  const SceneProducer& producer = *draft_.producers.get(node.owner);
  const std::array starts{std::max(producer.next_elastic_id, kFirstElasticId), kFirstElasticId,
                          producer.next_id, 1U};
  for (const std::uint32_t start :
       std::span(starts).subspan(slot != kNoSlot || is_elastic(node) ? 0 : 2)) {
    if (const auto id = nodes_.free_ids(base + start, std::max(node.count, 1U), end, slot))
      return *id;
  }
  throw Error(ErrorCode::limit_exceeded, "count",
              fmt::format("there is no run of {} free ids; a producer's limit is {} instances",
                          node.count, kIdBlockSize - 1));
}

void SceneEditor::note_ids(const SceneNode& node, bool moved) {
  auto producer = std::make_shared<SceneProducer>(*draft_.producers.get(node.owner));
  const std::uint32_t first = node.first_id % kIdBlockSize;
  const std::uint32_t end = first + node.count;
  if (first >= kFirstElasticId && (moved || is_elastic(node))) {
    producer->next_elastic_id = end + std::max(node.count, (kIdBlockSize - end) / 32);
  } else {
    producer->next_id = end;
  }
  draft_.producers.set(node.owner, std::move(producer));
}

}  // namespace oriel
