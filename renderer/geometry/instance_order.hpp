#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "protocol/scene_version.hpp"
#include "renderer/geometry/extent.hpp"
#include "renderer/geometry/record_grid.hpp"
#include "renderer/gl/buffer.hpp"
#include "renderer/range_allocator.hpp"

namespace oriel {

/// The instances in one world and on some layers.
struct Selection {
  /// Consecutive records, or else consecutive entries of the order's list of them.
  struct Run {
    std::uint32_t first;
    std::uint32_t count;
    /// The CPU's copy of those entries, or null.
    const std::uint32_t* listed;

    std::uint32_t operator[](std::uint32_t i) const { return listed ? listed[i] : first + i; }
  };

  std::vector<Run> runs;
  /// With full meshes, and nothing culled.
  std::uint64_t primitives = 0;
  bool has_meshes = false;
  bool has_shapes = false;
};

/// A scene's records sorted by world and layer, so that a view visits only its own, however many
/// worlds there are. Long runs of records are visited where they lie, and short ones through a
/// list. A change costs only the list of its own worlds and layer.
class InstanceOrder {
 public:
  /// Adds a node's records, which begin at `first`. `primitives` is the count for one instance.
  void add(const SceneVersion& version, Slot slot, std::uint32_t first, std::uint32_t pieces,
           std::uint64_t primitives);
  /// Does nothing for a node that was not added.
  void remove(Slot slot);
  /// After the last `add` or `remove`.
  void finish();
  void note_moved(Slot slot);

  /// `hidden` is empty, or has a flag for every slot. The result lasts until the next change.
  Selection select(std::uint32_t world, const LayerFilter& layers,
                   const std::vector<bool>& hidden) const;
  Extent extent(std::uint32_t world, const LayerFilter& layers,
                std::span<const glsl::Instance> instances);

  /// A selection's run, or a shorter one with all of it that the view can see, listed in `room`.
  Selection::Run narrowed(const Selection::Run& run, const glsl::View& view,
                          std::span<const glsl::Instance> instances,
                          std::vector<std::uint32_t>& room) const;

  void bind() const { buffer_.bind_storage(glsl::kOrderStorage); }

 private:
  /// Consecutive records of one node.
  struct Span {
    Slot slot;
    std::uint32_t count;
    std::uint64_t primitives;
    bool is_mesh;
  };

  struct Bucket {
    /// By first record.
    std::map<std::uint32_t, Span> spans;
    bool changed = false;
    std::vector<std::uint32_t> list;
    std::optional<RangeAllocator::Lease> place;
    Selection all;
    /// Of the whole, of the list, and of long spans by their first record.
    std::optional<Extent> extent;
    std::optional<Extent> list_extent;
    std::map<std::uint32_t, Extent> span_extents;
  };

  struct Membership {
    Bucket* bucket;
    std::uint32_t first;
    bool listed;
  };

  /// Of a long span, since it last moved.
  struct Stillness {
    int views = 0;
    std::optional<RecordGrid> grid;
  };

  void note_changed(Bucket& bucket);
  static void append(const Bucket& bucket, const std::vector<bool>& hidden, Selection& selection);

  RangeAllocator places_;
  std::map<std::int64_t, std::map<std::string, Bucket>> worlds_;
  /// By slot.
  std::vector<std::vector<Membership>> memberships_;
  std::vector<Bucket*> changed_;
  /// By first record.
  mutable std::map<std::uint32_t, Stillness> still_;
  gl::Buffer buffer_{"instance order"};
};

}  // namespace oriel
