#include "renderer/annotations/labels.hpp"

#include <algorithm>
#include <optional>

#include "protocol/lens.hpp"
#include "protocol/style.hpp"
#include "protocol/texts.hpp"
#include "protocol/transforms.hpp"
#include "renderer/renderer.hpp"

namespace oriel {
namespace {

/// A label whose point is further outside the picture than this many ems is left out.
constexpr double kReachInEms = 64;

struct Label {
  const SceneNode* node;
  std::uint32_t index;
  std::string_view text;
  glm::vec4 color;
  glm::ivec2 pixel;
  /// As a ray's t.
  float depth;
};

/// From the world to a camera's pixels.
class Projector {
 public:
  explicit Projector(const Camera& camera) : camera_(camera) {
    for (int row = 0; row < 3; ++row) {
      const double* pose = &camera.world_from_camera[4 * row];
      from_world_[row] = {pose[0], pose[1], pose[2]};
      eye_[row] = pose[3];
    }
    if (has_lens(camera)) lens_.emplace(camera);
  }

  const glm::dvec3& eye() const { return eye_; }

  /// The pixel and the depth, unless the point is outside the range of depths or the lens.
  std::optional<glm::dvec3> project(const glm::dvec3& point) const {
    const glm::dvec3 own = from_world_ * (point - eye_);
    const double depth = camera_.projection == Projection::fisheye ? glm::length(own) : own.z;
    if (!(depth >= camera_.near && depth < camera_.far)) return {};
    glm::dvec2 seen =
        glm::dvec2(own) / (camera_.projection == Projection::orthographic ? 1 : depth);
    if (lens_) {
      const auto distorted = lens_->distort({own.x, own.y, own.z});
      if (!distorted) return {};
      seen = {(*distorted)[0], (*distorted)[1]};
    }
    const auto& K = camera_.K;
    return glm::dvec3(K[0] * seen.x + K[1] * seen.y + K[2], K[4] * seen.y + K[5], depth);
  }

 private:
  const Camera& camera_;
  glm::dmat3 from_world_{};
  glm::dvec3 eye_{};
  std::optional<Lens> lens_;
};

/// Where the `lens_distortion` effect shows a pixel: the inverse of its function in warp.glsl.
glm::dvec2 distorted(const Settings& settings, const Camera& camera, const glm::dvec2& pixel) {
  if (!settings.lens_distortion.enabled || settings.debug.view != DebugView::none) return pixel;
  const glm::dvec2 size(camera.width, camera.height);
  const glm::dvec2 place(settings.lens_distortion.center);
  const glm::dvec2 center = place * size - 0.5;
  const double corner = glm::length(glm::max(place, 1.0 - place) * size);
  const double k = settings.lens_distortion.strength;
  const double source = glm::length(pixel - center) / corner;
  const auto source_of = [&](double r) { return r * std::exp(k * r * r - std::max(k, 0.0)); };
  // It rises as far as the corner. What lies beyond stays outside.
  if (source == 0) return pixel;
  if (source >= source_of(1)) return center + (pixel - center) / source_of(1);
  double radius = 0;
  for (double step = 0.5; step > 1e-6; step /= 2) {
    if (source_of(radius + step) <= source) radius += step;
  }
  return center + (pixel - center) * (radius / source);
}

std::vector<Label> labels_in_view(const RenderJob& job, std::span<const SceneNode* const> nodes,
                                  const Camera& camera) {
  const SceneVersion& version = *job.version;
  const Projector projector(camera);
  const glm::dvec2 half = glm::dvec2(camera.width, camera.height) / 2.0;
  std::vector<Label> labels;
  for (const SceneNode* node : nodes) {
    const std::vector<std::string_view> texts = unpack_texts(node->texts);
    const glm::dvec2 reach = half + kReachInEms * style_of(*node).text_size;
    for (std::uint32_t i = 0; i < node->count; ++i) {
      const std::string_view text = texts[texts.size() == 1 ? 0 : i];
      if (text.empty() || !is_in_world(version, *node, i, camera.world)) continue;
      const Transform world = world_transform(version, *node, i);
      const std::optional<glm::dvec3> seen = projector.project(world.position);
      if (!seen || glm::determinant(world.linear) == 0) continue;
      if (!glm::all(glm::lessThan(glm::abs(glm::dvec2(*seen) - half), reach))) continue;
      const glm::vec4 color =
          annotation_color(*node, i, glm::distance(world.position, projector.eye()), glm::vec4(1));
      if (color.a <= 0) continue;
      labels.push_back({node, i, text, color,
                        glm::floor(distorted(job.settings, camera, *seen) + 0.5),
                        static_cast<float>(seen->z)});
    }
  }
  std::ranges::stable_sort(labels, {}, &Label::depth);
  return labels;
}

/// From a label's point to the top left of its text.
glm::ivec2 offset_of(TextPlace place, glm::ivec2 size, int gap) {
  glm::ivec2 offset = -size / 2;
  if (place == TextPlace::above) offset.y = -size.y - gap;
  if (place == TextPlace::below) offset.y = gap + 1;
  if (place == TextPlace::left) offset.x = -size.x - 2 * gap;
  if (place == TextPlace::right) offset.x = 2 * gap + 1;
  return offset;
}

/// The id that the pixels of a label's parent show; 0 if it has none.
std::uint32_t carrier_of(const SceneVersion& version, const SceneNode& label, std::uint32_t row) {
  const Rider body = Rider{&label, row}.up(version);
  if (body.node == nullptr) return 0;
  const Rider whole = whole_of(version, *body.node, body.index);
  return whole.node->first_id + whole.index;
}

/// The parts of a picture that labels have taken, in cells of a few pixels.
class TakenCells {
 public:
  explicit TakenCells(glm::ivec2 picture)
      : size_((picture + kCell - 1) / kCell), taken_(static_cast<std::size_t>(size_.x) * size_.y) {}

  /// Takes the box, unless `must_be_free` and it is not.
  bool take(const Rectangle& box, bool must_be_free) {
    const glm::ivec2 low = glm::max(box.corner, 0) / kCell;
    const glm::ivec2 end = glm::min((box.corner + box.size + kCell - 1) / kCell, size_);
    const auto at = [&](int x, int y) { return taken_.begin() + (y * size_.x + x); };
    for (int y = low.y; y < end.y && must_be_free; ++y) {
      if (std::find(at(low.x, y), at(end.x, y), 1) != at(end.x, y)) return false;
    }
    for (int y = low.y; y < end.y; ++y) std::fill(at(low.x, y), at(end.x, y), 1);
    return true;
  }

 private:
  static constexpr int kCell = 4;

  glm::ivec2 size_;
  std::vector<std::uint8_t> taken_;
};

}  // namespace

void add_labels(const RenderJob& job, std::span<const SceneNode* const> nodes, const Camera& camera,
                Typesetter& typesetter, Marks& marks) {
  if (nodes.empty()) return;
  // Bounds the work for one picture, whatever the scene holds.
  constexpr std::size_t kMostBytes = 1 << 20;
  const Rectangle picture{.size = {camera.width, camera.height}};
  std::optional<TakenCells> taken;
  if (std::ranges::any_of(nodes, [](auto* node) { return style_of(*node).text_declutter; })) {
    taken.emplace(picture.size);
  }
  std::size_t bytes = 0;
  for (const Label& label : labels_in_view(job, nodes, camera)) {
    if ((bytes += label.text.size()) > kMostBytes || marks.full()) return;
    const Style& style = style_of(*label.node);
    const int size = font_size(job, *label.node);
    const TextBlock& text = typesetter.set(label.text, size);
    const Rectangle box{label.pixel + offset_of(style.text_place, text.size, size / 5), text.size};
    if (!box.overlaps(picture) || (taken && !taken->take(box, style.text_declutter))) continue;

    const bool dark = glm::dot(glm::vec3(label.color), glm::vec3(0.21, 0.72, 0.07)) < 0.15F;
    // A label on a surface is not hidden by that surface.
    const float depth = label.depth - 0.01F * std::abs(label.depth);
    marks.add_text(text, box.corner,
                   {.color = display_bytes(label.color),
                    .halo_color = dark ? 0xe6ffffffU : 0xe6101010U,
                    .depth = style.text_occluded ? depth : kNeverHidden,
                    .carrier = carrier_of(*job.version, *label.node, label.index)});
  }
}

}  // namespace oriel
