#include "server/web/page_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <glm/trigonometric.hpp>

#include "protocol/bodies.hpp"
#include "protocol/checks.hpp"
#include "protocol/lens.hpp"
#include "protocol/report_json.hpp"
#include "protocol/scene_queries.hpp"
#include "server/video_encoder.hpp"
#include "server/web/limits.hpp"

namespace oriel::server::web {
namespace {

std::vector<std::uint32_t> selected_ids(const Json& given, const Scene& scene) {
  std::vector<std::uint32_t> ids;
  std::size_t names = 0;
  for (const Json& item : given.list()) {
    const auto* name = item.get<std::string>();
    if (name == nullptr) {
      check_limit(ids.size() + 1, kMaxSelected, "ids", "selected");
      read(item, ids.emplace_back());
      continue;
    }
    check_limit(++names, kMaxSelectedNodes, "nodes", "selected");
    const SceneNode* node = scene.find_node(*name);
    if (node == nullptr) continue;
    const SceneVersion& version = *scene.version();
    version.nodes.for_each([&](Slot, const SceneNode& part) {
      if (!descends_from(version, part, *node)) return;
      for (std::uint32_t i = 0; i < part.count && ids.size() < kMaxSelected; ++i) {
        ids.push_back(part.first_id + i);
      }
    });
  }
  return ids;
}

/// The name that a choice has in a picture's settings, or else in the scene's.
std::string choice(const SceneVersion& version, const Patch& settings, std::string_view path) {
  for (const Patch* layer : {&settings, &version.settings->layer}) {
    const auto found = layer->find(path);
    if (found == layer->end()) continue;
    if (const auto* name = found->second.get<std::string>()) return *name;
  }
  return {};
}

glm::dvec3 column(const Camera& camera, std::size_t index) {
  const auto& m = camera.world_from_camera;
  return {m[index], m[4 + index], m[8 + index]};
}

Json camera_json(const Camera& camera) {
  Json json = json_object({{"eye", to_point(column(camera, 3))},
                           {"forward", to_point(column(camera, 2))},
                           {"up", to_point(-column(camera, 1))}});
  const double span = camera.height / camera.K[4];
  if (camera.projection == Projection::orthographic) {
    add_members(json, {{"height", span}});
  } else {
    add_members(json, {{"fov", glm::degrees(2 * std::atan(span / 2))}});
  }
  return json;
}

template <class T>
T pixel_of(const CameraFrame& frame, Channel channel) {
  T value{};
  const auto image = std::ranges::find(frame.images, channel, &Image::channel);
  std::memcpy(&value, image->bytes.data(), sizeof value);
  return value;
}

}  // namespace

PageView::PageView(std::uint32_t number)
    : view_{.view = number,
            .picture = {.layers = LayerFilter::for_views(), .encoding = Encoding::jpeg},
            .max_fps = 60,
            .adaptive = true} {}

void PageView::update(const Json& request, const Scene& scene) {
  const Keys keys(
      request, {"view", "tag", "size", "camera", "follow", "world", "settings", "layers", "hidden",
                "selected", "codec", "quality", "adaptive", "max_fps"});
  Picture& picture = view_.picture;
  keys.update("tag", view_.input);
  keys.update("adaptive", view_.adaptive);
  keys.update("max_fps", view_.max_fps);
  keys.update("size", picture.framing.size);
  keys.update("world", picture.framing.world);
  keys.update("follow", picture.follow);
  keys.update("settings", picture.settings);
  keys.update("layers", picture.layers);
  keys.update("hidden", picture.hidden);
  keys.update("quality", picture.jpeg_quality);
  if (const Json* camera = keys.find("camera")) read_camera(*camera);
  if (const Json* selected = keys.find("selected"))
    picture.selected = selected_ids(*selected, scene);
  if (std::string codec; keys.update("codec", codec)) {
    if (std::ranges::count(codecs(), codec) == 0) {
      throw Error(ErrorCode::invalid_argument, "codec", "is not one of those that hello gave");
    }
    picture.encoding = codec == "h264" ? Encoding::h264 : Encoding::jpeg;
  }
}

void PageView::read_camera(const Json& json) {
  look_at_.reset();
  view_.picture.framing.camera.clear();
  if (json.get<std::monostate>() != nullptr) return;
  if (json.find("name") != nullptr) {
    Keys(json, {"name"}).update("name", view_.picture.framing.camera);
    return;
  }
  const bool flat = json.find("height") != nullptr;
  const char* lens = flat ? "height" : "fov";
  const Keys keys(json, {"eye", "target", "up", lens});
  look_at_ = {keys.get<Point>("eye"), keys.get<Point>("target"), keys.get("up", Point{0, 0, 1})};
  (flat ? look_at_->height : look_at_->fov) = keys.get<double>(lens);
}

SetView PageView::properties(const SceneVersion& version) const {
  SetView view = view_;
  Picture& picture = view.picture;
  if (look_at_) {
    const auto& [eye, target, up, fov, height] = *look_at_;
    Camera camera = fov ? Camera::look_at(eye, target, *fov, picture.framing.size, up)
                        : Camera::orthographic(eye, target, *height, picture.framing.size, up);
    const double distance = glm::distance(to_vector(eye), to_vector(target));
    camera.near = std::clamp(1e-3 * distance, 1e-15, camera.near);
    camera.world = picture.framing.world;
    picture.cameras = {std::move(camera)};
  }
  picture.settings = opaque(version, std::move(picture.settings));
  validate(picture);
  return view;
}

Picture PageView::pick(const Picture& drawn, const SceneVersion& version, double x, double y) {
  Camera camera = resolve_cameras(version, drawn).front();
  if (!(x >= 0 && x <= camera.width && y >= 0 && y <= camera.height)) {
    throw Error(ErrorCode::out_of_range, "x",
                fmt::format("({}, {}) is outside the view's {}x{} pixels", x, y, camera.width,
                            camera.height));
  }
  camera.K[2] -= x - 0.5;
  camera.K[5] -= y - 0.5;
  camera.width = camera.height = 1;
  Picture picture{.cameras = {std::move(camera)},
                  .channels = {Channel::depth, Channel::id, Channel::normal},
                  .layers = drawn.layers,
                  .hidden = drawn.hidden};
  validate(picture);
  return picture;
}

Picture PageView::screenshot(const Picture& drawn, const SceneVersion& version,
                             const Keys& keys) const {
  PageView still = *this;
  keys.update("size", still.view_.picture.framing.size);
  Picture picture = still.properties(version).picture;
  if (!look_at_ && !drawn.cameras.empty()) {
    // The scene was framed when the view opened, and may have moved since.
    const Camera& framed = drawn.cameras.front();
    picture.framing.eye = to_point(column(framed, 3));
    picture.framing.target = to_point(column(framed, 3) + column(framed, 2));
  }
  picture.encoding = Encoding::raw;
  picture.selected.clear();
  picture.settings = view_.picture.settings;
  if (choice(version, picture.settings, "preset") != "ultra") picture.settings["preset"] = "high";
  for (auto& [path, value] : keys.get("settings", Patch{})) picture.settings[path] = value;
  validate(picture);
  return picture;
}

Patch opaque(const SceneVersion& version, Patch settings) {
  constexpr const char* kMode = "background.mode";
  if (choice(version, settings, kMode) == "transparent") settings[kMode] = "color";
  return settings;
}

std::vector<std::string> codecs() {
  if (has_h264()) return {"h264", "jpeg"};
  return {"jpeg"};
}

Json frame_header(const Frames& frames) {
  const CameraFrame& frame = frames.frames.front();
  const bool video = frame.images.front().encoding == Encoding::h264;
  const StreamInfo& info = frames.stream;
  const Json stream = json_object({{"refined", info.refined},
                                   {"provisional", info.provisional},
                                   {"viewers", info.viewers},
                                   {"render_ms", rounded(info.render_ms)},
                                   {"encode_ms", rounded(info.encode_ms)},
                                   {"round_trip_ms", rounded(info.round_trip_ms)},
                                   {"bit_rate", std::round(info.bit_rate)}});
  return json_object({{"type", "frame"},
                      {"view", frames.view},
                      {"sequence", frames.sequence},
                      {"tag", info.input},
                      {"codec", std::string_view(video ? "h264" : "jpeg")},
                      {"key", !video || info.key},
                      {"width", frame.camera.width},
                      {"height", frame.camera.height},
                      {"camera", camera_json(frame.camera)},
                      {"step", frames.step},
                      {"time", frames.time},
                      {"episode", frames.episode},
                      {"dropped", frames.dropped},
                      {"diverged", frames.diverged},
                      {"stream", stream}});
}

Hit hit_in(const CameraFrame& frame) {
  const Camera& camera = frame.camera;
  const double depth = pixel_of<float>(frame, Channel::depth);
  const auto normal = pixel_of<std::array<float, 3>>(frame, Channel::normal);
  glm::dvec3 seen{0, 0, depth};
  if (camera.projection == Projection::orthographic) {
    seen.y = -camera.K[5] / camera.K[4];
    seen.x = (-camera.K[2] - camera.K[1] * seen.y) / camera.K[0];
  } else {
    seen = to_vector(Lens(camera).ray(0, 0).direction) * depth;
  }
  const glm::dmat3 rotation(column(camera, 0), column(camera, 1), column(camera, 2));
  return {{.id = pixel_of<std::uint32_t>(frame, Channel::id),
           .point = to_point(rotation * seen + column(camera, 3)),
           .normal = {normal[0], normal[1], normal[2]}},
          depth};
}

}  // namespace oriel::server::web
