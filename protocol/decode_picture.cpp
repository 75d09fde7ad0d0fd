#include <cmath>

#include "protocol/checks.hpp"
#include "protocol/decode.hpp"
#include "protocol/limit_table.hpp"
#include "protocol/limits.hpp"

namespace oriel {
namespace {

std::optional<Point> read_point(const wire::Vec3d* m) {
  if (m == nullptr) return std::nullopt;
  return Point{m->x(), m->y(), m->z()};
}

Picture read_picture(WireReader& r, const wire::Picture* m) {
  Picture picture;
  if (m == nullptr) return picture;
  if (m->cameras() != nullptr) ceilings().check(Limit::cameras, m->cameras()->size(), "cameras");
  picture.cameras = r.each(m->cameras(), [&](auto* camera) { return read_camera(r, camera); });
  if (const auto* f = m->framing()) {
    picture.framing = {{f->width(), f->height()}, f->fov(),   read_point(f->eye()),
                       read_point(f->target()),   f->world(), r.text(f->camera())};
  }
  picture.channels.bits = m->channels();
  picture.settings = r.patch(settings_fields(), m->settings(), nullptr);
  if (const auto* layers = m->layers()) picture.layers = {layers->only(), r.texts(layers->names())};
  picture.encoding = static_cast<Encoding>(m->encoding());
  picture.jpeg_quality = m->jpeg_quality();
  picture.hidden = r.texts(m->hidden());
  picture.selected = r.each(m->selected(), [](std::uint32_t id) { return id; });
  picture.follow = m->follow();
  validate(picture);
  return picture;
}

Image read_image(WireReader& r, const wire::Image& m, const Camera& camera, bool alpha) {
  if (m.channel() > wire::Channel::MAX) malformed("image.channel", "is not a known one");
  if (m.encoding() > wire::Encoding::MAX) malformed("image.encoding", "is not a known one");
  Image image{.channel = static_cast<Channel>(m.channel()),
              .encoding = static_cast<Encoding>(m.encoding()),
              .segment = m.segment(),
              .offset = m.offset(),
              .size = m.size()};
  const bool raw = image.encoding == Encoding::raw;
  image.bytes = r.bulk(m.pixels(), raw && image.channel != Channel::color ? 4 : 1, "image.pixels");
  const std::uint64_t size = image.segment != 0 ? image.size : image.bytes.size();
  if (raw && size != bytes_per_pixel(image.channel, alpha) * camera.width * camera.height) {
    malformed("image.pixels", "do not have the camera's size");
  }
  return image;
}

StreamInfo read_stream(const wire::StreamInfo* m) {
  if (m == nullptr) return {};
  return {m->input(),     m->key(),       m->refined(),       m->provisional(), m->viewers(),
          m->render_ms(), m->encode_ms(), m->round_trip_ms(), m->bit_rate()};
}

}  // namespace

Camera read_camera(WireReader& r, const wire::Camera* m) {
  if (m == nullptr) malformed("camera", "is missing");
  Camera camera{.projection = static_cast<Projection>(m->projection()),
                .width = m->width(),
                .height = m->height(),
                .near = m->near(),
                .parent = r.text(m->parent()),
                .world = m->world()};
  camera.far = m->far().value_or(camera.far);
  WireReader::numbers(camera.K, m->intrinsics(), "camera.intrinsics");
  WireReader::numbers(camera.distortion, m->distortion(), "camera.distortion");
  WireReader::numbers(camera.world_from_camera, m->world_from_camera(), "camera.world_from_camera");
  return camera;
}

Capture read(WireReader& r, const wire::Capture& m) {
  Capture capture{read_picture(r, m.picture()), m.lenient()};
  if (capture.picture.encoding == Encoding::h264) {
    throw Error(ErrorCode::invalid_argument, "encoding", "h264 is for views, not captures");
  }
  return capture;
}

SetView read(WireReader& r, const wire::SetView& m) {
  SetView view{m.view(), read_picture(r, m.picture()), m.max_fps(), m.adaptive(), m.input()};
  if (view.view == 0) throw Error(ErrorCode::out_of_range, "view", "must not be 0");
  if (view.picture.cameras.size() > 1) {
    throw Error(ErrorCode::invalid_argument, "cameras", "a view has one camera");
  }
  if (!std::isfinite(view.max_fps) || view.max_fps < 0) {
    throw Error(ErrorCode::out_of_range, "max_fps", "expected frames a second, or 0 for no limit");
  }
  return view;
}

Frames read(WireReader& r, const wire::Frames& m) {
  const auto read_frame = [&](const wire::CameraFrame* given) {
    CameraFrame frame{read_camera(r, given->camera())};
    check_limit(std::max(frame.camera.width, frame.camera.height), kMaxImageSide, "pixels a side",
                "camera.size");
    frame.images = r.each(given->images(), [&](const wire::Image* image) {
      return read_image(r, *image, frame.camera, m.alpha());
    });
    return frame;
  };
  return {.step = m.step(),
          .time = m.time(),
          .episode = m.episode(),
          .alpha = m.alpha(),
          .frames = r.each(m.frames(), read_frame),
          .lease = m.lease(),
          .view = m.view(),
          .sequence = m.sequence(),
          .dropped = m.dropped(),
          .diverged = r.texts(m.diverged()),
          .stream = read_stream(m.stream())};
}

}  // namespace oriel
