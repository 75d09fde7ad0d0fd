#include "server/shot.hpp"

#include <new>
#include <utility>

#include "protocol/buffer.hpp"
#include "protocol/field_table.hpp"
#include "protocol/scene_queries.hpp"
#include "renderer/renderer.hpp"
#include "server/image_encoder.hpp"

namespace oriel::server {
namespace {

/// Images start on cache lines, which suits every element type.
constexpr std::uint64_t aligned(std::uint64_t bytes) { return (bytes + 63) / 64 * 64; }

std::uint64_t pixels_of(const Camera& camera) {
  return std::uint64_t{camera.width} * camera.height;
}

std::uint64_t frame_size(std::uint64_t pixels, Channels channels, bool alpha) {
  std::uint64_t bytes = 0;
  for (std::size_t index = 0; index < kChannelCount; ++index) {
    const auto channel = static_cast<Channel>(index);
    if (channels.has(channel)) bytes += aligned(pixels * bytes_per_pixel(channel, alpha));
  }
  return bytes;
}

void move_to_pool(std::span<CameraFrame> frames) {
  for (CameraFrame& frame : frames) {
    for (Image& image : frame.images) image.bytes = pooled_copy(image.bytes.span());
  }
}

}  // namespace

std::uint64_t raw_size(const Picture& picture) {
  if (picture.cameras.empty()) {
    const auto [width, height] = picture.framing.size;
    return frame_size(std::uint64_t{width} * height, picture.channels, true);
  }
  std::uint64_t bytes = 0;
  for (const Camera& camera : picture.cameras) {
    bytes += frame_size(pixels_of(camera), picture.channels, true);
  }
  return bytes;
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {ErrorCode::limit_exceeded, "", "the daemon is out of memory"};
  } catch (const std::exception& error) {
    return {ErrorCode::internal, "", error.what()};
  }
}

Shot::Shot(Kind kind, Subject subject, std::shared_ptr<SegmentPool> segments,
           std::function<void(Outcome)> done)
    : kind_(kind),
      segments_(std::move(segments)),
      done_(std::move(done)),
      subject_(std::move(subject)) {}

Shot::~Shot() = default;

void Shot::retarget(Subject subject) {
  const std::lock_guard lock(mutex_);
  if (!begun_) subject_ = std::move(subject);
}

void Shot::fail(const Error& error) {
  if (ended_.exchange(true)) return;
  const std::lock_guard lock(mutex_);
  done_({.subject = subject_, .error = error});
}

void Shot::begin() {
  {
    const std::lock_guard lock(mutex_);
    begun_ = true;
  }
  const SceneVersion& version = *subject_.version;
  const Picture& picture = *subject_.picture;
  std::vector<Camera> cameras = resolve_cameras(version, picture);
  if (kind_ == Kind::capture) {
    check_not_diverged(version, cameras);
  } else {
    frames_.diverged = diverged_bodies(version, cameras);
  }
  job_ = std::make_unique<RenderJob>(
      RenderJob{.scene = subject_.scene,
                .version = subject_.version,
                .channels = picture.channels,
                .settings = resolve_settings(version.settings->layer, picture.settings),
                .layers = picture.layers,
                .hidden = picture.hidden,
                .selected = picture.selected,
                .view = subject_.view});

  frames_.step = subject_.step;
  frames_.time = version.time;
  frames_.episode = version.episode;
  frames_.alpha = job_->settings.background.mode == BackgroundMode::transparent;
  frames_.frames.reserve(cameras.size());
  for (Camera& camera : cameras) frames_.frames.push_back({.camera = std::move(camera)});
  incomplete_ = cameras.size();
}

const RenderJob& Shot::slice(const SliceLimit& limit) {
  if (!job_) begin();
  if (!job_->cameras.empty()) return *job_;
  std::uint64_t pixels = 0;
  for (const CameraFrame& frame : std::span(frames_.frames).subspan(submitted_)) {
    pixels += pixels_of(frame.camera);
    const bool full = pixels > limit.pixels || job_->cameras.size() == limit.cameras;
    if (full && !job_->cameras.empty()) break;
    job_->cameras.push_back(frame.camera);
  }
  return *job_;
}

bool Shot::advance() {
  submitted_ += job_->cameras.size();
  job_->cameras.clear();
  return submitted_ < frames_.frames.size();
}

void Shot::deliver(std::vector<Images> images, ParallelCopier& copier, const Executor& encoders) {
  if (ended_) return;
  if (delivered_ == 0 && wants_segment()) lease_ = segments_->acquire(segment_size());

  const std::span<CameraFrame> frames =
      std::span(frames_.frames).subspan(delivered_, images.size());
  delivered_ += images.size();
  for (std::size_t camera = 0; camera < images.size(); ++camera) {
    for (std::size_t index = 0; index < kChannelCount; ++index) {
      const auto channel = static_cast<Channel>(index);
      if (!job_->channels.has(channel)) continue;
      frames[camera].images.push_back(
          {.channel = channel, .bytes = std::move(images[camera][index])});
    }
  }

  // A picture of one slice is sent or encoded straight from the device's read-back memory. Longer
  // ones would pin too much of it.
  if (lease_) {
    move_to_segment(frames, copier);
  } else if (frames.size() < frames_.frames.size()) {
    move_to_pool(frames);
  }
  if (subject_.picture->encoding == Encoding::raw) {
    complete(frames.size());
  } else {
    for (CameraFrame& frame : frames) compress_later(frame, encoders);
  }
}

std::size_t Shot::segment_size() const {
  std::size_t size = 0;
  for (const CameraFrame& frame : frames_.frames) {
    size += frame_size(pixels_of(frame.camera), job_->channels, frames_.alpha);
  }
  return size;
}

void Shot::move_to_segment(std::span<CameraFrame> frames, ParallelCopier& copier) {
  std::vector<Copy> copies;
  std::vector<Bytes> sources;
  for (CameraFrame& frame : frames) {
    for (Image& image : frame.images) {
      image.segment = lease_->id;
      image.offset = segment_used_;
      image.size = image.bytes.size();
      segment_used_ += aligned(image.size);
      copies.push_back({image.bytes.span(), lease_->file->bytes().data() + image.offset});
      sources.push_back(std::exchange(image.bytes, {}));
    }
  }
  lease_->file->populate(segment_used_);
  copier.run(copies);
}

void Shot::compress_later(CameraFrame& frame, const Executor& encoders) {
  encoders([shot = shared_from_this(), &frame] {
    if (shot->ended_) return;
    try {
      compress(frame, *shot->subject_.picture, shot->frames_.alpha);
      shot->complete(1);
    } catch (const std::exception&) {
      shot->fail(current_error());
    }
  });
}

void Shot::complete(std::size_t cameras) {
  if ((incomplete_ -= cameras) > 0 || ended_.exchange(true)) return;
  done_({.subject = subject_, .frames = std::move(frames_), .lease = std::move(lease_)});
}

}  // namespace oriel::server
