#include "renderer/materials/mipmaps.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "protocol/materials/records.hpp"
#include "protocol/srgb.hpp"

namespace oriel {
namespace {

/// Added to alpha as a weight, so that where all texels are clear the colour is still their mean.
constexpr float kClearShare = 0.01F;

std::uint32_t word_of(const Texel& texel) { return std::bit_cast<std::uint32_t>(texel); }

/// Between bytes and linear values.
class Coding {
 public:
  explicit Coding(bool srgb) {
    const auto to_linear = [srgb](float byte) {
      return srgb ? static_cast<float>(decode_srgb(byte / 255.0)) : byte / 255;
    };
    for (int byte = 0; byte < 256; ++byte) {
      linear_[byte] = to_linear(static_cast<float>(byte));
      upper_edge_[byte] = to_linear(static_cast<float>(byte) + 0.5F);
    }
    for (int step = 0; step <= kSteps; ++step) {
      const float start = static_cast<float>(step) / kSteps;
      least_byte_[step] = std::ranges::lower_bound(upper_edge_, start) - upper_edge_.begin();
    }
  }

  glm::vec3 decode(const Texel& t) const { return {linear_[t.r], linear_[t.g], linear_[t.b]}; }

  std::uint8_t encode(float linear) const {
    const std::uint8_t byte = least_byte_[static_cast<int>(linear * kSteps)];
    return byte + (upper_edge_[byte] < linear ? 1 : 0);
  }

  /// The mean of four texels, weighted by alpha or not.
  Texel mean(const std::array<Texel, 4>& four, bool by_alpha) const {
    glm::vec3 color(0);
    float weight = 0;
    int alpha = 0;
    for (const Texel& texel : four) {
      const float share = by_alpha ? static_cast<float>(texel.a) + kClearShare : 1;
      color += share * decode(texel);
      weight += share;
      alpha += texel.a;
    }
    color *= 1 / weight;
    return Texel(encode(color.r), encode(color.g), encode(color.b), (alpha + 2) / 4);
  }

 private:
  /// Fine enough that no step of linear values holds two edges.
  static constexpr int kSteps = 4096;

  std::array<std::uint8_t, kSteps + 1> least_byte_{};
  std::array<float, 256> linear_{};
  std::array<float, 256> upper_edge_{};
};

/// How much of source texel `from` lies under target texel `to`, when sizes differ by `ratio`.
float overlap(std::uint32_t from, std::uint32_t to, double ratio) {
  return static_cast<float>(std::min(from + 1.0, (to + 1) * ratio) -
                            std::max<double>(from, to * ratio));
}

/// Nearly every level of every texture takes this path.
template <bool by_alpha>
void halve(const Texel* source, Texel* target, glm::uvec2 to, const Coding& coding) {
  for (std::size_t y = 0; y < to.y; ++y) {
    const Texel* top = source + 4 * y * to.x;
    const Texel* bottom = top + std::size_t{2} * to.x;
    for (std::uint32_t x = 0; x < to.x; ++x, top += 2, bottom += 2) {
      const std::uint32_t first = word_of(top[0]);
      const bool plain = ((first ^ word_of(top[1])) | (first ^ word_of(bottom[0])) |
                          (first ^ word_of(bottom[1]))) == 0;
      *target++ = plain ? top[0] : coding.mean({top[0], top[1], bottom[0], bottom[1]}, by_alpha);
    }
  }
}

void shrink(const Texel* source, glm::uvec2 from, Texel* target, glm::uvec2 to, TextureUse use) {
  const bool cutout = use == TextureUse::cutout;
  static const std::array kCodings{Coding(false), Coding(true)};
  const Coding& coding = kCodings[use == TextureUse::data ? 0 : 1];
  if (from == 2U * to) return (cutout ? halve<true> : halve<false>)(source, target, to, coding);
  const glm::dvec2 ratio = glm::dvec2(from) / glm::dvec2(to);
  for (std::uint32_t y = 0; y < to.y; ++y) {
    for (std::uint32_t x = 0; x < to.x; ++x) {
      glm::vec3 color(0);
      float weight = 0;
      float alpha = 0;
      for (std::uint32_t v = y * from.y / to.y; v * to.y < (y + 1) * from.y; ++v) {
        for (std::uint32_t u = x * from.x / to.x; u * to.x < (x + 1) * from.x; ++u) {
          const Texel& texel = source[std::size_t{v} * from.x + u];
          const float area = overlap(u, x, ratio.x) * overlap(v, y, ratio.y);
          const float share = cutout ? area * (static_cast<float>(texel.a) + kClearShare) : area;
          color += share * coding.decode(texel);
          weight += share;
          alpha += area * static_cast<float>(texel.a);
        }
      }
      color /= weight;
      *target++ = Texel(coding.encode(color.r), coding.encode(color.g), coding.encode(color.b),
                        std::lround(alpha / (ratio.x * ratio.y)));
    }
  }
}

}  // namespace

Mipmaps make_mipmaps(const TextureData& texture, TextureUse use, const std::stop_token& stop) {
  const glm::uvec2 size{texture.width, texture.height};
  const auto levels = static_cast<std::uint32_t>(std::bit_width(std::max(size.x, size.y)));
  const auto offset = [&](std::uint32_t level) { return glsl::mip_offset(size.x, size.y, level); };
  const auto size_of = [&](std::uint32_t level) { return glm::max(size >> level, 1U); };

  const Array<Texel> pixels = texture.rgba.as<Texel>();
  Mipmaps mipmaps{.own_rows = pixels.size() >> glsl::kTexelRowBits};
  const std::size_t skipped = mipmaps.own_rows << glsl::kTexelRowBits;
  const std::size_t rows = (offset(levels - 1) >> glsl::kTexelRowBits) + 1;
  mipmaps.texels = Buffer<Texel>((rows << glsl::kTexelRowBits) - skipped);
  std::copy(pixels.data() + skipped, pixels.data() + pixels.size(), mipmaps.texels.data());
  std::uint32_t common_bits = ~0U;
  for (const Texel& texel : pixels) common_bits &= word_of(texel);
  mipmaps.has_alpha = std::bit_cast<Texel>(common_bits).a != 255;
  if (use == TextureUse::cutout && !mipmaps.has_alpha) use = TextureUse::color;
  const Texel* source = pixels.data();
  for (std::uint32_t level = 1; level < levels && !stop.stop_requested(); ++level) {
    Texel* target = mipmaps.texels.data() + (offset(level) - skipped);
    shrink(std::exchange(source, target), size_of(level - 1), target, size_of(level), use);
  }
  return mipmaps;
}

}  // namespace oriel
