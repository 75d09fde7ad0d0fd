#include "client_cpp/video.hpp"

#include <fmt/core.h>

#include <cmath>
#include <deque>

#include "client_cpp/arrays.hpp"
#include "client_cpp/session.hpp"
#include "client_cpp/video/encoding.hpp"
#include "protocol/buffer.hpp"

namespace oriel::inline client {

/// Who may use a video.
struct VideoOwner {
  /// In a forked child the feeding thread is gone, and the file is the parent's.
  bool is_here() const { return process == process_id(); }

  const std::uint64_t process = process_id();
  std::atomic<bool> in_use = false;
};

namespace {

/// While one capture is read back, the next is drawn and a third is on its way.
constexpr std::size_t kVideoCapturesUnderWay = 4;

/// A wait lets other threads in, and a second caller could neither wait for it nor be ignored.
class SoleUse {
 public:
  explicit SoleUse(VideoOwner& owner) : in_use_(owner.in_use) {
    if (!owner.is_here()) {
      throw Error(ErrorCode::io, "", "this video belongs to the process that forked this one");
    }
    if (in_use_.exchange(true)) {
      throw Error(ErrorCode::busy, "", "another thread is using this video");
    }
  }
  ~SoleUse() { in_use_ = false; }
  SoleUse(const SoleUse&) = delete;
  SoleUse& operator=(const SoleUse&) = delete;

 private:
  std::atomic<bool>& in_use_;
};

template <class State>
void close_at_end(std::unique_ptr<State>& state, auto& video) noexcept {
  if (state && !state->owner.is_here()) static_cast<void>(state.release());
  try {
    if (state) video.close();
  } catch (const std::exception& error) {
    warn(error.what());
  }
}

[[noreturn]] void refuse_closed() { throw Error(ErrorCode::io, "", "the video is closed"); }

}  // namespace

struct VideoWriter::State {
  void write(Bytes pixels, ImageSize size) {
    const SoleUse use(owner);
    if (!encoding) refuse_closed();
    encoding->write(std::move(pixels), size);
    ++count;
  }

  VideoOwner owner;
  std::unique_ptr<VideoEncoding> encoding;
  std::uint64_t count = 0;
};

VideoWriter::VideoWriter(const std::filesystem::path& path, const VideoFormat& format,
                         WaitHook wait_hook)
    : state_(std::make_unique<State>()) {
  state_->encoding = std::make_unique<VideoEncoding>(path, format, std::move(wait_hook));
  check_has_ffmpeg();
}

VideoWriter::VideoWriter(VideoWriter&&) noexcept = default;
VideoWriter::~VideoWriter() { close_at_end(state_, *this); }

// The pixels are copied, since Python's arrays let the caller draw on a frame afterwards.
void VideoWriter::write(const Frame& frame) {
  state_->write(pooled_copy(frame.image(Channel::color).span()),
                {frame.camera.width, frame.camera.height});
}

void VideoWriter::write(const ArrayView& pixels, ImageSize size) {
  const Expected expected{"pixels", "", std::size_t{size[0]} * size[1]};
  require_array(pixels, expected);
  validate(Framing{.size = size});
  const Array<std::uint8_t> rgba = read_pixels(pixels, expected);
  const bool has_alpha = pixels.rows() * std::max<std::size_t>(pixels.columns(), 1) == rgba.size();
  state_->write(has_alpha ? rgba.as<std::byte>() : with_alpha_toggled(rgba.as<std::byte>(), true),
                size);
}

std::uint64_t VideoWriter::frame_count() const { return state_->count; }

void VideoWriter::close() {
  if (!state_->owner.is_here()) return;
  const SoleUse use(state_->owner);
  if (const auto encoding = std::move(state_->encoding)) encoding->finish();
}

struct Video::State {
  /// A capture, and how many frames show it.
  struct Take {
    Future future;
    std::uint64_t frames;
  };

  void add(std::uint64_t frames) {
    if (!encoding) refuse_closed();
    takes.push_back({{session, session->submit(Capture{picture, true})}, frames});
    session->link().send_now();
    count += frames;
    // The scene is framed once, so that the camera then stands still.
    const bool framed = !picture.cameras.empty() || !picture.framing.camera.empty();
    while (!takes.empty() &&
           (!framed || takes.size() > kVideoCapturesUnderWay || takes.front().future.done())) {
      const Camera used = pass_on();
      if (!framed) picture.cameras = {used};
    }
  }

  /// Hands the oldest capture to the encoder. One that failed is dropped; an interrupted one stays.
  Camera pass_on() {
    Take& take = takes.front();
    Frame frame;
    try {
      frame = take.future.result().at(0);
    } catch (const Error&) {
      count -= take.frames;
      takes.pop_front();
      throw;
    }
    divergence.note(frame.diverged, frame.time);
    for (; take.frames > 0; --take.frames) {
      encoding->write(frame.image(Channel::color), size);
    }
    takes.pop_front();
    return frame.camera;
  }

  VideoOwner owner;
  std::shared_ptr<Session> session;
  Picture picture;
  ImageSize size{};
  /// Simulated seconds from one frame to the next.
  double interval = 0;
  std::unique_ptr<VideoEncoding> encoding;
  std::deque<Take> takes;
  DivergenceLog divergence;
  std::uint64_t count = 0;
  /// The episode's first and latest time, and its frames so far.
  double start = 0;
  std::optional<double> latest;
  double paced = 0;
};

Video::Video(std::shared_ptr<Session> session, const std::filesystem::path& path, Picture picture,
             const VideoOptions& options)
    : state_(std::make_unique<State>()) {
  check_speed(options.speed);
  State& s = *state_;
  s.encoding = std::make_unique<VideoEncoding>(path, options.format, session->daemon().wait_hook());
  check_has_ffmpeg();
  s.session = std::move(session);
  s.size = picture.cameras.empty() ? picture.framing.size
                                   : ImageSize{picture.cameras[0].width, picture.cameras[0].height};
  s.picture = std::move(picture);
  s.interval = options.speed / options.format.fps;
}

Video::Video(Video&&) noexcept = default;
Video::~Video() { close_at_end(state_, *this); }

void Video::capture() {
  const SoleUse use(state_->owner);
  state_->add(1);
}

std::uint64_t Video::update(double time) {
  State& s = *state_;
  const SoleUse use(s.owner);
  const bool restarts = !s.latest || time < *s.latest;
  const double start = restarts ? time : s.start;
  // The margin is for times that were summed up step by step.
  const double total = std::floor((time - start) / s.interval + 1e-6) + 1;
  const double due = total - (restarts ? 0 : s.paced);
  if (constexpr double kMostRepeats = 1e6; !(due <= kMostRepeats)) {
    throw Error(ErrorCode::out_of_range, "time",
                fmt::format("{} is not within a million frames of the last", time));
  }
  s.start = start;
  s.latest = time;
  s.paced = total;
  if (due > 0) s.add(static_cast<std::uint64_t>(due));
  return static_cast<std::uint64_t>(due);
}

void Video::set_camera(const Camera& camera) {
  const SoleUse use(state_->owner);
  validate(camera);
  if (const ImageSize size = state_->size; ImageSize{camera.width, camera.height} != size) {
    throw Error(ErrorCode::invalid_argument, "camera.size",
                fmt::format("must be the video's, {}x{}", size[0], size[1]));
  }
  state_->picture.cameras = {camera};
}

std::uint64_t Video::frame_count() const { return state_->count; }

void Video::close() {
  State& s = *state_;
  if (!s.owner.is_here()) return;
  const SoleUse use(s.owner);
  if (!s.encoding) return;
  // A run that lost its daemon at the very end keeps the frames that it had.
  std::optional<Error> lost;
  try {
    while (!s.takes.empty()) s.pass_on();
  } catch (const Error& error) {
    lost = error;
  }
  s.takes.clear();
  const auto encoding = std::move(s.encoding);
  s.count = encoding->frame_count();
  if (s.count > 0 || !lost) encoding->finish();
  if (!lost) return;
  throw Error(lost->code(), lost->path(),
              fmt::format("{}; the video ends after {} frames", lost->reason(), s.count));
}

Video Client::video(const std::filesystem::path& path, const Camera& camera,
                    const VideoOptions& options) const {
  const CaptureOptions capture{.settings = options.settings, .layers = options.layers};
  return {session_, path, make_picture({&camera, 1}, {}, capture), options};
}

Video Client::video(const std::filesystem::path& path, const Framing& framing,
                    const VideoOptions& options) const {
  const CaptureOptions capture{.settings = options.settings, .layers = options.layers};
  return {session_, path, make_picture({}, framing, capture), options};
}

}  // namespace oriel::inline client
