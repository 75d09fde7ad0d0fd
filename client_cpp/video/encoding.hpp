#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <thread>

#include "client_cpp/image_files/staged_files.hpp"
#include "client_cpp/link/program.hpp"
#include "client_cpp/video.hpp"
#include "protocol/error.hpp"

namespace oriel::inline client {

/// Whether the name ends as that of a video file does.
bool is_video_file(const std::filesystem::path& path);

/// Throws what a `VideoEncoding` of that file would, as far as is known before there are frames.
void check_can_encode(const std::filesystem::path& path, const VideoFormat& format);

void check_fps(double fps);
/// Throws unless it is a number of simulated seconds for each second of video.
void check_speed(double speed);

/// Throws if the program cannot be run.
void check_has_ffmpeg();

/// RGBA as RGB over black, or else RGB as RGBA.
Bytes with_alpha_toggled(const Bytes& given, bool has_alpha);

/// One run of ffmpeg, which a thread of its own keeps fed. Unless `finish` succeeds, it leaves no
/// file.
class VideoEncoding {
 public:
  /// With a `part`, that file gets the frames without loss instead, for `join_parts` to encode.
  VideoEncoding(std::filesystem::path path, const VideoFormat& format, WaitHook hook,
                std::filesystem::path part = {});
  ~VideoEncoding();
  VideoEncoding(const VideoEncoding&) = delete;
  VideoEncoding& operator=(const VideoEncoding&) = delete;

  /// RGB, or RGBA with straight alpha. It holds `pixels` until ffmpeg has read them.
  void write(Bytes pixels, ImageSize size);
  void finish();
  std::uint64_t frame_count() const { return count_; }

 private:
  void start(ImageSize size, bool alpha);
  void feed();
  /// Interruptibly. Throws ffmpeg's complaint if it has stopped reading.
  void wait_for_backlog(std::size_t frames);
  void stop_feeding();

  const std::filesystem::path path_;
  const std::filesystem::path part_;
  const VideoFormat format_;
  const WaitHook hook_;
  StagedFiles staged_;
  std::filesystem::path hidden_;
  std::optional<Program> ffmpeg_;
  ImageSize size_{};
  bool has_alpha_ = false;
  std::uint64_t count_ = 0;
  std::optional<Error> failure_;

  std::mutex mutex_;
  std::condition_variable changed_;
  /// The first is being written.
  std::deque<Bytes> backlog_;
  bool ended_ = false;
  std::thread feeder_;
};

/// Encodes parts, which are named within `folder`, just as one `VideoEncoding` would have their
/// frames.
void join_parts(const std::filesystem::path& folder, const std::vector<std::string>& parts,
                const std::filesystem::path& path, const VideoFormat& format, const WaitHook& hook);

/// Names on stderr, once each, the bodies that a video shows at their last good pose.
class DivergenceLog {
 public:
  void note(const std::vector<std::string>& bodies, double time);

 private:
  std::set<std::string> named_;
};

}  // namespace oriel::inline client
