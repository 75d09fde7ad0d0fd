// What turns a shape's arrays into the instances of one node.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "client_cpp/arrays.hpp"
#include "client_cpp/visuals.hpp"

namespace oriel {
class Mirror;
}

namespace oriel::inline client {

/// One of the members of `NodeArrays` that are numbers.
struct NamedArray {
  const char* name;
  ArrayView NodeArrays::* member;
  /// It has one number a row.
  bool is_list = false;
};
std::span<const NamedArray> named_arrays();

class Visual;
using VisualPtr = std::shared_ptr<const Visual>;

/// One state of a set of points, lines or the like. States share their arrays.
class Visual {
 public:
  virtual ~Visual() = default;

  /// The arrays that it takes, in the order of its shape's arguments.
  virtual std::vector<std::string_view> arguments() const = 0;
  /// The state after those are given. `node` is for errors.
  virtual VisualPtr with(const NodeArrays& given, std::string_view node) const = 0;
  /// The state in a new episode, or null if it is the same. `fresh` says whether its arrays were
  /// given in the step that begins it.
  virtual VisualPtr after_cut(bool /*fresh*/) const { return nullptr; }

  std::uint32_t count() const { return static_cast<std::uint32_t>(items * instances_an_item); }
  /// `others`, with the arrays that this decides.
  Instances placed(Instances others) const;

  /// How many points, lines, cameras and so on. An item's instances are consecutive.
  std::size_t items = 0;
  std::size_t instances_an_item = 1;
  /// Poses and scales. With `has_colors` colours too, and otherwise perhaps a default colour.
  Instances instances;
  bool has_colors = false;
  Array<float> default_color;
  /// A mask of the instances that this state has put to another use, and so has not moved; or none.
  Array<std::uint8_t> reused;
};

/// The visuals of one client's nodes.
class VisualTable {
 public:
  /// Null for a node of any other shape.
  VisualPtr find(const std::string& node, std::uint64_t serial) const;
  void set(const std::string& node, std::uint64_t serial, VisualPtr visual);
  void note_removal() { any_removed_ = true; }
  /// Just before the mirror commits.
  void end_step(Mirror& mirror, bool cut);

 private:
  struct Entry {
    std::uint64_t serial = 0;
    VisualPtr visual;
    /// When its items were last given.
    std::uint64_t step = 0;
  };

  std::map<std::string, Entry> entries_;
  std::uint64_t step_ = 0;
  bool any_removed_ = false;
};

/// A radius, width or size for each item, where the last serves all that follow.
class Lengths {
 public:
  explicit Lengths(float length) : lengths_(std::vector{length}) {}

  /// Does nothing if the view is not given. Throws for a wrong shape or a negative number.
  void read(const ArrayView& view, std::string_view argument, std::string_view node,
            std::size_t items);
  float operator[](std::size_t item) const { return lengths_[std::min(item, lengths_.size() - 1)]; }
  bool is_one_for_all() const { return lengths_.size() == 1; }

 private:
  Array<float> lengths_;
};

/// An annotation: on the debug layer, with no shadow. `first` is its visual before any arrays.
Shape glyph_shape(Form form, const Visual& first, const NodeArrays& arrays);

/// Throws if one node cannot hold so many.
void check_instances(std::size_t count, std::string_view argument, std::string_view node);

}  // namespace oriel::inline client
