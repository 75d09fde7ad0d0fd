// Coordinate frames, and the frusta of cameras.
#include <fmt/core.h>

#include <glm/gtc/type_ptr.hpp>

#include "client_cpp/visuals/visual.hpp"
#include "protocol/glyphs.hpp"
#include "protocol/lens.hpp"
#include "protocol/transforms.hpp"

namespace oriel::inline client {
namespace {

/// A width that follows an item's size until one is given.
class Width {
 public:
  void read(const ArrayView& view, std::string_view node, std::size_t items) {
    given_ |= static_cast<bool>(view);
    widths_.read(view, "width", node, items);
  }
  double of(std::size_t item, double otherwise) const { return given_ ? widths_[item] : otherwise; }

 private:
  bool given_ = false;
  Lengths widths_{0};
};

class AxesSet : public Visual {
 public:
  AxesSet() {
    instances_an_item = 3;
    has_colors = true;
  }

  std::vector<std::string_view> arguments() const override {
    return {"xyz", "wxyz", "xyzw", "size", "width"};
  }

  VisualPtr with(const NodeArrays& given, std::string_view node) const override {
    auto next = std::make_shared<AxesSet>(*this);
    next->read(given, node);
    next->instances = next->arrows();
    next->instances.colors = next->items == items ? instances.colors : colors(next->items);
    return next;
  }

 private:
  static Array<float> colors(std::size_t frames) {
    static constexpr std::array kRedGreenBlue{0.85F, 0.03F, 0.03F, 1.0F,  0.05F, 0.6F,
                                              0.04F, 1.0F,  0.03F, 0.12F, 0.9F,  1.0F};
    Buffer<float> rgba(kRedGreenBlue.size() * frames);
    for (std::size_t i = 0; i < rgba.size(); ++i) rgba[i] = kRedGreenBlue[i % kRedGreenBlue.size()];
    return std::move(rgba).freeze();
  }

  void read(const NodeArrays& given, std::string_view node) {
    if (given.xyz) xyz_ = read_points(given.xyz, {"xyz", node});
    items = xyz_.size() / 3;
    check_instances(3 * items, "xyz", node);
    if (given.wxyz || given.xyzw) {
      turns_.xyzw = read_rotations(given.wxyz, given.xyzw, {"", node, items, true});
    } else if (const std::size_t rows = turns_.xyzw.size() / 4; rows > 1 && rows < items) {
      throw array_error(ErrorCode::invalid_argument, {"wxyz", node},
                        fmt::format("is needed for {} frames, since there were {}", items, rows));
    }
    size_.read(given.size, "size", node, items);
    width_.read(given.width, node, items);
  }

  Instances arrows() const {
    Glyphs glyphs(3 * items);
    for (std::size_t i = 0; i < items; ++i) {
      // A quaternion of zeros gives NaN, which hides the frame.
      const glm::dmat3 axes = local_rotation(turns_, i) * double{size_[i]};
      for (int axis = 0; axis < 3; ++axis) {
        glyphs.arrow(3 * i + axis, point_at(xyz_, i), axes[axis], width_.of(i, size_[i] / 16));
      }
    }
    return std::move(glyphs).finish();
  }

  Array<double> xyz_;
  Instances turns_;
  Lengths size_{0.2F};
  Width width_;
};

/// The point of the camera's frame that a pixel shows at a depth; for a fisheye, at a distance.
glm::dvec3 seen_at(const Camera& camera, double column, double row, double depth) {
  if (camera.projection != Projection::orthographic) {
    return depth * glm::make_vec3(Lens(camera).ray(column, row).direction.data());
  }
  const auto& K = camera.K;
  const double y = (row - K[5]) / K[4];
  return {(column - K[2] - K[1] * y) / K[0], y, depth};
}

class FrustumSet : public Visual {
 public:
  FrustumSet() {
    instances_an_item = 14;
    default_color = opaque(0.9F, 0.6F, 0.02F);
  }

  std::vector<std::string_view> arguments() const override { return {"cameras", "depth", "width"}; }

  VisualPtr with(const NodeArrays& given, std::string_view node) const override {
    auto next = std::make_shared<FrustumSet>(*this);
    if (given.cameras) {
      check_instances(instances_an_item * given.cameras->size(), "cameras", node);
      for (const Camera& camera : *given.cameras) validate(camera);
      next->cameras_ = Array(*given.cameras);
    }
    next->items = next->cameras_.size();
    next->depth_.read(given.depth, "depth", node, next->items);
    next->width_.read(given.width, node, next->items);
    Glyphs glyphs(next->count());
    for (std::size_t i = 0; i < next->items; ++i) next->write(glyphs, i);
    next->instances = std::move(glyphs).finish();
    return next;
  }

 private:
  void write(Glyphs& glyphs, std::size_t item) const {
    const Camera& camera = cameras_[item];
    const glm::dmat4 pose = glm::transpose(glm::make_mat4(camera.world_from_camera.data()));
    // Clockwise from the top left.
    const auto corner = [&](std::size_t k, double depth) {
      const double column = k % 4 == 1 || k % 4 == 2 ? camera.width : 0;
      const double row = k % 4 >= 2 ? camera.height : 0;
      return glm::dvec3(pose * glm::dvec4(seen_at(camera, column - 0.5, row - 0.5, depth), 1));
    };
    const double depth = depth_[item];
    const double width = width_.of(item, depth / 40);
    std::size_t index = instances_an_item * item;
    for (std::size_t k = 0; k < 4; ++k) {
      glyphs.line(index++, corner(k, 0), corner(k, depth), width);
      glyphs.line(index++, corner(k, depth), corner(k + 1, depth), width);
      const bool has_back = camera.projection == Projection::orthographic;
      glyphs.line(index++, corner(k, 0), corner(k + 1, 0), has_back ? width : 0);
    }
    const glm::dvec3 top = corner(1, depth) - corner(0, depth);
    const glm::dvec3 middle = corner(0, depth) + top / 2.0;
    const glm::dvec3 peak = middle - 0.2 * glm::length(top) * glm::dvec3(pose[1]);
    for (const double side : {-0.2, 0.2}) glyphs.line(index++, middle + side * top, peak, width);
  }

  Array<Camera> cameras_;
  Lengths depth_{0.3F};
  Width width_;
};

}  // namespace

Axes::Axes(const ArrayView& xyz, const AxesOptions& o)
    : Shape(glyph_shape(Form::arrows, AxesSet(),
                        {.xyz = xyz ? xyz : ArrayView(0, 0, 0),
                         .wxyz = o.wxyz,
                         .xyzw = o.xyzw,
                         .size = o.size,
                         .width = o.width})) {}

Frusta::Frusta(std::span<const Camera> cameras, const ArrayView& depth, const ArrayView& width)
    : Shape(glyph_shape(Form::lines, FrustumSet(),
                        {.cameras = std::vector(cameras.begin(), cameras.end()),
                         .depth = depth,
                         .width = width})) {}

}  // namespace oriel::inline client
