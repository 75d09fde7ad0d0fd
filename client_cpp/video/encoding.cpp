#include "client_cpp/video/encoding.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "client_cpp/import/files.hpp"
#include "client_cpp/session.hpp"
#include "protocol/text.hpp"

namespace oriel::inline client {
namespace {

using Arguments = std::vector<std::string>;

/// Enough to ride out a slow frame on either side.
constexpr std::size_t kMostBackloggedFrames = 6;

/// ffmpeg's name for the container; empty if it is none of ours.
std::string_view container_of(const std::filesystem::path& path) {
  const std::string extension = lower_extension(path);
  if (extension == ".mkv") return "matroska";
  for (const std::string_view name : {"mp4", "mov", "webm"}) {
    if (extension == fmt::format(".{}", name)) return name;
  }
  return {};
}

void append(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

Invocation ffmpeg_with(const Arguments& arguments) {
  Invocation ffmpeg{{"ffmpeg", "-nostdin", "-loglevel", "error", "-xerror", "-y"},
                    "install it, or write images instead"};
  append(ffmpeg.arguments, arguments);
  return ffmpeg;
}

/// To what browsers decode: 4:2:0, which needs even sides, in BT.709's limited range.
std::string conversion(ImageSize size, bool has_alpha, bool keeps_alpha) {
  std::string filters = has_alpha && !keeps_alpha ? "premultiply=inplace=1," : "";
  if (const auto [width, height] = size; width % 2 + height % 2 != 0) {
    filters += fmt::format("pad={}:{},fillborders=right={}:bottom={}:mode=smear,",
                           width + width % 2, height + height % 2, width % 2, height % 2);
  }
  return filters + "scale=out_color_matrix=bt709:out_range=tv,format=" +
         (has_alpha && keeps_alpha ? "yuva420p" : "yuv420p");
}

Arguments output_arguments(std::string_view container, const VideoFormat& format,
                           const std::filesystem::path& file) {
  const bool vp9 = container == "webm";
  Arguments arguments =
      vp9 ? Arguments{"-c:v", "libvpx-vp9", "-b:v", "0", "-cpu-used", "4", "-row-mt", "1"}
          : Arguments{"-c:v", "libx264", "-preset", "veryfast"};
  append(arguments, {"-crf", fmt::to_string(format.crf.value_or(vp9 ? 24 : 18))});
  // Untagged, players guess the matrix from the size, and take sRGB's curve for a television's.
  append(arguments, {"-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc",
                     "iec61966-2-1", "-color_range", "tv"});
  if (container == "mp4" || container == "mov") append(arguments, {"-movflags", "+faststart"});
  append(arguments, {"-f", std::string(container), "file:" + file.string()});
  return arguments;
}

}  // namespace

bool is_video_file(const std::filesystem::path& path) { return !container_of(path).empty(); }

void check_can_encode(const std::filesystem::path& path, const VideoFormat& format) {
  if (!is_video_file(path)) {
    throw Error(ErrorCode::invalid_argument, printable(path.string()),
                "the name must end in .mp4, .mov, .mkv or .webm");
  }
  check_fps(format.fps);
  // At 0, H.264 changes to a profile that browsers lack.
  if (format.crf && (*format.crf < 1 || *format.crf > 51)) {
    throw Error(ErrorCode::out_of_range, "crf",
                fmt::format("must be from 1 to 51, not {}", *format.crf));
  }
  check_can_write(path);
}

Bytes with_alpha_toggled(const Bytes& given, bool has_alpha) {
  const Array<std::uint8_t> from = given.as<std::uint8_t>();
  const std::size_t from_width = has_alpha ? 4 : 3;
  const std::size_t to_width = has_alpha ? 3 : 4;
  std::vector<std::uint8_t> to(from.size() / from_width * to_width, 255);
  for (std::size_t i = 0; i < from.size() / from_width; ++i) {
    const int alpha = has_alpha ? from[4 * i + 3] : 255;
    for (std::size_t k = 0; k < 3; ++k)
      to[to_width * i + k] = from[from_width * i + k] * alpha / 255;
  }
  return Array(std::move(to)).as<std::byte>();
}

void check_fps(double fps) {
  if (fps >= 0.001 && fps <= 1000) return;
  throw Error(ErrorCode::out_of_range, "fps",
              fmt::format("must be from 0.001 to 1000, not {}", fps));
}

void check_speed(double speed) {
  if (speed > 0 && std::isfinite(speed)) return;
  throw Error(ErrorCode::out_of_range, "speed", fmt::format("must be above 0, not {}", speed));
}

void check_has_ffmpeg() { const Program runs(ffmpeg_with({"-version"})); }

VideoEncoding::VideoEncoding(std::filesystem::path path, const VideoFormat& format, WaitHook hook,
                             std::filesystem::path part)
    : path_(std::move(path)), part_(std::move(part)), format_(format), hook_(std::move(hook)) {
  check_can_encode(path_, format_);
  hidden_ = staged_.reserve(part_.empty() ? path_ : part_);
}

VideoEncoding::~VideoEncoding() {
  if (ffmpeg_) ffmpeg_->kill();
  stop_feeding();
}

void VideoEncoding::start(ImageSize size, bool alpha) {
  const std::string_view container = container_of(path_);
  // Unasked, ffmpeg 5 reads the pipe on the thread that converts the colours.
  Arguments arguments{"-thread_queue_size", "8"};
  append(arguments,
         {"-f", "rawvideo", "-pix_fmt", alpha ? "rgba" : "rgb24", "-video_size",
          fmt::format("{}x{}", size[0], size[1]), "-framerate", fmt::to_string(format_.fps), "-i",
          "pipe:0", "-vf", conversion(size, alpha, container == "webm")});
  append(arguments, part_.empty() ? output_arguments(container, format_, hidden_)
                                  : Arguments{"-c:v", "ffv1", "-level", "3", "-f", "nut",
                                              "file:" + hidden_.string()});
  ffmpeg_.emplace(ffmpeg_with(arguments));
  feeder_ = start_background_thread([this] { feed(); });
}

void VideoEncoding::write(Bytes pixels, ImageSize size) {
  const std::size_t rgb_bytes = std::size_t{3} * size[0] * size[1];
  if (!ffmpeg_) {
    start(size, pixels.size() > rgb_bytes);
    size_ = size;
    has_alpha_ = pixels.size() > rgb_bytes;
  }
  if (size != size_) {
    throw Error(ErrorCode::invalid_argument, "size",
                fmt::format("a frame of {}x{} cannot join a video of {}x{}", size[0], size[1],
                            size_[0], size_[1]));
  }
  // A run's background may become transparent, or cease to be.
  if (has_alpha_ != (pixels.size() > rgb_bytes)) pixels = with_alpha_toggled(pixels, !has_alpha_);
  wait_for_backlog(kMostBackloggedFrames - 1);
  const std::lock_guard lock(mutex_);
  backlog_.push_back(std::move(pixels));
  changed_.notify_all();
  ++count_;
}

void VideoEncoding::finish() {
  if (count_ == 0) {
    throw Error(ErrorCode::invalid_argument, printable(path_.string()),
                "was not written, since it was given no frame");
  }
  wait_for_backlog(0);
  stop_feeding();
  ffmpeg_->finish(hook_);
  staged_.publish();
}

void VideoEncoding::feed() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return ended_ || !backlog_.empty(); });
    if (ended_) return;
    const Bytes pixels = backlog_.front();
    lock.unlock();
    const bool taken = ffmpeg_->write(pixels.span());
    lock.lock();
    backlog_.pop_front();
    ended_ = ended_ || !taken;
    changed_.notify_all();
  }
}

void VideoEncoding::wait_for_backlog(std::size_t frames) {
  if (failure_) throw Error(*failure_);
  bool ready = false;
  bool ended = false;
  while (!ready) {
    run_slice(hook_, [&] {
      std::unique_lock lock(mutex_);
      ready = changed_.wait_for(lock, std::chrono::duration<double>(kSliceSeconds),
                                [&] { return ended_ || backlog_.size() <= frames; });
      ended = ended_;
    });
  }
  if (!ended) return;
  stop_feeding();
  failure_.emplace(ErrorCode::io, "", "ffmpeg stopped reading frames");
  try {
    ffmpeg_->finish();
  } catch (const Error& complaint) {
    failure_ = complaint;
  }
  throw Error(*failure_);
}

void VideoEncoding::stop_feeding() {
  {
    const std::lock_guard lock(mutex_);
    ended_ = true;
    changed_.notify_all();
  }
  if (feeder_.joinable()) feeder_.join();
}

void join_parts(const std::filesystem::path& folder, const std::vector<std::string>& parts,
                const std::filesystem::path& path, const VideoFormat& format,
                const WaitHook& hook) {
  StagedFiles list;
  list.add(folder / "shard-list.txt", fmt::format("file {}\n", fmt::join(parts, "\nfile ")));
  list.publish();
  StagedFiles staged;
  // Before the input, the rate numbers the frames afresh, so none is repeated or lost at a seam.
  Arguments arguments{"-r", fmt::to_string(format.fps), "-f", "concat", "-i", "shard-list.txt"};
  append(arguments, output_arguments(container_of(path), format, staged.reserve(path)));
  Invocation invocation = ffmpeg_with(arguments);
  // ffmpeg would read the folder's name as a URL.
  invocation.directory = folder;
  Program(invocation).finish(hook);
  staged.publish();
}

void DivergenceLog::note(const std::vector<std::string>& bodies, double time) {
  constexpr std::size_t kMostNames = 64;
  std::vector<std::string> fresh;
  for (const std::string& body : bodies) {
    if (named_.size() < kMostNames && named_.insert(body).second) fresh.push_back(body);
  }
  if (fresh.empty()) return;
  warn(
      fmt::format("the simulation has diverged at {:g} s; the video shows the last good pose of {}",
                  time, fmt::join(fresh, ", ")));
}

}  // namespace oriel::inline client
