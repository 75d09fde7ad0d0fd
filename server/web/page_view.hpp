// A page's views and stills in the terms of the native protocol, and their frames in the page's.
#pragma once

#include "protocol/messages.hpp"
#include "protocol/scene.hpp"
#include "server/web/keys.hpp"

namespace oriel::server::web {

/// A view as the page has described it so far.
class PageView {
 public:
  explicit PageView(std::uint32_t number);

  /// Takes the keys that a `view` request has. If this throws, the object is of no more use.
  void update(const Json& request, const Scene& scene);
  /// Throws if the keys do not go together.
  SetView properties(const SceneVersion& version) const;

  /// One pixel's id, depth and normal. `drawn` is what the daemon made of `properties`.
  static Picture pick(const Picture& drawn, const SceneVersion& version, double x, double y);
  Picture screenshot(const Picture& drawn, const SceneVersion& version, const Keys& keys) const;

 private:
  struct LookAt {
    Point eye;
    Point target;
    Point up;
    /// Exactly one is set.
    std::optional<double> fov;
    std::optional<double> height;
  };

  void read_camera(const Json& json);

  /// All but the camera, and with `framing` holding the size and the world.
  SetView view_;
  std::optional<LookAt> look_at_;
};

/// JPEG and H.264 have no alpha, so for them a transparent background becomes a colour.
Patch opaque(const SceneVersion& version, Patch settings);

/// What `codec` may be.
std::vector<std::string> codecs();

/// Of a view's frame, which has one camera and one image.
Json frame_header(const Frames& frames);

/// From the frame of `PageView::pick`; with the id 0 for no hit.
struct Hit {
  Pick pick;
  double depth = 0;
};
Hit hit_in(const CameraFrame& frame);

}  // namespace oriel::server::web
