#include "renderer/geometry/lens_map.hpp"

#include <algorithm>
#include <bit>

#include "protocol/lens.hpp"

namespace oriel {
namespace {

/// Something for each pixel of a picture and of a border of one.
template <class T>
class Bordered {
 public:
  explicit Bordered(glm::ivec2 size)
      : width_(size.x + 2), items_(static_cast<std::size_t>(width_) * (size.y + 2)) {}

  T& operator()(int x, int y) { return items_[static_cast<std::size_t>(y + 1) * width_ + x + 1]; }
  const T* data() const { return items_.data(); }

 private:
  int width_;
  std::vector<T> items_;
};

/// The first and last pixel; or, if the first is after the last, none.
struct Cell {
  glm::vec<2, std::uint16_t> first{0xffff};
  glm::vec<2, std::uint16_t> last{0};

  void add(const Cell& other) {
    first = glm::min(first, other.first);
    last = glm::max(last, other.last);
  }
};

struct PyramidHeader {
  glm::vec2 corner;
  float side;
  int finest_level;
};

std::size_t first_cell(int level) { return ((std::size_t{1} << 2 * level) - 1) / 3; }

/// Calls `visit(pixel, low, high)` with the part of the plane that each pixel's samples can reach.
template <class Visit>
void for_each_footprint(Bordered<glm::vec4>& rays, Bordered<glm::vec2>& plane, glm::ivec2 size,
                        Visit visit) {
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      if (rays(x, y).w == 0) continue;
      const glm::vec2 at = plane(x, y);
      const glm::vec2 reach =
          glm::max(glm::abs(plane(x - 1, y) - at), glm::abs(plane(x + 1, y) - at)) +
          glm::max(glm::abs(plane(x, y - 1) - at), glm::abs(plane(x, y + 1) - at));
      visit(glm::ivec2(x, y), at - 0.5F * reach, at + 0.5F * reach);
    }
  }
}

void write_pyramid(Bordered<glm::vec4>& rays, glm::ivec2 size, gl::Buffer& buffer) {
  Bordered<glm::vec2> plane(size);
  for (int y = -1; y <= size.y; ++y) {
    for (int x = -1; x <= size.x; ++x) {
      const glm::vec3 ray = rays(x, y);
      plane(x, y) = glm::vec2(ray) / (glm::length(ray) + ray.z);
    }
  }
  glm::vec2 least(1e30F);
  glm::vec2 most(-1e30F);
  for_each_footprint(rays, plane, size, [&](glm::ivec2, glm::vec2 low, glm::vec2 high) {
    least = glm::min(least, low);
    most = glm::max(most, high);
  });
  const auto longer = static_cast<unsigned>(std::max(size.x, size.y));
  const PyramidHeader header{least, std::max({most.x - least.x, most.y - least.y, 1e-9F}),
                             std::min<int>(static_cast<int>(std::bit_width(longer / 2)), 10)};

  std::vector<Cell> cells(first_cell(header.finest_level + 1));
  const auto cell = [&](int level, int x, int y) -> Cell& {
    return cells[first_cell(level) + (y << level) + x];
  };
  const int side = 1 << header.finest_level;
  const auto place = [&](glm::vec2 at) {
    return glm::min(glm::ivec2((at - least) / header.side * static_cast<float>(side)), side - 1);
  };
  for_each_footprint(rays, plane, size, [&](glm::ivec2 pixel, glm::vec2 low, glm::vec2 high) {
    const glm::ivec2 first = place(low);
    const glm::ivec2 last = place(high);
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) cell(header.finest_level, x, y).add({pixel, pixel});
    }
  });
  for (int level = header.finest_level; level > 0; --level) {
    for (int y = 0; y < 1 << level; ++y) {
      for (int x = 0; x < 1 << level; ++x) cell(level - 1, x / 2, y / 2).add(cell(level, x, y));
    }
  }
  buffer.reserve(sizeof header + cells.size() * sizeof(Cell));
  buffer.write(0, std::span(&header, 1));
  buffer.write(sizeof header / sizeof(Cell), cells);
}

}  // namespace

LensMap::LensMap(const Camera& camera, int block)
    : camera_(camera),
      rays_("lens rays", gl::Format::rgba32f, glm::ivec2(camera.width, camera.height) + 2) {
  const glm::ivec2 size(camera.width, camera.height);
  const Lens lens(camera);
  Bordered<glm::vec4> rays(size);
  for (int y = -1; y <= size.y; ++y) {
    for (int x = -1; x <= size.x; ++x) {
      const auto [direction, valid] = lens.ray(x, y);
      rays(x, y) = glm::vec4(direction[0], direction[1], direction[2], valid ? 1 : 0);
    }
  }
  rays_.reserve(1);
  rays_.write(0, {}, rays_.size(), rays.data());
  write_pyramid(rays, size, pyramid_);

  for (int top = 0; top < size.y; top += block) {
    for (int left = 0; left < size.x; left += block) {
      RayBox box{rays(left, top), rays(left, top)};
      for (int y = top - 1; y <= std::min(top + block, size.y); ++y) {
        for (int x = left - 1; x <= std::min(left + block, size.x); ++x) {
          box = {glm::min(box.low, glm::vec3(rays(x, y))),
                 glm::max(box.high, glm::vec3(rays(x, y)))};
        }
      }
      block_rays_.push_back(box);
    }
  }
}

bool LensMap::fits(const Camera& camera) const {
  return camera.projection == camera_.projection && camera.width == camera_.width &&
         camera.height == camera_.height && camera.K == camera_.K &&
         camera.distortion == camera_.distortion;
}

void LensMap::bind() const {
  rays_.bind(glsl::kLensUnit);
  pyramid_.bind_storage(glsl::kLensStorage);
}

}  // namespace oriel
