#include "renderer/geometry/blend_lists.hpp"

#include <array>

namespace oriel {

void BlendLists::collect(Rasterizer& rasterizer, const RasterPass& pass, gl::Texture& heads) {
  heads.reserve(pass.views.size());
  count_.reserve(sizeof(std::uint32_t));
  count_.bind_storage(glsl::kBlendCountStorage);
  for (std::size_t wanted = capacity_;;) {
    hits_.reserve(wanted * sizeof(glm::uvec4));
    links_.reserve(wanted * sizeof(std::uint32_t));
    capacity_ = wanted;
    bind(heads);
    device_.clear(heads, 0, pass.views.size());
    count_.write(0, std::array<std::uint32_t, 1>{});
    gl::barrier();
    rasterizer.draw(pass);
    const std::size_t count = gl::read_record<std::uint32_t>(count_, 0, staging_);
    if (count > capacity_ / 8) last_needed_ = std::chrono::steady_clock::now();
    if (count < capacity_) return;
    wanted = count + count / 8;
  }
}

void BlendLists::bind(const gl::Texture& heads) const {
  heads.bind_image(glsl::kBlendHeadImage);
  hits_.bind_image(glsl::kBlendHitImage);
  links_.bind_image(glsl::kBlendLinkImage);
}

void BlendLists::trim() {
  if (capacity_ == kLeastCapacity ||
      std::chrono::steady_clock::now() - last_needed_ < std::chrono::seconds(10))
    return;
  capacity_ = kLeastCapacity;
  hits_.clear();
  links_.clear();
}

}  // namespace oriel
